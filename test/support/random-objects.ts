/** Random nodes and pods over a small vocabulary, so that they often meet and often just miss. */
import { nodeObject } from './objects';
import { uniqueBy } from '../../src/model/collections';
import { EFFECTS, taintSlot } from '../../src/model/taint';

export const REQUIRED = 'requiredDuringSchedulingIgnoredDuringExecution';
export const PREFERRED = 'preferredDuringSchedulingIgnoredDuringExecution';

const LABELS = {
  tier: ['web', 'db', ''],
  'example.com/disk': ['ssd', 'hdd'],
  generation: [
    '0',
    '3',
    '5',
    '007',
    '10',
    'new',
    '1.5',
    '9223372036854775807',
    '9223372036854775808',
  ],
};
const TAINT_KEYS = [
  'dedicated',
  'example.com/gpu',
  'node.kubernetes.io/not-ready',
  'node.kubernetes.io/unschedulable',
];
const TAINT_VALUES = [undefined, '', 'a', 'b'];

// In each list, the amounts rise. Several are one amount in different spellings, or a hair apart.
const ASKED = {
  cpu: ['0', '100u', '100m', '.25', 0.5, '1', '1000m', '1.9995', '2', '2.0005', '+3.', '4e0'],
  memory: ['0', '1500m', '128Mi', '129e6', '1G', '1Gi', '1.1Gi', 2147483648, '2147483649', '4Gi'],
  'ephemeral-storage': ['1Ki', '1G', '10Gi', '0.02Ti'],
  'example.com/gpu': ['0', 1, '2000m', '4'],
  'hugepages-2Mi': ['2Mi', '64Mi', '1Gi'],
};
const OFFERED = {
  cpu: ['1', '2', '3999m', '4', '8', '16'],
  memory: ['1Gi', '1.1Gi', '2Gi', '4294967296', '8G', '32Gi'],
  pods: ['0', '1', '2', ...Array(20).fill('110')],
};
const SOMETIMES_OFFERED = {
  'ephemeral-storage': ['1G', '10Gi', '1Ti'],
  'example.com/gpu': ['0', '1', '4', '8'],
  'hugepages-2Mi': ['64Mi', '2Gi'],
};

export function randomTaints(
  dice,
  most = 2,
  keys = TAINT_KEYS,
  effects: readonly string[] = EFFECTS,
) {
  return uniqueBy(
    dice.list(0, most, () => ({
      key: dice.pick(keys),
      value: dice.pick(TAINT_VALUES),
      effect: dice.pick(effects),
    })),
    taintSlot,
  );
}

export function randomToleration(dice, seconds = [0, 30, 600], keys = TAINT_KEYS) {
  const key = dice.maybe(0.88, () => dice.pick(keys));
  const operator = key ? dice.pick(['Exists', 'Exists', 'Equal', undefined]) : 'Exists';
  const effect = dice.pick([undefined, 'NoExecute', ...EFFECTS]);
  return {
    key,
    operator,
    value: operator === 'Exists' ? undefined : dice.pick(TAINT_VALUES),
    effect,
    tolerationSeconds:
      effect === 'NoExecute' ? dice.maybe(0.6, () => dice.pick(seconds)) : undefined,
  };
}

export function randomLabels(dice, probability = 0.7) {
  return dice.record(LABELS, probability);
}

export function randomNode(dice, name) {
  return nodeObject(name, {
    labels: randomLabels(dice),
    taints: dice.maybe(0.6, () => randomTaints(dice, 3)),
    unschedulable: dice.maybe(0.07, () => true),
    allocatable: { ...dice.record(OFFERED, 1), ...dice.record(SOMETIMES_OFFERED, 0.7) },
  });
}

export function randomExpression(
  dice,
  labels: Record<string, string[]> = LABELS,
  operators = ['In', 'NotIn', 'Exists', 'DoesNotExist', 'Gt', 'Lt'],
) {
  const operator = dice.pick(operators);
  if (operator === 'Gt' || operator === 'Lt') {
    return { key: 'generation', operator, values: [dice.pick(LABELS.generation)] };
  }
  const key = dice.pick(Object.keys(labels));
  return {
    key,
    operator,
    values: operator.endsWith('In') ? dice.list(1, 3, () => dice.pick(labels[key])) : undefined,
  };
}

