import { readSync } from 'node:fs';
import { lineAt } from './lines';
import { ZERO_BYTE } from './not-manifests';
import { Fault, UserError } from '../model/problem';

const CHUNK_BYTES = 1024 * 1024;
const PAUSE_MILLISECONDS = 1;

/** By byte order mark. PowerShell's `>` writes UTF-16. */
const ENCODINGS: Record<string, string | undefined> = { fffe: 'utf-16le', feff: 'utf-16be' };

const NOT_TEXT: Fault = {
  message: 'is neither UTF-8 text nor UTF-16 with a byte order mark',
  fix: 'save it as UTF-8, or unpack it if it is compressed',
};

/** The content of an open file or pipe, as UTF-8. */
export function* utf8Chunks(file: string, descriptor: number): Generator<Buffer, undefined> {
  let chunk = readChunk(descriptor);
  const encoding = ENCODINGS[chunk.toString('hex', 0, 2)];
  const decoder = encoding && new TextDecoder(encoding);
  const toUtf8 = (bytes: Buffer): Buffer =>
    decoder ? Buffer.from(decoder.decode(bytes, { stream: true })) : bytes;

  const head = toUtf8(chunk);
  checkIsText(file, head);
  yield head;
  while (chunk.length === CHUNK_BYTES) {
    chunk = readChunk(descriptor);
    yield toUtf8(chunk);
  }
}

/** Neither YAML nor JSON may hold a zero byte, and wider encodings and archives are full of them. */
function checkIsText(file: string, head: Buffer): void {
  const zero = head.subarray(0, 512).indexOf(0);
  if (zero < 0) return;
  const line = lineAt(head.toString('latin1', 0, zero), zero);
  throw UserError.at(`${file}:${line}`, line === 1 ? NOT_TEXT : ZERO_BYTE);
}

/** Only the last chunk is short. */
function readChunk(descriptor: number): Buffer {
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  let filled = 0;
  while (filled < CHUNK_BYTES) {
    const read = readInto(chunk.subarray(filled), descriptor);
    if (read === 0) break;
    filled += read;
  }
  return chunk.subarray(0, filled);
}

/** Waits for at least one byte. Returns how many were read, which is zero at the end. */
function readInto(buffer: Buffer, descriptor: number): number {
  while (true) {
    try {
      return readSync(descriptor, buffer);
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      // Windows ends a pipe with an error, and a pipe that does not block may have nothing yet.
      if (code === 'EOF') return 0;
      if (code !== 'EAGAIN') throw error;
      pause();
    }
  }
}

/** Gives the other end of a pipe time to catch up. */
export function pause(): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, PAUSE_MILLISECONDS);
}
