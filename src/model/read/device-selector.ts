import { Field } from './field';
import { DeviceSelector, DRIVER } from '../devices';

const quoted = (group: string): string => String.raw`["'](?<${group}>[\w ./-]*)["']`;
const ATTRIBUTE = String.raw`attributes\[${quoted('domain')}\]\.(?<name>\w+)`;

/** One equality, with the `&&` or the end that follows it. */
const EQUALITY = new RegExp(
  String.raw`\s*device\.(?:driver|${ATTRIBUTE})\s*==\s*${quoted('value')}\s*(?:&&|$)`,
  'gy',
);

/** These bind more loosely than `&&`, so what stands before them need not hold. */
const ALTERNATIVE = /\|\||\?/;

/** Reads a list of CEL selectors. */
export function readDeviceSelector(selectors: Field): DeviceSelector {
  const parts = selectors.list((each) => parse(each.get('cel').get('expression').string() ?? ''));
  return {
    equals: parts.flatMap(({ equals }) => equals),
    needsCel: parts.some(({ needsCel }) => needsCel),
  };
}

/**
 * Takes the equalities with which an expression starts. Drivers' own classes have no more than
 * that: `device.driver == 'gpu.nvidia.com' && device.attributes['gpu.nvidia.com'].type == 'gpu'`.
 */
function parse(expression: string): DeviceSelector {
  if (ALTERNATIVE.test(expression)) return { equals: [], needsCel: true };
  const matches = [...expression.matchAll(EQUALITY)];
  const equals = matches.map(({ groups }) => {
    const { domain, name, value } = groups!;
    return [name === undefined ? DRIVER : `${domain}/${name}`, value] as const;
  });
  const understood = matches.map(([text]) => text).join('');
  return { equals, needsCel: understood !== expression };
}
