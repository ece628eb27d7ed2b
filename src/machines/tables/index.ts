// The built-in machine types. Each table is text, and is parsed when its cloud is first asked for.

import { alibabaTypes } from './alibaba';
import { newerAwsTypes } from './aws-newer';
import { parseAwsRow } from './aws-row';
import { AWS_TABLE } from './aws-table';
import { azureTypes } from './azure';
import { googleTypes } from './google';
import { memoized, uniqueBy } from '../../model/collections';
import { Cloud, MachineType } from '../machine-type';

type Parser = () => readonly MachineType[];

const PARSERS: Readonly<Record<Cloud, Parser>> = {
  aws: awsTypes,
  google: googleTypes,
  azure: azureTypes,
  alibaba: alibabaTypes,
};

const parseOnce = memoized((parse: Parser) => parse());

export function builtInTypes(cloud: Cloud): readonly MachineType[] {
  return parseOnce(PARSERS[cloud]);
}

function awsTypes(): MachineType[] {
  const described = AWS_TABLE.trim().split('\n').map(parseAwsRow);
  return uniqueBy([...described, ...newerAwsTypes()], ({ name }) => name);
}
