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

const [ZONE, REGION, OLD_ZONE] = [
  'topology.kubernetes.io/zone',
  'topology.kubernetes.io/region',
  'failure-domain.beta.kubernetes.io/zone',
];
const NODE_LABELS = {
  [ZONE]: ['a', 'b', 'c', 'd'],
  rack: [...times(11, (index) => `r${index}`), ''],
};
const TOPOLOGY_KEYS = [ZONE, 'rack', 'kubernetes.io/hostname'];
const POD_LABELS = { app: ['web', 'db', 'cache', 'queue', 'batch'], track: ['stable', 'canary'] };
const NAMESPACES = { red: { team: 'a' }, green: { team: 'a' }, blue: { team: 'b' }, plain: {} };
const SET_OPERATORS = ['In', 'In', 'NotIn', 'Exists', 'DoesNotExist'];
const CLAIMS_EACH = 12;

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
  ...(affinity.podAffinity?.[REQUIRED] ?? []),
  ...(affinity.podAntiAffinity?.[REQUIRED] ?? []),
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

function randomWorld(dice, nodeCount, podCount, version): World {
  // 1.29 drops the label keys of pod affinity.
  const newest = version === '1.34';
  const names = times(nodeCount, (index) => `node-${index}`);
  const objects = [
    ...names
      .map((name) =>
        nodeObject(name, {
          labels: {
            ...dice.record(NODE_LABELS, 0.88),
            ...dice.record(
              { [REGION]: ['east', 'west'], [OLD_ZONE]: ['a', 'c'], generation: ['3', '10'] },
              0.3,
            ),
          },
          taints: dice.maybe(0.4, () => randomTaints(dice)),
        }),
      )
      .map((node) => ({
        ...node,
        status: { ...node.status, nodeInfo: { kubeletVersion: `v${version}.0` } },
      })),
    ...Object.entries(NAMESPACES).flatMap(([namespace, labels]) => [
      namespaceObject(namespace, labels),
      ...times(CLAIMS_EACH, (index) =>
        boundVolume(dice, namespace, `claim-${index}`, names),
      ).flat(),
    ]),
  ];
  const residents = times(nodeCount * 3, (index) => ({
    pod: podObject(
      `resident-${index}`,
      {
        nodeName: dice.pick(names),
        affinity: dice.maybe(0.06, () => ({
          podAntiAffinity: {
            [REQUIRED]: [
              randomPodTerm(dice, newest, ['rack', ...Array(3).fill('kubernetes.io/hostname')]),
            ],
          },
        })),
      },
      randomMetadata(dice),
    ),
    fate: dice.pick([
      ...Array(6).fill('running'),
      'terminating',
      'terminating',
      'Succeeded',
      'Failed',
    ]),
  }));
  const podTerms = () =>
    dice.maybe(0.35, () => ({ [REQUIRED]: dice.list(1, 2, () => randomPodTerm(dice, newest)) }));
  const pods = times(podCount, (index) =>
    podObject(
      `pod-${index}`,
      {
        tolerations: dice.list(0, 2, () => randomToleration(dice)),
        affinity: {
          nodeAffinity: dice.maybe(0.3, () => ({
            [REQUIRED]: {
              nodeSelectorTerms: dice.list(1, 2, () => randomTerm(dice, names, NODE_LABELS)),
            },
          })),
          podAffinity: podTerms(),
          podAntiAffinity: podTerms(),
        },
        topologySpreadConstraints: dice
          .subset(TOPOLOGY_KEYS, 0.25)
          .map((key) => randomSpread(dice, key)),
        volumes: dice
          .subset(
            times(CLAIMS_EACH, (i) => `claim-${i}`),
            0.03,
          )
          .map((claimName) => ({ name: claimName, persistentVolumeClaim: { claimName } })),
      },
      randomMetadata(dice),
    ),
  );
  // nodeAffinityPolicy matters only to a pod that selects some of the domains over which it
  // spreads.
  pods.forEach(({ spec }, index) => {
    const key = spec.topologySpreadConstraints.find(
      (constraint) => constraint.nodeAffinityPolicy === 'Ignore',
    )?.topologyKey;
    if (key in NODE_LABELS && index % 2 === 0) {
      spec.nodeSelector = { [key]: NODE_LABELS[key][(index / 2) % 4] };
    }
  });
  return { objects, residents, pods };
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
    expect(tally.scarce([...REASONS, ...Object.keys(features)], 30)).toEqual([]);
  },
);
