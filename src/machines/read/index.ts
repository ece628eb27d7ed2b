// Reads the machine types that a cloud's own command line lists. Each listing is known by where
// it keeps its items, and by keys that its first item has.

import { readAlibabaType } from './alibaba';
import { readAwsType } from './aws';
import { readAzureSize, readAzureSku } from './azure';
import { readGoogleType } from './google';
import { uniqueBy } from '../../model/collections';
import { canonical, FieldPath, formatPath, valueAt } from '../../model/json';
import { Problem, UserError } from '../../model/problem';
import { compact, Field } from '../../model/read/field';
import { list } from '../../model/text';
import { MachineType } from '../machine-type';

interface Listing {
  readonly command: string;
  readonly items: FieldPath;
  /** What sets a bare list apart from the others. */
  readonly itemKeys: readonly string[];
  readonly read: (item: Field) => MachineType | undefined;
}

const LISTINGS: readonly Listing[] = [
  {
    command: 'aws ec2 describe-instance-types',
    items: ['InstanceTypes'],
    itemKeys: [],
    read: readAwsType,
  },
  {
    command: 'gcloud compute machine-types list --format=json',
    items: [],
    itemKeys: ['guestCpus'],
    read: readGoogleType,
  },
  {
    command: 'az vm list-skus',
    items: [],
    itemKeys: ['resourceType', 'locations'],
    read: readAzureSku,
  },
  { command: 'az vm list-sizes', items: [], itemKeys: ['numberOfCores'], read: readAzureSize },
  {
    command: 'aliyun ecs DescribeInstanceTypes',
    items: ['InstanceTypes', 'InstanceType'],
    itemKeys: [],
    read: readAlibabaType,
  },
];

/** Whether parsed JSON is a cloud's listing of machine types, valid or not. */
export function isMachineListing(json: unknown): boolean {
  return listingOf(json) !== undefined;
}

/**
 * The types of a listing, each once.
 *
 * @param place the file or construct that an error names
 */
export function readMachineListing(json: unknown, place: string): MachineType[] {
  const listing = listingOf(json);
  if (!listing) {
    const commands = LISTINGS.map(({ command }) => `\`${command}\``);
    throw UserError.at(place, {
      message: 'this is not a list of machine types',
      fix: `give the JSON output of ${list(commands, 'or')}`,
    });
  }
  const problems: Problem[] = [];
  const items = Field.root(json, problems).at(listing.items);
  // A listing has thousands of like items, so the first fault says enough.
  const types = compact(items.list((item) => (problems.length ? undefined : listing.read(item))));
  if (problems.length > 0) {
    const [{ field, message, fix }] = problems;
    throw UserError.at(place, { message: `${formatPath(field)} ${message}`, fix });
  }
  if (types.length === 0) {
    throw UserError.at(place, {
      message: `this output of \`${listing.command}\` has no machine type`,
      fix: 'run it again with a wider filter',
    });
  }
  // Google and Azure list a type once for each zone or region.
  return uniqueBy(types, ({ name }) => name).map(canonical);
}

function listingOf(json: unknown): Listing | undefined {
  return LISTINGS.find(({ items, itemKeys }) => {
    const found = valueAt(json, items);
    return Array.isArray(found) && itemKeys.every((key) => valueAt(found, [0, key]) !== undefined);
  });
}
