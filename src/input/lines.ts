import { Fault } from '../model/problem';

/** A fault, and its line in the text that was searched, from 1. */
export interface LineFault {
  readonly fault: Fault;
  readonly line: number;
}

/** The line of the character at an offset, from 1. */
export function lineAt(text: string, offset: number): number {
  let line = 1;
  let lineBreak = text.indexOf('\n');
  while (lineBreak >= 0 && lineBreak < offset) {
    line++;
    lineBreak = text.indexOf('\n', lineBreak + 1);
  }
  return line;
}

/** The last line before an offset that is not blank. */
export function lastLineBefore(text: string, offset: number): number {
  return lineAt(text, text.slice(0, offset).trimEnd().length);
}
