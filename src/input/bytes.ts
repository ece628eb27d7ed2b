import { readSync } from 'node:fs';
import { UserError } from '../model/problem';

const CHUNK_BYTES = 1024 * 1024;
const PAUSE_MILLISECONDS = 5;

/**
 * The content of an open file or pipe as UTF-8 with no byte order mark. Every chunk but the last is
 * full.
 */
export function* utf8Chunks(file: string, descriptor: number): Generator<Buffer, undefined> {
  const first = readChunk(descriptor);
  const encoding = encodingOf(file, first);
  const decoder = encoding && new TextDecoder(encoding);
  for (
    let chunk = first;
    chunk.length > 0;
    chunk = chunk.length < CHUNK_BYTES ? Buffer.alloc(0) : readChunk(descriptor)
  ) {
    if (decoder) {
      yield Buffer.from(decoder.decode(chunk, { stream: true }));
    } else {
      yield chunk === first && chunk.toString('hex', 0, 3) === 'efbbbf' ? chunk.subarray(3) : chunk;
    }
  }
}

/** Undefined for UTF-8. PowerShell's `>` writes UTF-16. */
function encodingOf(file: string, head: Buffer): string | undefined {
  const start = head.toString('hex', 0, 4);
  const refuse = (what: string, fix: string): never => {
    throw UserError.at(`${file}:1`, { message: `is ${what}`, fix });
  };
  if (/^(1f8b|504b0304|28b52ffd|fd377a58)/.test(start)) refuse('compressed', 'unpack it first');
  if (/^(fffe0000|0000feff)/.test(start)) refuse('in UTF-32', 'save it as UTF-8');
  if (/^(fffe|(?!00)..00(?!00)..00)/.test(start)) return 'utf-16le';
  if (/^(feff|00(?!00)..00(?!00))/.test(start)) return 'utf-16be';
  return head.subarray(0, 512).includes(0) ? refuse('not text', 'give YAML or JSON') : undefined;
}

function readChunk(descriptor: number): Buffer {
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  let filled = 0;
  for (let read = -1; read !== 0 && filled < CHUNK_BYTES;) {
    try {
      read = readSync(descriptor, chunk, filled, CHUNK_BYTES - filled, null);
      filled += read;
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      // Windows ends a pipe with an error, and a pipe that does not block may have nothing yet.
      if (code === 'EOF') break;
      if (code !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, PAUSE_MILLISECONDS);
    }
  }
  return chunk.subarray(0, filled);
}
