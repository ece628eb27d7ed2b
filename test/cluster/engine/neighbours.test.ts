import { compareWithScheduler, World } from './oracle';
import { tallyPairs } from './tally';
import { Dice, times } from '../../support/dice';
import { nodeObject, podObject } from '../../support/objects';
import {
  namespaceObject,
  randomExpression,
  randomTaints,
  randomTerm,
  randomToleration,
  REQUIRED,
} from '../../support/random-objects';

const ZONE = 'topology.kubernetes.io/zone';
const REGION = 'topology.kubernetes.io/region';
const OLD_ZONE = 'failure-domain.beta.kubernetes.io/zone';
const NODE_LABELS = {
  [ZONE]: ['a', 'b', 'c', 'd'],
  rack: [...times(11, (index) => `r${index}`), ''],
};
const TOPOLOGY_KEYS = [ZONE, 'rack', 'kubernetes.io/hostname'];
const POD_LABELS = { app: ['web', 'db', 'cache', 'queue', 'batch'], track: ['stable', 'canary'] };
const NAMESPACES = { red: { team: 'a' }, green: { team: 'a' }, blue: { team: 'b' }, plain: {} };
const SET_OPERATORS = ['In', 'In', 'NotIn', 'Exists', 'DoesNotExist'];
const CLAIMS = times(12, (index) => `claim-${index}`);
const FATES = [...Array(6).fill('running'), 'terminating', 'terminating', 'Succeeded', 'Failed'];

const REASONS = [
  'volume affinity',
  'volume zone',
  'spread label',
  'spread skew',
  'pod-affinity',
  'own anti-affinity',
  'their anti-affinity',
];

const termsOf = ({ affinity }) => [
  ...(affinity?.podAffinity?.[REQUIRED] ?? []),
  ...(affinity?.podAntiAffinity?.[REQUIRED] ?? []),
];
const dropFromTerms =
  (key) =>
  ({ spec }) =>
    termsOf(spec).forEach((term) => delete term[key]);
const dropFromSpread =
  (key) =>
  ({ spec }) =>
    spec.topologySpreadConstraints?.forEach((constraint) => delete constraint[key]);
const FEATURES = {
  namespaces: dropFromTerms('namespaces'),
  namespaceSelector: dropFromTerms('namespaceSelector'),
  minDomains: dropFromSpread('minDomains'),
  nodeAffinityPolicy: dropFromSpread('nodeAffinityPolicy'),
  nodeTaintsPolicy: dropFromSpread('nodeTaintsPolicy'),
  'spread matchLabelKeys': dropFromSpread('matchLabelKeys'),
};
const NEWEST_FEATURES = {
  matchLabelKeys: dropFromTerms('matchLabelKeys'),
  mismatchLabelKeys: dropFromTerms('mismatchLabelKeys'),
};

function randomSelector(dice, labels) {
  if (dice.chance(0.08)) return {};
  return dice.chance(0.65)
    ? { matchLabels: dice.record(labels, 0.8) }
    : { matchExpressions: [randomExpression(dice, labels, SET_OPERATORS)] };
}

function randomPodTerm(dice, newest, topologyKeys = TOPOLOGY_KEYS) {
  const labelSelector = dice.maybe(0.95, () => randomSelector(dice, POD_LABELS));
  return {
    labelSelector,
    topologyKey: dice.pick(topologyKeys),
    namespaces: dice.maybe(0.25, () => dice.subset(Object.keys(NAMESPACES), 0.4)),
    namespaceSelector: dice.maybe(0.25, () =>
      randomSelector(
        dice,
        dice.pick([{ team: ['a', 'b'] }, { 'kubernetes.io/metadata.name': ['red', 'plain'] }]),
      ),
    ),
    ...(newest &&
      labelSelector &&
      dice.maybe(0.4, () => ({
        [dice.pick(['matchLabelKeys', 'mismatchLabelKeys'])]: ['revision'],
      }))),
  };
}

