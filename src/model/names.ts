import { Fault } from './problem';
import { quote } from './text';
import { isToken, tokenFault } from './tokens';

const NAME = /^[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$/;
const DNS_LABEL = /^[a-z0-9]([-a-z0-9]*[a-z0-9])?$/;
const DNS_SUBDOMAIN = /^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$/;
const NAME_RULE = 'at most 63 letters, digits, "-", "_" or ".", with a letter or digit at each end';
const KEY_RULE = `${NAME_RULE}, after an optional lower-case DNS prefix and one "/"`;

export function isLabelValue(value: string): boolean {
  return value === '' || NAME.test(value);
}

/** The form of a namespace's name. */
export function isDnsLabel(text: string): boolean {
  return text.length <= 63 && DNS_LABEL.test(text);
}

/** The form of a key's prefix, and of most objects' names. */
export function isDnsSubdomain(text: string): boolean {
  return text.length <= 253 && DNS_SUBDOMAIN.test(text);
}

/** The form of a label, taint or toleration key: `name` or `prefix/name`. */
export function isKey(key: string): boolean {
  const slash = key.indexOf('/');
  return NAME.test(key.slice(slash + 1)) && (slash < 0 || isDnsSubdomain(key.slice(0, slash)));
}

/** Whether a key's prefix is `domain` or a subdomain of it. */
export function isInDomain(key: string, domain: string): boolean {
  const prefix = key.slice(0, Math.max(key.indexOf('/'), 0));
  return prefix === domain || prefix.endsWith(`.${domain}`);
}

/** @param what how the message names the key, such as `taint key` */
export function keyFault(what: string, key: unknown): Fault | undefined {
  if (typeof key !== 'string' || key === '') {
    return {
      message: `the ${what} is ${quote(key)}, but must be a string that is not empty`,
      fix: 'give a key such as "dedicated"',
    };
  }
  if (isKey(key)) return undefined;
  if (isToken(key)) return tokenFault(`the ${what}`, key);
  const message = `the ${what} ${quote(key)} is not valid: a key is ${KEY_RULE}`;
  const [name, value] = key.split(/[=:]/);
  if (key.includes('=') && isKey(name)) {
    return { message, fix: `give the key ${quote(name)} and the value ${quote(value)} separately` };
  }
  return { message, fix: 'write it like "dedicated" or "example.com/team"' };
}

/** @param what how the message names the value, such as `taint value` */
export function valueFault(what: string, value: unknown): Fault | undefined {
  if (typeof value !== 'string') {
    const scalar = typeof value === 'number' || typeof value === 'boolean';
    return {
      message: `the ${what} is ${quote(value)}, but must be a string`,
      fix: scalar ? `put it in quotes: "${value}"` : 'give a string',
    };
  }
  if (isLabelValue(value)) return undefined;
  if (isToken(value)) return tokenFault(`the ${what}`, value);
  const mended = value
    .replace(/[^-A-Za-z0-9_.]+/g, '-')
    .slice(0, 63)
    .replace(/^[-_.]+|[-_.]+$/g, '');
  return {
    message: `the ${what} ${quote(value)} is not valid: a value is empty, or ${NAME_RULE}`,
    fix: `write it like ${quote(mended || 'gpu')}`,
  };
}
