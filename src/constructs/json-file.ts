import * as fs from 'node:fs';
import { UserError } from '../model/problem';

export function isFile(file: unknown): boolean {
  return typeof file === 'string' && fs.existsSync(file) && fs.statSync(file).isFile();
}

/** @param fix what to do about a file that is not JSON */
export function readJsonFile(place: string, file: string, fix: string): unknown {
  try {
    const bytes = fs.readFileSync(file);
    // Windows PowerShell saves a command's output as UTF-16.
    const encoding = bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : 'utf-8';
    return JSON.parse(new TextDecoder(encoding).decode(bytes));
  } catch (error) {
    const message = `cannot be read as JSON: ${(error as Error).message}`;
    throw UserError.at(place, { message, fix });
  }
}