function randomSpread(dice, topologyKey) {
  const labelSelector = dice.maybe(0.95, () => randomSelector(dice, { app: POD_LABELS.app }));
  const hard = dice.chance(0.9);
  return {
    topologyKey,
    labelSelector,
    maxSkew: dice.pick([1, 1, 2, 3]),
    whenUnsatisfiable: hard ? 'DoNotSchedule' : 'ScheduleAnyway',
    minDomains: dice.maybe(hard ? 0.4 : 0, () => dice.pick([1, 4, 5, 13])),
    matchLabelKeys: labelSelector && dice.maybe(0.3, () => ['revision']),
    ...dice.record(
      {
        nodeAffinityPolicy: ['Honor', 'Ignore', 'Ignore'],
        nodeTaintsPolicy: ['Honor', 'Honor', 'Ignore'],
      },
      0.6,
    ),
  };
}

function randomMetadata(dice) {
  return {
    namespace: dice.pick(['red', 'red', ...Object.keys(NAMESPACES)]),
    labels: dice.record({ ...POD_LABELS, revision: ['1', '2'] }, 0.85),
  };
}

function boundVolume(dice, namespace, name, nodeNames) {
  const common = { accessModes: ['ReadWriteMany'], storageClassName: '' };
  const volumeName = `${namespace}-${name}`;
  return [
    {
      apiVersion: 'v1',
      kind: 'PersistentVolume',
      metadata: {
        name: volumeName,
        labels: dice.record(
          {
            [ZONE]: ['a', 'a__b', 'b__c__d', 'a____b'],
            [OLD_ZONE]: ['a', 'c__d'],
            [REGION]: ['east'],
          },
          0.25,
        ),
      },
      spec: {
        ...common,
        capacity: { storage: '1Gi' },
        csi: { driver: 'example.com', volumeHandle: volumeName },
        claimRef: { namespace, name },
        nodeAffinity: dice.maybe(0.6, () => ({
          required: {
            nodeSelectorTerms: dice.list(1, 2, () => randomTerm(dice, nodeNames, NODE_LABELS)),
          },
        })),
      },
    },
    {
      apiVersion: 'v1',
      kind: 'PersistentVolumeClaim',
      metadata: { name, namespace, annotations: { 'pv.kubernetes.io/bind-completed': 'yes' } },
      spec: { ...common, volumeName, resources: { requests: { storage: '1Gi' } } },
    },
  ];
}

function randomNode(dice, name, version) {
  const sometimes = { [REGION]: ['east', 'west'], [OLD_ZONE]: ['a', 'c'], generation: ['3', '10'] };
  const node = nodeObject(name, {
    labels: { ...dice.record(NODE_LABELS, 0.88), ...dice.record(sometimes, 0.3) },
    taints: dice.maybe(0.4, () => randomTaints(dice)),
  });
  return { ...node, status: { ...node.status, nodeInfo: { kubeletVersion: `v${version}.0` } } };
}

function randomResident(dice, name, nodeNames, newest) {
  const topologyKeys = ['rack', ...Array(3).fill('kubernetes.io/hostname')];
  const spec = {
    nodeName: dice.pick(nodeNames),
    affinity: dice.maybe(0.06, () => ({
      podAntiAffinity: { [REQUIRED]: [randomPodTerm(dice, newest, topologyKeys)] },
    })),
  };
  return { pod: podObject(name, spec, randomMetadata(dice)), fate: dice.pick(FATES) };
}

