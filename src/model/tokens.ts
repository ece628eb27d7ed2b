// The AWS CDK writes a value that only deployment will tell as a token: a marked string, a list of
// one such string, or a huge negative number, which may itself have become part of a string.

import { isJson } from './json';
import { Fault } from './problem';

const TOKEN = /[$#]\{Token\[[\w:.-]+\]\}|-1\.\d{10,16}e\+289/;
const EVERY_TOKEN = new RegExp(TOKEN, 'g');

/** What it gives for a zone until it has looked the real ones up, and runs the app again. */
const DUMMY_ZONE = /^dummy1[a-c]$/;

/** Whether a string or a number is, or has in it, a value that is not known yet. */
export function isToken(value: unknown): boolean {
  if (typeof value === 'number') return value < -1e289 && value > -2e289;
  return typeof value === 'string' && (TOKEN.test(value) || isDummyZone(value));
}

export function isDummyZone(zone: string): boolean {
  return DUMMY_ZONE.test(zone);
}

/** Whether there is a token anywhere in plain data. */
export function holdsToken(value: unknown): boolean {
  if (Array.isArray(value)) return value.some(holdsToken);
  return isJson(value) ? Object.values(value).some(holdsToken) : isToken(value);
}

export function unlessToken<T>(value: T): T | undefined {
  return isToken(value) ? undefined : value;
}

/** Puts a word that is valid in any name in the place of each token, the same for the same. */
export function withStandIns(text: string): string {
  return text.replace(EVERY_TOKEN, (token) => `token${token.replace(/\D/g, '').slice(-9)}`);
}

/** For a value that we cannot leave unknown. */
export function tokenFault(what: string, value: unknown): Fault | undefined {
  if (!holdsToken(value)) return undefined;
  return {
    message: `${what} holds a token of the AWS CDK, but must be known at synth`,
    fix: 'give a plain value, such as one from the context',
  };
}
