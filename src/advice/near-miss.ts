import { memoized } from '../model/collections';
import { Host } from '../model/host';
import { Requirement } from '../model/selector';
import { isNearMiss, nearestWord } from '../model/spelling';
import { formatTaint, Taint } from '../model/taint';
import { quote } from '../model/text';
import { formatToleration, Toleration } from '../model/toleration';
import { FAILURE_KEYS } from '../model/well-known';

/**
 * A hint at the toleration that was most likely meant for this taint, and the one part of it that
 * is off.
 */
export function tolerationHint(
  tolerations: readonly Toleration[],
  taint: Taint,
): string | undefined {
  for (const toleration of tolerations) {
    const { key, operator, value = '', effect } = toleration;
    if (!key || FAILURE_KEYS.includes(key)) continue;
    const valueMatches = operator === 'Exists' || value === (taint.value ?? '');
    const hint = (meant: string): string =>
      `it tolerates ${formatToleration(toleration)}, not ${formatTaint(taint)}: did you mean ${meant}?`;
    if (key !== taint.key) {
      const sameName = key.split('/').pop() === taint.key.split('/').pop();
      if (sameName || isNearMiss(key, taint.key) || (value !== '' && valueMatches)) {
        return hint(`the key ${quote(taint.key)}`);
      }
    } else if (valueMatches) {
      if (effect !== taint.effect) return hint(`the effect ${taint.effect}`);
    } else if (!taint.value) {
      return hint('no value');
    } else {
      return hint(
        `the value ${quote(taint.value)}${value === '' ? ', or the operator Exists' : ''}`,
      );
    }
  }
  return undefined;
}

/** The `key=value` of a host that a requirement most likely misspells. */
export function meantLabel(
  { key, operator, values = [] }: Requirement,
  host: Host,
): string | undefined {
  if (operator !== 'In' && operator !== 'Exists') return undefined;
  const value = host.labels.get(key);
  if (value !== undefined) {
    return values.some((wanted) => wanted !== value && isNearMiss(wanted, value))
      ? `${key}=${value}`
      : undefined;
  }
  const offered = host.open?.requirements.find(
    (known) => known.key === key && known.operator === 'In',
  )?.values;
  if (offered) {
    const meant = values.map((wanted) => nearestWord(wanted, offered)).find(Boolean);
    return meant && `${key}=${meant}`;
  }
  const { byValue, byKey } = labelIndex(host);
  if (!byKey.has(key)) {
    byKey.set(key, [...host.labels].find(([other]) => isNearMiss(key, other))?.join('='));
  }
  return byKey.get(key) ?? values.map((wanted) => byValue.get(wanted)).find(Boolean);
}

interface LabelIndex {
  readonly byValue: ReadonlyMap<string, string>;
  /** What each key that was asked about misspells. */
  readonly byKey: Map<string, string | undefined>;
}

const labelIndex = memoized((host: Host): LabelIndex => {
  // A value as common as "true" says nothing about which key was meant.
  const telling = [...host.labels].filter(([, value]) => !/^(true|false|)$/.test(value)).reverse();
  return {
    byValue: new Map(telling.map(([key, value]) => [value, `${key}=${value}`])),
    byKey: new Map(),
  };
});