/** A pod with any mix of affinity, spread and volumes. */
function randomPod(dice, name, nodeNames, newest) {
  const nodeTerms = () => ({
    nodeSelectorTerms: dice.list(1, 2, () => randomTerm(dice, nodeNames, NODE_LABELS)),
  });
  const podTerms = () => ({ [REQUIRED]: dice.list(1, 2, () => randomPodTerm(dice, newest)) });
  const mount = (claimName) => ({ name: claimName, persistentVolumeClaim: { claimName } });
  const spec = {
    tolerations: dice.list(0, 2, () => randomToleration(dice)),
    affinity: {
      nodeAffinity: dice.maybe(0.3, () => ({ [REQUIRED]: nodeTerms() })),
      podAffinity: dice.maybe(0.35, podTerms),
      podAntiAffinity: dice.maybe(0.35, podTerms),
    },
    topologySpreadConstraints: dice
      .subset(TOPOLOGY_KEYS, 0.25)
      .map((key) => randomSpread(dice, key)),
    volumes: dice.subset(CLAIMS, 0.03).map(mount),
  };
  return podObject(name, spec, randomMetadata(dice));
}

/**
 * A pod whose one rule is a tight spread with one of its options. In a pod with many rules, another
 * rule nearly always refuses the nodes on which such an option would decide.
 */
function spreadingPod(dice, name) {
  const topologyKey = dice.pick([ZONE, ZONE, 'rack']);
  const domains = NODE_LABELS[topologyKey];
  const option = dice.pick([
    { minDomains: domains.length + 1 },
    { nodeAffinityPolicy: 'Ignore' },
    { nodeTaintsPolicy: 'Honor' },
    { matchLabelKeys: ['revision'] },
  ]);
  const apps = [dice.pick(POD_LABELS.app), ...dice.subset(POD_LABELS.app, 0.5)];
  const constraint = {
    topologyKey,
    labelSelector: { matchExpressions: [{ key: 'app', operator: 'In', values: apps }] },
    maxSkew: dice.pick([1, 1, 2]),
    whenUnsatisfiable: 'DoNotSchedule',
    ...option,
  };
  const spec = {
    // nodeAffinityPolicy matters only to a pod that selects some of the domains.
    nodeSelector: option.nodeAffinityPolicy && { [topologyKey]: dice.pick(domains) },
    topologySpreadConstraints: [constraint],
  };
  // Most residents are in this namespace, and a spread counts no others.
  return podObject(name, spec, { ...randomMetadata(dice), namespace: 'red' });
}

function randomWorld(dice, nodeCount, podCount, version): World {
  // 1.29 drops the label keys of pod affinity.
  const newest = version === '1.34';
  const names = times(nodeCount, (index) => `node-${index}`);
  const nodes = names.map((name) => randomNode(dice, name, version));
  const namespaced = Object.entries(NAMESPACES).flatMap(([namespace, labels]) => [
    namespaceObject(namespace, labels),
    ...CLAIMS.flatMap((claim) => boundVolume(dice, namespace, claim, names)),
  ]);
  const residents = times(nodeCount * 3, (index) =>
    randomResident(dice, `resident-${index}`, names, newest),
  );
  const pods = times(podCount, (index) =>
    index % 8 === 0
      ? spreadingPod(dice, `pod-${index}`)
      : randomPod(dice, `pod-${index}`, names, newest),
  );
  return { objects: [...nodes, ...namespaced], residents, pods };
}

test.each([
  { version: '1.34', nodes: 100, pods: 1000, features: { ...FEATURES, ...NEWEST_FEATURES } },
  { version: '1.29', nodes: 80, pods: 500, features: FEATURES },
])(
  'pod affinity, spread and volumes agree with the $version scheduler on $pods pods and $nodes nodes',
  async ({ version, nodes, pods, features }) => {
    const result = await compareWithScheduler(
      version,
      randomWorld(new Dice(nodes), nodes, pods, version),
    );
    expect(result.disagreements).toEqual({});

    const tally = tallyPairs(result, features);
    tally.print(`neighbours on ${version}`);
    expect(tally.get('pairs')).toBe(nodes * pods);
    expect(tally.get('yes')).toBeGreaterThan((nodes * pods) / 10);
    const fewestPairs = Math.max((nodes * pods) / 2000, 30);
    expect(tally.scarce([...REASONS, ...Object.keys(features)], fewestPairs)).toEqual([]);
  },
);
