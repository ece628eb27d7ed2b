import { compareWithScheduler, World } from './oracle';
import { tallyPairs } from './tally';
import { Dice, times } from '../../support/dice';
import { inventoryOf, prepared } from '../../support/engine';
import { podObject } from '../../support/objects';
import {
  limitRangeObject,
  namespaceObject,
  randomContainers,
  randomNode,
  randomRuntimeClass,
  randomSelection,
} from '../../support/random-objects';
import { sampleSize } from '../../support/sample';

const REASONS = [
  'cordon',
  'NoSchedule',
  'NoExecute',
  'In',
  'NotIn',
  'Exists',
  'DoesNotExist',
  'Gt',
  'Lt',
  'matchFields In',
  'empty term',
  'unreadable term',
  'host-port',
  'pods',
  'cpu',
  'memory',
  'ephemeral-storage',
  'example.com/gpu',
  'hugepages-2Mi',
];

const dropInit =
  (sidecars) =>
  ({ spec }) => {
    spec.initContainers &&= spec.initContainers.filter(
      ({ restartPolicy }) => (restartPolicy === 'Always') !== sidecars,
    );
  };
const FEATURES = {
  nodeSelector: ({ spec }) => {
    spec.nodeSelector = {};
  },
  'init containers': dropInit(false),
  sidecars: dropInit(true),
  RuntimeClass: ({ spec }) => delete spec.runtimeClassName,
  overhead: ({ spec }) => spec.runtimeClassName === 'overhead-only' && delete spec.runtimeClassName,
  LimitRange: ({ metadata }) => {
    metadata.namespace = 'default';
  },
};

/**
 * @param newest whether to use what 1.29 lacks: pod-level resources, sidecars' host ports, and
 * names of nodes that do not exist
 */
function randomWorld(dice, nodeCount, podCount, newest): World {
  const names = times(nodeCount, (index) => `node-${index}`);
  const classes = times(6, (index) => randomRuntimeClass(dice, `class-${index}`));
  classes.push({
    ...randomRuntimeClass(dice, 'overhead-only'),
    overhead: { podFixed: { cpu: '250m', memory: '120Mi' } },
    scheduling: undefined,
  });
  const objects = [
    ...names.map((name) => randomNode(dice, name)),
    ...classes,
    namespaceObject('requests'),
    limitRangeObject('requests', {
      type: 'Container',
      defaultRequest: { cpu: '750m', memory: '1Gi' },
    }),
    namespaceObject('limits'),
    limitRangeObject('limits', {
      type: 'Container',
      default: { memory: '4Gi' },
      max: { cpu: '4' },
      defaultRequest: { cpu: '1' },
    }),
  ];
  const inventory = inventoryOf(objects);
  const isValid = (pod) => prepared(pod, inventory).refusals.length === 0;

  const residents = times(Math.round(nodeCount * 0.6), (index) => ({
    pod: podObject(`resident-${index}`, {
      ...randomContainers(dice, { portOdds: 0.7, sidecarPorts: newest }),
      nodeName: dice.pick(names),
    }),
    fate: dice.pick(['running', 'running', 'running', 'terminating', 'Succeeded', 'Failed']),
  })).filter(({ pod }) => isValid(pod));

  const named = [...names.slice(0, 8), ...(newest ? ['no-such-node'] : [])];
  const pods = [];
  for (let valid = 0; valid < podCount; valid += Number(isValid(pods.at(-1)))) {
    pods.push(
      podObject(
        `pod-${pods.length}`,
        {
          ...randomSelection(dice, named),
          ...randomContainers(dice, { sidecarPorts: newest, podLevelOdds: newest ? 0.35 : 0 }),
          runtimeClassName: dice.maybe(0.25, () =>
            dice.chance(0.4) ? 'overhead-only' : dice.pick(classes).metadata.name,
          ),
        },
        { namespace: dice.pick(['default', 'default', 'default', 'requests', 'limits']) },
      ),
    );
  }
  return { objects, residents, pods };
}

test.each([
  {
    version: '1.34',
    nodes: sampleSize(200, 1000),
    pods: sampleSize(600, 1000),
    features: { ...FEATURES, 'pod-level resources': ({ spec }) => delete spec.resources },
  },
  { version: '1.29', nodes: 200, pods: 500, features: FEATURES },
])(
  'the engine agrees with the $version scheduler on $pods pods and $nodes nodes',
  async ({ version, nodes, pods, features }) => {
    const result = await compareWithScheduler(
      version,
      randomWorld(new Dice(nodes), nodes, pods, version === '1.34'),
    );
    expect(result.disagreements).toEqual({});

    const tally = tallyPairs(result, features);
    tally.print(`filters on ${version}`);
    expect(tally.get('pairs')).toBe(nodes * pods);
    expect(tally.get('yes')).toBeGreaterThan((nodes * pods) / 20);
    expect(tally.scarce([...REASONS, ...Object.keys(features)], (nodes * pods) / 2000)).toEqual([]);
    // Each such requirement turns away one node only.
    expect(tally.get('matchFields NotIn')).toBeGreaterThan(0);
  },
);
