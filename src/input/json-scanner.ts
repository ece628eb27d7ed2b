import { errorAt, Found } from './found';
import { CAUSE_LENGTH, fieldLines, findSyntaxError, unexpected } from './json-syntax';
import { LIMITS, PAST_LIMIT } from './limits';
import { Fault, UserError } from '../model/problem';

const [NEWLINE, SPACE, QUOTE, COMMA, COLON, BACKSLASH] = Buffer.from('\n ",:\\');
const [OPEN_LIST, CLOSE_LIST, OPEN_MAP, CLOSE_MAP] = Buffer.from('[]{}');
const FOUR_SPACES = 0x20202020;
const BYTE_ORDER_MARK = Buffer.from('\ufeff');
/** In place of the end of a value that goes on past the bytes at hand. */
const UNFINISHED = -1;

/**
 * Cuts whole values out of a stream of UTF-8 for `JSON.parse`, which cannot take a file past
 * 512 MB. Outside strings, the brackets of valid JSON balance exactly where a value ends. Invalid
 * JSON may be cut in the wrong place, but no such piece can hide a fault: each is either parsed,
 * or is punctuation that the caller asked for.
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
    while (true) {
      if (this.at + BYTE_ORDER_MARK.length > this.bytes.length) this.refill();
      if (this.at >= this.bytes.length) return '';
      const byte = this.bytes[this.at];
      if (byte <= SPACE) {
        if (byte === NEWLINE) this.line++;
        this.at++;
      } else if (BYTE_ORDER_MARK.every((part, index) => this.bytes[this.at + index] === part)) {
        this.at += BYTE_ORDER_MARK.length;
      } else {
        return String.fromCharCode(byte);
      }
    }
  }

  /** Steps over this character, if it is the next. */
  public take(token: string): boolean {
    if (this.peek() !== token) return false;
    this.at++;
    return true;
  }

  public expect(token: string, expected: string): void {
    if (!this.take(token)) throw this.unexpected(expected);
  }

  public unexpected(expected: string): UserError {
    const rest = this.bytes.toString('utf8', this.at, this.at + CAUSE_LENGTH);
    return this.error(unexpected(rest, expected));
  }

  public value(): Found {
    this.peek();
    const found = this.readToEndOfValue();
    const end = found === UNFINISHED ? this.bytes.length : found;
    if (end === this.at) throw this.unexpected('a value');
    if (end - this.at > LIMITS.objectBytes) throw this.error(PAST_LIMIT.objectBytes);

    const text = this.bytes.toString('utf8', this.at, end);
    const value = this.parse(text, found === UNFINISHED);
    const source = { file: this.file, line: this.line };
    this.at = end;
    this.line += this.linesInValue;
    return { value, source, lineOf: fieldLines(text, source.line) };
  }

  private parse(text: string, endsTheFile: boolean): unknown {
    try {
      return JSON.parse(text);
    } catch {
      const { fault, line } = findSyntaxError(text, endsTheFile) ?? {
        fault: unexpected(text, 'a value'),
        line: 1,
      };
      throw this.error(fault, line - 1);
    }
  }

  /** Reads on until the value ends, the file ends, or the value is past its limit. */
  private readToEndOfValue(): number {
    while (true) {
      const end = this.endOfValue();
      const tooLong = this.bytes.length - this.at > LIMITS.objectBytes;
      if (end !== UNFINISHED || tooLong || !this.refill()) return end;
    }
  }

  private error(fault: Fault, linesOn: number = 0): UserError {
    return errorAt({ file: this.file, line: this.line + linesOn }, fault);
  }

  /** At least doubles what is unread, so that scanning a long value again stays linear. */
  private refill(): boolean {
    const unread = this.bytes.subarray(this.at);
    const parts = [unread];
    let added = 0;
    while (added < unread.length + BYTE_ORDER_MARK.length) {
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

  /** Follows only strings and brackets. Every byte of a dump goes through this loop. */
  private endOfValue(): number {
    const { bytes, words } = this;
    const length = bytes.length;
    let depth = 0;
    let next = this.at;
    this.linesInValue = 0;
    while (next < length) {
      const byte = bytes[next++];
      if (byte === QUOTE) {
        const stop = endOfString(bytes, next);
        if (stop >= length) break;
        next = stop + 1;
        if (depth === 0 || bytes[stop] === NEWLINE) return next;
      } else if (byte === OPEN_MAP || byte === OPEN_LIST) {
        depth++;
        if (depth > LIMITS.depth) throw this.error(PAST_LIMIT.depth, this.linesInValue);
      } else if (byte === CLOSE_MAP || byte === CLOSE_LIST) {
        // After a number or a word, the bracket is that of the value around it.
        if (depth === 0) return next - 1;
        depth--;
        if (depth === 0) return next;
      } else if (depth === 0) {
        if (byte <= SPACE || byte === COMMA || byte === COLON) return next - 1;
      } else if (byte === NEWLINE) {
        this.linesInValue++;
        // More than half of what kubectl prints is indentation.
        while (next + 4 <= length && words.getInt32(next, true) === FOUR_SPACES) next += 4;
      }
    }
    return UNFINISHED;
  }
}

/** The place of the closing quote, or of a line break, which shows that the quote is missing. */
function endOfString(bytes: Buffer, start: number): number {
  const length = bytes.length;
  let at = start;
  while (at < length) {
    const byte = bytes[at];
    if (byte === QUOTE || byte === NEWLINE) break;
    at += byte === BACKSLASH ? 2 : 1;
  }
  return at;
}
