import { createHash } from 'node:crypto';
import { Lazy } from 'cdk8s';
import { Construct } from 'constructs';
import { ClusterScopedObject, requireChart } from './generated-object';
import {
  NODE_RULE,
  sharedVariables,
  TOLERATION_RULE,
  tolerationVariables,
} from './reservation-cel';
import { unique } from '../../model/collections';
import { Json } from '../../model/json';
import { formatTaint } from '../../model/taint';
import { list } from '../../model/text';
import { labelKnowledge, SYSTEM_NAMESPACE } from '../../scheduling/admission/reservation';
import { PoolRecord } from '../records';
import { reservationOf } from '../synth/declarations';

const API_VERSION = 'admissionregistration.k8s.io/v1';

// Pods are what counts. The rest are here so that `kubectl apply` fails, and not a controller, out
// of sight.
const RESOURCES = {
  '': ['pods'],
  apps: ['deployments', 'statefulsets', 'daemonsets'],
  batch: ['jobs', 'cronjobs'],
};

/**
 * Emits two policies: one against tolerating the way in, and one against naming a node, which skips
 * the scheduler.
 */
export function emitReservation(scope: Construct, pool: PoolRecord): void {
  requireChart(scope);
  emitPolicy(scope, pool, {
    id: 'Toleration',
    suffix: 'tolerations',
    policySpec: () => tolerationPolicy(pool),
  });
  const poolNodes = { matchLabels: pool.declared.selector };
  emitPolicy(scope, pool, {
    id: 'Node',
    suffix: 'nodes',
    policySpec: () => nodePolicy(pool),
    bindingSpec: { paramRef: { selector: poolNodes, parameterNotFoundAction: 'Allow' } },
  });
}

/** What sets one of the two policies apart. */
interface Policy {
  /** Begins its construct ids. */
  readonly id: string;
  /** Ends its object names. */
  readonly suffix: string;
  /** Called at each render, as agents and other pools may be declared after this one. */
  readonly policySpec: () => Json;
  readonly bindingSpec?: Json;
}

function emitPolicy(scope: Construct, pool: PoolRecord, policy: Policy): void {
  const { namespaces, mode } = pool.reservation!;
  const metadata = { name: `reserve-${objectName(pool.declared.name)}.${policy.suffix}` };
  const produce = (): Json => ({
    failurePolicy: 'Fail',
    matchConstraints: { resourceRules: resourceRules() },
    ...policy.policySpec(),
  });
  new ClusterScopedObject(scope, `${policy.id}Policy`, {
    apiVersion: API_VERSION,
    kind: 'ValidatingAdmissionPolicy',
    metadata,
    spec: Lazy.any({ produce }),
  });

  const outsiders = {
    key: 'kubernetes.io/metadata.name',
    operator: 'NotIn',
    values: unique([...namespaces, SYSTEM_NAMESPACE]),
  };
  new ClusterScopedObject(scope, `${policy.id}Binding`, {
    apiVersion: API_VERSION,
    kind: 'ValidatingAdmissionPolicyBinding',
    metadata,
    spec: {
      policyName: metadata.name,
      validationActions: mode === 'deny' ? ['Deny'] : ['Warn', 'Audit'],
      matchResources: { namespaceSelector: { matchExpressions: [outsiders] } },
      ...policy.bindingSpec,
    },
  });
}

function tolerationPolicy(pool: PoolRecord): Json {
  const reservation = reservationOf(pool)!;
  const allPools = pool.cluster.pools.map(({ declared }) => declared);
  const labels = labelKnowledge(pool.declared, allPools);
  const variables = {
    ...sharedVariables(reservation),
    ...tolerationVariables(reservation, labels),
  };
  const taints = list(reservation.taints.map(formatTaint));
  const advice = `do not tolerate ${taints}, or require another pool by its label`;
  return { variables: named(variables), validations: [validation(pool, TOLERATION_RULE, advice)] };
}

function nodePolicy(pool: PoolRecord): Json {
  return {
    paramKind: { apiVersion: 'v1', kind: 'Node' },
    variables: named(sharedVariables(reservationOf(pool)!)),
    validations: [validation(pool, NODE_RULE, 'do not name one of its nodes')],
  };
}

function validation(
  { declared, reservation }: PoolRecord,
  expression: string,
  advice: string,
): Json {
  const { namespaces } = reservation!;
  const noun = namespaces.length === 1 ? 'namespace' : 'namespaces';
  const reserved = `the node pool ${declared.name} is reserved for the ${noun} ${list(namespaces)}`;
  return { reason: 'Forbidden', message: `${reserved}: ${advice}`, expression };
}

function resourceRules(): Json[] {
  return Object.entries(RESOURCES).map(([group, resources]) => ({
    apiGroups: [group],
    apiVersions: ['v1'],
    operations: ['CREATE', 'UPDATE'],
    resources,
  }));
}

function named(variables: Record<string, string>): Json[] {
  return Object.entries(variables).map(([name, expression]) => ({ name, expression }));
}

// A pool's name may hold characters that an object's may not. The digest keeps `a_b` apart from
// `a-b`.
function objectName(name: string): string {
  const plain = name.toLowerCase().replace(/[^a-z0-9]/g, '-');
  if (plain === name) return name;
  const digest = createHash('sha256').update(name).digest('hex');
  return `${plain}-${digest.slice(0, 6)}`;
}
