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
import { Reservation } from '../../model/pool';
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
  const { name, selector } = pool.declared;
  const { namespaces, mode, taints } = pool.reservation!;
  const reserved = `the node pool ${name} is reserved for the namespace${namespaces.length === 1 ? '' : 's'} ${list(namespaces)}`;

  const emit = (
    id: string,
    suffix: string,
    policy: (reservation: Reservation) => Json,
    binding: Json,
  ): void => {
    const metadata = { name: `reserve-${objectName(name)}.${suffix}` };
    new ClusterScopedObject(scope, `${id}Policy`, {
      apiVersion: API_VERSION,
      kind: 'ValidatingAdmissionPolicy',
      metadata,
      // Agents and other pools may be declared after this one.
      spec: Lazy.any({
        produce: () => ({
          failurePolicy: 'Fail',
          matchConstraints: { resourceRules: resourceRules() },
          ...policy(reservationOf(pool)!),
        }),
      }),
    });
    const outsiders = {
      key: 'kubernetes.io/metadata.name',
      operator: 'NotIn',
      values: unique([...namespaces, SYSTEM_NAMESPACE]),
    };
    new ClusterScopedObject(scope, `${id}Binding`, {
      apiVersion: API_VERSION,
      kind: 'ValidatingAdmissionPolicyBinding',
      metadata,
      spec: {
        policyName: metadata.name,
        validationActions: mode === 'deny' ? ['Deny'] : ['Warn', 'Audit'],
        matchResources: { namespaceSelector: { matchExpressions: [outsiders] } },
        ...binding,
      },
    });
  };

  emit(
    'Toleration',
    'tolerations',
    (reservation) => ({
      variables: named({
        ...sharedVariables(reservation),
        ...tolerationVariables(
          reservation,
          labelKnowledge(
            pool.declared,
            pool.cluster.pools.map(({ declared }) => declared),
          ),
        ),
      }),
      validations: [
        {
          reason: 'Forbidden',
          message: `${reserved}: do not tolerate ${list(taints.map(formatTaint))}, or require another pool by its label`,
          expression: TOLERATION_RULE,
        },
      ],
    }),
    {},
  );
  emit(
    'Node',
    'nodes',
    (reservation) => ({
      paramKind: { apiVersion: 'v1', kind: 'Node' },
      variables: named(sharedVariables(reservation)),
      validations: [
        {
          reason: 'Forbidden',
          message: `${reserved}: do not name one of its nodes`,
          expression: NODE_RULE,
        },
      ],
    }),
    { paramRef: { selector: { matchLabels: selector }, parameterNotFoundAction: 'Allow' } },
  );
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
  return plain === name
    ? name
    : `${plain}-${createHash('sha256').update(name).digest('hex').slice(0, 6)}`;
}
