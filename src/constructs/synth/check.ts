import { ApiObject } from 'cdk8s';
import { IConstruct } from 'constructs';
import { declaredPools, settingsOf } from './declarations';
import { constructsIn, Manifests } from './hooks';
import { unplacedResources } from './unplaced';
import { Inventory } from '../../model/inventory';
import { Json } from '../../model/json';
import { resolveOwnership } from '../../model/ownership';
import { poolOf } from '../../model/pool';
import { Fault, refuse } from '../../model/problem';
import { listItems } from '../../model/read/pod-templates';
import { readAccepted } from '../../model/read/workload';
import { didYouMean } from '../../model/spelling';
import { quote } from '../../model/text';
import { CheckReport } from '../../rules/finding';
import { BUILT_IN_IDS } from '../../rules/ids';
import { RULES } from '../../rules/registry';
import { CheckSubject, DeclaredAcknowledgement, runCheck } from '../../rules/run-check';
import { acknowledgementsOver, ofKind } from '../placing/targets';
import { ClusterRecord, DIRECTIVES, governingCluster, pathOf, Slot } from '../records';

/**
 * On a workload: the construct that made it, and its manifest. A rule from another copy of the
 * library reads this too.
 */
export const MADE_BY = new Slot<{ readonly object: ApiObject; readonly manifest: Json }>('made-by');

export function checkCluster(cluster: ClusterRecord, manifests: Manifests): CheckReport {
  const ids = ruleIds(cluster);
  const declaredAcknowledgements = acknowledgementsIn(cluster);
  // Checked only now, as a team's own rule may be added after it is named.
  refuse(
    pathOf(cluster.construct),
    ...Object.keys(cluster.settings.severities).map((id) => unknownRule('severities', id, ids)),
  );
  for (const { path, acknowledgement } of declaredAcknowledgements) {
    refuse(path, unknownRule('acknowledge()', acknowledgement.rule, ids));
  }
  // The app that emits a pool is the one that gets the findings about its config.
  const mayBeUnused = declaredAcknowledgements.filter(
    ({ path }) =>
      cluster.emitPools || !cluster.pools.some(({ declared }) => declared.path === path),
  );
  const treeFindings = unplacedResources(cluster, manifests);
  return runCheck(
    { ...subjectOf(cluster, manifests), declaredAcknowledgements: mayBeUnused, treeFindings },
    [...RULES, ...cluster.rules],
  );
}

export function ruleIds({ rules }: ClusterRecord): string[] {
  return [...BUILT_IN_IDS, ...rules.map(({ id }) => id)];
}

/** The objects that a cluster governs, read as the command line would read them. */
export function subjectOf(cluster: ClusterRecord, manifests: Manifests): CheckSubject {
  const inventory = new Inventory();
  manifests.forEach((json, object) => {
    if (governingCluster(object) === cluster) {
      listItems(json).forEach((manifest) =>
        addManifest(inventory, object, manifest, manifest !== json),
      );
    }
  });
  return {
    inventory,
    workloads: resolveOwnership(inventory).workloads,
    pools: declaredPools(cluster).map((pool) => poolOf(pool)),
    settings: settingsOf(cluster),
  };
}

function addManifest(
  inventory: Inventory,
  object: ApiObject,
  manifest: Json,
  isItem: boolean,
): void {
  const { workloads } = inventory;
  const before = workloads.length;
  inventory.add(manifest, {
    path: isItem
      ? `${pathOf(object)} (${manifest.kind} ${manifest.metadata?.name})`
      : pathOf(object),
    acknowledgements: acknowledgementsOver(object).concat(readAccepted(manifest).acknowledgements),
  });
  for (let i = before; i < workloads.length; i++) MADE_BY.set(workloads[i], { object, manifest });
}

// One made above the scopes of several clusters may be needed by any of them, so no one cluster can
// call it unused.
function acknowledgementsIn(cluster: ClusterRecord): DeclaredAcknowledgement[] {
  const isOwn = (scope: IConstruct): boolean =>
    scope.node.findAll().every((inner) => governingCluster(inner) === cluster);
  return constructsIn(cluster.construct.node.root)
    .filter((scope) => DIRECTIVES.get(scope))
    .flatMap((scope) => {
      const own = ofKind(DIRECTIVES.get(scope)!, 'acknowledge');
      if (own.length === 0 || !isOwn(scope)) return [];
      return own.map(({ acknowledgement }) => ({
        acknowledgement,
        path: pathOf(scope),
        inForce: acknowledgementsOver(scope),
      }));
    });
}

function unknownRule(where: string, id: string, ids: readonly string[]): Fault | undefined {
  if (ids.includes(id)) return undefined;
  return {
    message: `${where} names ${quote(id)}, which is not a rule${didYouMean(id, ids)}`,
    fix: 'use the id that the finding shows',
  };
}
