// Reads what a provisioner gave back, which may be the user's own.

import { labelFaults } from './faults';
import { refuse } from '../../model/problem';
import { Taint } from '../../model/taint';
import { isToken } from '../../model/tokens';
import { PoolOutput } from '../../provisioners/contract';
import { taintsFrom } from '../arguments';
import { PlatformAdditions } from '../records';

export function readAdditions(place: string, output: PoolOutput): PlatformAdditions {
  refuse(place, ...labelFaults('platformLabels', output.platformLabels));
  return {
    labels: { ...output.platformLabels },
    taints: taintsFrom(place, 'platformTaints', output.platformTaints as Taint[] | undefined),
  };
}

/** A sentence for each file that holds a token. */
export function unresolvedFiles(files: Readonly<Record<string, string>>): string[] {
  return Object.keys(files)
    .filter((name) => isToken(files[name]))
    .map((name) => `${name} holds a token, which the AWS CDK resolves only in its own stacks`);
}
