import { memoized } from '../model/collections';
import { Host } from '../model/host';
import { listedValues, Requirement } from '../model/selector';
import { isNearMiss, nearestWord } from '../model/spelling';
import { formatTaint, Taint } from '../model/taint';
import { quote } from '../model/text';
import { formatToleration, isComparison, Toleration } from '../model/toleration';
import { FAILURE_KEYS } from '../model/well-known';

/** Values so common that they say nothing about which key was meant. */
const COMMON_VALUES = ['true', 'false', ''];

/**
 * A hint at the toleration that was most likely meant for this taint, and the one part of it that
 * is off.
 */
export function tolerationHint(
  tolerations: readonly Toleration[],
  taint: Taint,
): string | undefined {
  for (const toleration of tolerations) {
    const meant = correctionOf(toleration, taint);
    if (!meant) continue;
    const mismatch = `it tolerates ${formatToleration(toleration)}, not ${formatTaint(taint)}`;
    return `${mismatch}: did you mean ${meant}?`;
  }
  return undefined;
}

/** What to write in a toleration, if it seems to be meant for the taint. */
function correctionOf(toleration: Toleration, taint: Taint): string | undefined {
  const { key, operator, value = '', effect } = toleration;
  // Admission gives every pod tolerations for node failures.
  if (!key || FAILURE_KEYS.includes(key)) return undefined;

  // A bound that leaves a taint out is a choice, and no slip.
  if (isComparison(toleration)) return undefined;

  const valueMatches = operator === 'Exists' || value === (taint.value ?? '');
  if (key !== taint.key) {
    const keyIsClose =
      withoutPrefix(key) === withoutPrefix(taint.key) || isNearMiss(key, taint.key);
    const sharesValue = value !== '' && valueMatches;
    return keyIsClose || sharesValue ? `the key ${quote(taint.key)}` : undefined;
  }
  if (valueMatches) return effect === taint.effect ? undefined : `the effect ${taint.effect}`;
  if (!taint.value) return 'no value';

  const theValue = `the value ${quote(taint.value)}`;
  return value === '' ? `${theValue}, or the operator Exists` : theValue;
}

function withoutPrefix(key: string): string {
  return key.slice(key.lastIndexOf('/') + 1);
}

/** The `key=value` of a host that a requirement most likely misspells. */
export function meantLabel(
  { key, operator, values = [] }: Requirement,
  host: Host,
): string | undefined {
  if (operator !== 'In' && operator !== 'Exists') return undefined;

  const value = host.labels.get(key);
  if (value !== undefined) {
    const isMisspelt = values.some((wanted) => wanted !== value && isNearMiss(wanted, value));
    return isMisspelt ? `${key}=${value}` : undefined;
  }

  const offered = host.open && listedValues(host.open.requirements, key);
  if (offered) {
    const meant = values.map((wanted) => nearestWord(wanted, offered)).find(Boolean);
    return meant && `${key}=${meant}`;
  }

  // The host has no such key, so the key is what is wrong.
  return labelWithSimilarKey(host, key) ?? labelWithValue(host, values);
}

/** A cache for each host: comparing spellings is slow, and many workloads ask about one key. */
const similarKeyCache = memoized((_host: Host) => new Map<string, string | undefined>());

function labelWithSimilarKey(host: Host, key: string): string | undefined {
  const cache = similarKeyCache(host);
  if (!cache.has(key)) {
    const label = [...host.labels].find(([other]) => isNearMiss(key, other));
    cache.set(key, label?.join('='));
  }
  return cache.get(key);
}

function labelWithValue(host: Host, values: readonly string[]): string | undefined {
  const labels = labelsByValue(host);
  return values.map((value) => labels.get(value)).find(Boolean);
}

/** The first `key=value` with each value. */
const labelsByValue = memoized((host: Host): ReadonlyMap<string, string> => {
  const labels = new Map<string, string>();
  for (const [key, value] of host.labels) {
    if (!COMMON_VALUES.includes(value) && !labels.has(value)) labels.set(value, `${key}=${value}`);
  }
  return labels;
});
