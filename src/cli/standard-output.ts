import { writeSync } from 'node:fs';
import { pause } from '../input/bytes';
import { UserError } from '../model/problem';

/**
 * Writes all of a text, or throws. `process.stdout` will not do for a file, where it takes a short
 * write for a whole one, nor for a pipe, where it queues whatever the reader has yet to take.
 * @returns false if the reader has left, as `head` does
 */
export function writeOut(text: string): boolean {
  // Only the stream knows how to give Unicode to a Windows console.
  if (process.stdout.isTTY) {
    process.stdout.write(text);
    return true;
  }
  let rest = Buffer.from(text);
  while (rest.length > 0) {
    try {
      rest = rest.subarray(writeSync(process.stdout.fd, rest));
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      if (code === 'EPIPE') return false;
      if (code !== 'EAGAIN') throw cutShort(message);
      pause();
    }
  }
  return true;
}

function cutShort(cause: string): UserError {
  return UserError.at('standard output', {
    message: `could not be written in full (${cause})`,
    fix: 'free some space or write it elsewhere, and discard what was written',
  });
}
