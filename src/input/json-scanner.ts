import { errorAt, Found } from './found';
import { outlineJson, unexpected } from './json-syntax';
import { LIMITS, PAST_LIMIT } from './limits';
import { lineFinder } from './outline';
import { Fault, UserError } from '../model/problem';

const [NEWLINE, SPACE, QUOTE, COMMA, COLON, BACKSLASH] = Buffer.from('\n ",:\\');
const [OPEN_LIST, CLOSE_LIST, OPEN_MAP, CLOSE_MAP] = Buffer.from('[]{}');
const FOUR_SPACES = 0x20202020;
const MORE = -1;

/**
 * Cuts whole values out of a stream of UTF-8 for `JSON.parse`, which cannot take a file past 512
 * MB.
 */
export class JsonScanner {
  public line = 1;
  private bytes: Buffer = Buffer.alloc(0);
  private words: DataView = new DataView(new ArrayBuffer(0));
  private at = 0;
  private linesInValue = 0;

  constructor(
    private readonly file: string,
    private readonly chunks: Iterator<Buffer>,
  ) {}

  /**
   * The next character that is not white space or the byte order mark of a joined file. Empty at
   * the end.
   */
  public peek(): string {
    for (; ; this.at++) {
      if (this.at + 3 > this.bytes.length) this.refill();
      if (this.at >= this.bytes.length) return '';
      const byte = this.bytes[this.at];
      if (byte === NEWLINE) {
        this.line++;
      } else if (
        byte === 0xef &&
        this.bytes[this.at + 1] === 0xbb &&
        this.bytes[this.at + 2] === 0xbf
      ) {
        this.at += 2;
      } else if (byte > SPACE) {
        return String.fromCharCode(byte);
      }
    }
  }

  public take(token: string): boolean {
    return this.peek() === token && ++this.at > 0;
  }

  public unexpected(expected: string): UserError {
    return this.error(unexpected(this.bytes.toString('latin1', this.at, this.at + 2), expected));
  }

  public value(): Found {
    this.peek();
    let end = this.endOfValue();
    while (end === MORE && this.bytes.length - this.at <= LIMITS.objectBytes && this.refill()) {
      end = this.endOfValue();
    }
    if (end === this.at) throw this.unexpected('a value');
    if (end === MORE) end = this.bytes.length;
    if (end - this.at > LIMITS.objectBytes) throw this.error(PAST_LIMIT.objectBytes);

    const text = this.bytes.toString('utf8', this.at, end);
    let value: unknown;
    try {
      value = JSON.parse(text);
    } catch {
      const { fault, line } = outlineJson(text + this.bytes.toString('latin1', end, end + 1));
      throw this.error(fault ?? unexpected(text, 'a value'), line);
    }
    const found = {
      value,
      source: { file: this.file, line: this.line },
      lineOf: lineFinder(this.line, () => outlineJson(text).outline),
    };
    this.at = end;
    this.line += this.linesInValue;
    return found;
  }

  private error(fault: Fault, linesOn: number = 0): UserError {
    return errorAt({ file: this.file, line: this.line + linesOn }, fault);
  }

  /** At least doubles what is unread, so that scanning a long value again stays linear. */
  private refill(): boolean {
    const parts = [this.bytes.subarray(this.at)];
    for (let added = 0; added <= parts[0].length + 2;) {
      const { value, done } = this.chunks.next();
      if (done) break;
      parts.push(value);
      added += value.length;
    }
    if (parts.length === 1) return false;
    this.bytes = Buffer.concat(parts);
    this.words = new DataView(this.bytes.buffer, this.bytes.byteOffset, this.bytes.length);
    this.at = 0;
    return true;
  }

  /** Follows only strings and brackets. `JSON.parse` judges the rest. */
  private endOfValue(): number {
    const { bytes, words } = this;
    const length = bytes.length;
    let depth = 0;
    let lines = 0;
    let end = MORE;
    for (let i = this.at; i < length && end === MORE;) {
      let byte = bytes[i++];
      if (byte === QUOTE) {
        while (i < length && (byte = bytes[i]) !== QUOTE && byte !== NEWLINE) {
          i += byte === BACKSLASH ? 2 : 1;
        }
        if (i++ < length && (depth === 0 || byte === NEWLINE)) end = i;
      } else if (byte === OPEN_MAP || byte === OPEN_LIST) {
        if (++depth > LIMITS.depth) throw this.error(PAST_LIMIT.depth, lines);
      } else if (byte === CLOSE_MAP || byte === CLOSE_LIST) {
        if (--depth <= 0) end = i + depth;
      } else if (depth === 0) {
        if (byte <= SPACE || byte === COMMA || byte === COLON) end = i - 1;
      } else if (byte === NEWLINE) {
        lines++;
        // More than half of what kubectl prints is indentation.
        while (i + 4 <= length && words.getInt32(i, true) === FOUR_SPACES) i += 4;
      }
    }
    this.linesInValue = lines;
    return end;
  }
}