export function randomTerm(dice, nodeNames, labels: Record<string, string[]> = LABELS) {
  const field = () => ({
    key: 'metadata.name',
    operator: dice.pick(['In', 'NotIn']),
    values: [dice.pick(nodeNames)],
  });
  return {
    matchExpressions: dice.maybe(0.85, () => dice.list(1, 2, () => randomExpression(dice, labels))),
    matchFields: dice.maybe(0.15, () => dice.list(1, 2, field)),
  };
}

/** Tolerations, a node selector and required node affinity, to spread into a pod spec. */
export function randomSelection(dice, nodeNames) {
  return {
    tolerations: dice.list(0, 4, () => randomToleration(dice)),
    nodeSelector: randomLabels(dice, 0.08),
    affinity: dice.maybe(0.5, () => ({
      nodeAffinity: {
        [REQUIRED]: { nodeSelectorTerms: dice.list(1, 3, () => randomTerm(dice, nodeNames)) },
      },
    })),
  };
}

/** Requests and limits that are valid by themselves. */
function randomResources(
  dice,
  odds: Record<string, number> = {
    cpu: 0.4,
    memory: 0.4,
    'ephemeral-storage': 0.06,
    'example.com/gpu': 0.06,
    'hugepages-2Mi': 0.08,
  },
) {
  const [requests, limits]: Record<string, any>[] = [{}, {}];
  for (const name of Object.keys(odds).filter((key) => dice.chance(odds[key]))) {
    const amounts = ASKED[name];
    const index = dice.between(0, amounts.length - 1);
    const exact = /gpu|hugepages/.test(name);
    if (name.startsWith('hugepages') && !('memory' in requests)) continue;
    if (dice.chance(0.7)) requests[name] = amounts[index];
    if (exact || !(name in requests) || dice.chance(0.3)) {
      limits[name] = amounts[exact ? index : dice.between(index, amounts.length - 1)];
    }
  }
  return { requests, limits };
}

function randomPort(dice) {
  const port = dice.pick([80, 443]);
  return {
    containerPort: port,
    hostPort: dice.maybe(0.8, () => port),
    ...dice.record(
      { protocol: ['TCP', 'UDP'], hostIP: ['0.0.0.0', '127.0.0.1', '127.0.0.2'] },
      0.4,
    ),
  };
}

/** Containers, init containers, sidecars and pod-level resources, to spread into a pod spec. */
export function randomContainers(
  dice,
  { portOdds = 0.15, sidecarPorts = true, podLevelOdds = 0 } = {},
) {
  const container = (name, odds) => ({
    name,
    image: 'example.com/app:1',
    resources: randomResources(dice),
    ports: dice.maybe(odds, () => [randomPort(dice)]),
  });
  const spec = {
    hostNetwork: dice.maybe(0.15, () => true),
    containers: dice.list(1, 2, (index) => container(`main-${index}`, portOdds)),
    initContainers: dice.maybe(0.35, () =>
      dice.list(1, 3, (index) =>
        dice.chance(0.5)
          ? container(`init-${index}`, portOdds)
          : {
              ...container(`sidecar-${index}`, sidecarPorts ? portOdds : 0),
              restartPolicy: 'Always',
            },
      ),
    ),
  };
  // The API server sums such amounts unrounded for a pod-level default, then refuses its own
  // result. The engine does not follow it there.
  const finerThanKept = /100u|\.\d{4}/.test(JSON.stringify(spec));
  return {
    ...spec,
    resources: dice.maybe(finerThanKept ? 0 : podLevelOdds, () =>
      randomResources(dice, { cpu: 0.6, memory: 0.6, 'hugepages-2Mi': 0.15 }),
    ),
  };
}

export function randomRuntimeClass(dice, name) {
  return {
    apiVersion: 'node.k8s.io/v1',
    kind: 'RuntimeClass',
    metadata: { name },
    handler: 'runc',
    overhead: dice.maybe(0.7, () => ({
      podFixed: {
        cpu: dice.pick(['1m', '250m', '1']),
        ...dice.record({ memory: ['500m', '120Mi', '1Gi'] }, 0.7),
      },
    })),
    scheduling: dice.maybe(0.8, () => ({
      nodeSelector: randomLabels(dice, 0.1),
      tolerations: uniqueBy(
        dice.list(0, 3, () => randomToleration(dice)),
        ({ key }) => key,
      ),
    })),
  };
}

export function namespaceObject(name, labels = {}) {
  return { apiVersion: 'v1', kind: 'Namespace', metadata: { name, labels } };
}

export function limitRangeObject(namespace, ...limits) {
  return {
    apiVersion: 'v1',
    kind: 'LimitRange',
    metadata: { name: 'limits', namespace },
    spec: { limits },
  };
}
