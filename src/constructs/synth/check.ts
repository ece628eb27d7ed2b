import { IConstruct } from 'constructs';
import { confinedAgents } from './confined-agents';
import { constructsIn, Manifests } from './hooks';
import { droppedKafkaTemplates, kafkaPoolsLeftBehind } from './kafka-pools';
import { subjectOf } from './subject';
import { engineRule } from './team-rules';
import { unplacedResources } from './unplaced';
import { untaintedPools } from './untainted-pools';
import { Fault, refuse } from '../../model/problem';
import { didYouMean } from '../../model/spelling';
import { quote } from '../../model/text';
import { CheckReport } from '../../rules/finding';
import { BUILT_IN_IDS } from '../../rules/ids';
import { RULES } from '../../rules/registry';
import { DeclaredAcknowledgement, runCheck } from '../../rules/run-check';
import { acknowledgementsOver, ofKind } from '../placing/targets';
import { ClusterRecord, DIRECTIVES, governingCluster, pathOf } from '../records';
import { sparingTokens } from '../tokens/rules';

/** Runs the built-in rules and the team's own on all that a cluster governs. */
export function checkCluster(cluster: ClusterRecord, manifests: Manifests): CheckReport {
  const acknowledgements = acknowledgementsIn(cluster);
  refuseUnknownRules(cluster, acknowledgements);
  const subject = {
    ...subjectOf(cluster, manifests),
    declaredAcknowledgements: acknowledgements.filter(
      ({ path }) => !isEmittedElsewhere(cluster, path),
    ),
    treeFindings: [
      ...unplacedResources(cluster, manifests),
      ...kafkaPoolsLeftBehind(cluster, manifests),
      ...droppedKafkaTemplates(cluster, manifests),
      ...confinedAgents(cluster, manifests),
      ...untaintedPools(cluster),
    ],
  };
  return runCheck(subject, [...RULES.map(sparingTokens), ...cluster.rules.map(engineRule)]);
}

export function ruleIds({ rules }: ClusterRecord): string[] {
  return [...BUILT_IN_IDS, ...rules.map(({ id }) => id)];
}

/** The app that emits a pool gets the findings about its config, and uses its acknowledgements. */
function isEmittedElsewhere({ emitPools, pools }: ClusterRecord, path: string): boolean {
  return !emitPools && pools.some(({ declared }) => declared.path === path);
}

function acknowledgementsIn(cluster: ClusterRecord): DeclaredAcknowledgement[] {
  const found: DeclaredAcknowledgement[] = [];
  for (const scope of constructsIn(cluster.construct.node.root)) {
    const own = ofKind(DIRECTIVES.get(scope) ?? [], 'acknowledge');
    // One made above the scopes of several clusters may be needed by any of them, so no one cluster
    // can call it unused.
    if (own.length === 0 || !governsAll(cluster, scope)) continue;
    for (const { acknowledgement } of own) {
      found.push({ acknowledgement, path: pathOf(scope), inForce: acknowledgementsOver(scope) });
    }
  }
  return found;
}

function governsAll(cluster: ClusterRecord, scope: IConstruct): boolean {
  return scope.node.findAll().every((inner) => governingCluster(inner) === cluster);
}

/** This waits for the check, as a team's own rule may be added after it is named. */
function refuseUnknownRules(
  cluster: ClusterRecord,
  acknowledgements: readonly DeclaredAcknowledgement[],
): void {
  const ids = ruleIds(cluster);
  const overridden = Object.keys(cluster.settings.severities);
  refuse(pathOf(cluster.construct), ...overridden.map((id) => unknownRule('severities', id, ids)));
  for (const { path, acknowledgement } of acknowledgements) {
    refuse(path, unknownRule('acknowledge()', acknowledgement.rule, ids));
  }
}

function unknownRule(where: string, id: string, ids: readonly string[]): Fault | undefined {
  if (ids.includes(id)) return undefined;
  return {
    message: `${where} names ${quote(id)}, which is not a rule${didYouMean(id, ids)}`,
    fix: 'use the id that the finding shows',
  };
}
