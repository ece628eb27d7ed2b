import { ApiObject } from 'cdk8s';
import { Manifests } from './hooks';
import { Acknowledgement } from '../../model/annotations';
import { daemonSetName } from '../../model/read/operators/sites';
import { Severity } from '../../model/settings';
import { list } from '../../model/text';
import { Finding } from '../../rules/finding';
import { CONFINED_AGENT } from '../../rules/ids';
import { acknowledgementsOver, Target, targetsOf } from '../placing/targets';
import { ClusterRecord, governingCluster, pathOf } from '../records';

/**
 * Node agents that are held to a pool only because they share a scope with other workloads. A call
 * that reaches nothing but agents was meant for them.
 */
export function confinedAgents(
  cluster: ClusterRecord,
  manifests: Manifests,
): [Finding, Acknowledgement[]][] {
  const targets = [...manifests].flatMap(([object, json]) =>
    targetsOf(object, json).map((target) => ({ object, target })),
  );
  const agents = targets.filter(
    ({ target }) => isAgent(target) && target.required && !target.cover,
  );
  if (agents.length === 0) return [];

  const others = targets.filter(({ target }) => !isAgent(target));
  const overOthers = new Set(others.flatMap(({ target }) => target.directives));
  return agents
    .filter(
      ({ object, target }) =>
        overOthers.has(target.placement!) && governingCluster(object) === cluster,
    )
    .map(({ object, target }) => [findingOf(object, target), acknowledgementsOver(object)]);
}

function isAgent({ item, template }: Target): boolean {
  return daemonSetName(item, template) !== undefined;
}

function findingOf(object: ApiObject, { pools }: Target): Finding {
  const names = pools.map(({ declared }) => declared.name);
  return {
    rule: CONFINED_AGENT,
    severity: Severity.WARNING,
    path: pathOf(object),
    ...(names.length === 1 && { pool: names[0] }),
    message: `is a node agent, but the placement of a scope around it keeps it to ${list(names)}`,
    fix:
      'to run it on every node, call ClusterWideDaemonSet.cover(scope, { cluster }); ' +
      'to keep it there, place the agent itself',
  };
}
