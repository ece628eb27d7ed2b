import { writeOut } from './standard-output';
import { NO_PAINT, Paint, safeLine, Style, TextStyle } from '../report/plain-text';

export const EXIT = { findings: 1, badInput: 2, crash: 3 } as const;

const CODES: Record<Style, number> = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 };
const CLEAR_LINE = '\r\u001b[K';
const CHUNK_LENGTH = 64 * 1024;
const QUIET_MILLISECONDS = 400;
const REDRAW_MILLISECONDS = 100;

/** Colours only for a terminal, and not under `NO_COLOR`. */
export function stdoutPaint(): Paint {
  if (!isTerminal(process.stdout) || process.env.NO_COLOR) return NO_PAINT;
  return (style, text) => `\u001b[${CODES[style]}m${text}\u001b[0m`;
}

/** For `-o text`, or with `wide` for `-o wide`. */
export function stdoutStyle(wide: boolean): TextStyle {
  return { paint: stdoutPaint(), wide, wholeIn: '-o wide' };
}

/** Writes a command's answer, given as one text or as lines, and ends it with a line break. */
export function print(output: Iterable<string>): void {
  const lines = typeof output === 'string' ? [output] : output;
  let unwritten = '';
  let separator = '';
  for (const line of lines) {
    if (unwritten.length >= CHUNK_LENGTH) {
      if (!writeOut(unwritten)) return;
      unwritten = '';
    }
    unwritten += separator + line;
    separator = '\n';
  }
  writeOut(unwritten.endsWith('\n') ? unwritten : `${unwritten}\n`);
}

/** Runs long work, and shows what it reports on one line of a terminal's stderr until it ends. */
export async function withProgress<T>(
  work: (report: (status: string) => void) => T | Promise<T>,
): Promise<T> {
  let due = Date.now() + QUIET_MILLISECONDS;
  let shown = false;
  const show = (status: string): void => {
    if (Date.now() < due || !isTerminal(process.stderr)) return;
    due = Date.now() + REDRAW_MILLISECONDS;
    shown = true;
    // A line that wraps could not be cleared.
    const width = (process.stderr.columns || 80) - 1;
    process.stderr.write(CLEAR_LINE + safeLine(status).slice(0, width));
  };
  try {
    return await work(show);
  } finally {
    if (shown) process.stderr.write(CLEAR_LINE);
  }
}

function isTerminal(stream: NodeJS.WriteStream): boolean {
  return stream.isTTY === true && process.env.TERM !== 'dumb';
}
