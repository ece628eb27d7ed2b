import { createAll } from './oracle';
import { Tally } from './tally';
import { Dice, times } from '../../support/dice';
import { inventoryOf, prepared } from '../../support/engine';
import { podObject } from '../../support/objects';
import {
  limitRangeObject,
  namespaceObject,
  randomContainers,
  randomLabels,
  randomRuntimeClass,
  randomToleration,
} from '../../support/random-objects';
import { ControlPlane } from '../support/control-plane';
import { inParallel } from '../support/wait';

const RANGES = [
  [{ type: 'Container', defaultRequest: { cpu: '200m' }, default: { cpu: '2', memory: '2Gi' } }],
  [{ type: 'Container', max: { cpu: '2', memory: '2Gi' } }],
  [{ type: 'Container', min: { cpu: '250m', memory: '128Mi' } }],
  [{ type: 'Container', default: { 'example.com/gpu': '1', 'ephemeral-storage': '10Gi' } }],
  [
    {
      type: 'Container',
      default: { cpu: '2' },
      defaultRequest: { cpu: '1' },
      maxLimitRequestRatio: { cpu: '2' },
    },
  ],
  [
    { type: 'Pod', max: { cpu: '4' } },
    { type: 'Container', default: { cpu: '1' } },
  ],
  [{ type: 'Pod', min: { memory: '1Gi' } }],
  [
    { type: 'Pod', maxLimitRequestRatio: { memory: '1.5' } },
    { type: 'Container', default: { memory: '2Gi' } },
  ],
  [{ type: 'PersistentVolumeClaim', max: { storage: '1Gi' } }],
];
const KEYS = [
  'dedicated',
  'example.com/gpu',
  'node.kubernetes.io/not-ready',
  'node.kubernetes.io/unreachable',
];
const REFUSALS = {
  'unknown class': /RuntimeClass "\S+" not found/,
  'class conflict': /conflict/,
  overhead: /Overhead/,
  minimum: /minimum/,
  maximum: /maximum/,
  ratio: /ratio/,
};

/** The parts of a pod that admission changes, in a form that can be compared. */
function admittedParts({ tolerations, nodeSelector, containers, podResources, overhead }: any) {
  const amounts = (resources) => [...(resources ?? [])].map(String).sort();
  const both = (owner) => ({
    requests: amounts(new Map([...(owner?.limits ?? []), ...(owner?.requests ?? [])])),
    limits: amounts(owner?.limits),
  });
  return {
    tolerations: tolerations.map((t) =>
      [t.key, t.operator, t.value, t.effect, t.tolerationSeconds].join(),
    ),
    nodeSelector: nodeSelector.map(({ key, values }) => `${key}=${values}`).sort(),
    containers: containers.map(both),
    pod: { requests: amounts(podResources?.requests), limits: amounts(podResources?.limits) },
    overhead: amounts(overhead),
  };
}

test.each([
  { version: '1.34', count: 2500 },
  { version: '1.29', count: 800 },
] as const)(
  'admission changes and refuses $count pods as the $version API server does',
  async ({ version, count }) => {
    const dice = new Dice(count);
    const classes = times(12, (index) => randomRuntimeClass(dice, `class-${index}`));
    const objects = [
      ...classes,
      ...RANGES.flatMap((limits, index) => [
        namespaceObject(`range-${index}`),
        limitRangeObject(`range-${index}`, ...limits),
      ]),
    ];
    const inventory = inventoryOf(objects);
    inventory.completeKinds.add('RuntimeClass');
    const pods = times(count, (index) => {
      const runtimeClass = dice.maybe(0.5, () => dice.pick(classes));
      return podObject(
        `pod-${index}`,
        {
          ...randomContainers(dice, { portOdds: 0, podLevelOdds: version === '1.34' ? 0.4 : 0 }),
          tolerations: dice.list(0, 5, () => randomToleration(dice, undefined, KEYS)),
          nodeSelector: randomLabels(dice, 0.3),
          runtimeClassName: dice.chance(0.02) ? 'missing' : runtimeClass?.metadata.name,
          overhead: dice.maybe(0.06, () =>
            dice.pick([runtimeClass?.overhead?.podFixed, { cpu: '250m' }]),
          ),
        },
        { namespace: dice.chance(0.4) ? 'default' : `range-${dice.between(0, RANGES.length - 1)}` },
      );
    });

    const apiServerFlags = ['--enable-admission-plugins=ExtendedResourceToleration'];
    const plane = await ControlPlane.start({
      version,
      scheduler: false,
      controllers: false,
      apiServerFlags,
    });
    const answers = await createAll(plane.api, objects)
      .then(() => inParallel(pods, (pod) => plane.api.dryRun(pod)))
      .finally(() => plane.stop());

    const tally = new Tally();
    const wrong = pods.flatMap((pod, index) => {
      const { refused } = answers[index];
      const candidate = prepared(pod, inventory, true);
      const ours = candidate.refusals.length > 0 ? 'refused' : admittedParts(candidate.pod);
      const real = refused
        ? 'refused'
        : admittedParts([...inventoryOf([answers[index]]).pods.values()][0].pod);
      tally.add(
        refused
          ? (Object.keys(REFUSALS).find((name) => REFUSALS[name].test(refused)) ?? 'invalid')
          : 'admitted',
      );
      if (!refused && pod.spec.tolerations.length > answers[index].spec.tolerations.length) {
        tally.add('lost a toleration');
      }
      if (
        !refused &&
        admittedParts(prepared(pod, inventory).pod).tolerations.join() !==
          admittedParts(candidate.pod).tolerations.join()
      ) {
        tally.add('device toleration');
      }
      return JSON.stringify(ours) === JSON.stringify(real)
        ? []
        : [JSON.stringify({ ours, real, refused, refusals: candidate.refusals, pod })];
    });
    expect({ count: wrong.length, first: wrong.slice(0, 5) }).toEqual({ count: 0, first: [] });
    tally.print(`admission on ${version}`);
    expect(tally.get('admitted')).toBeGreaterThan(count / 2);
    expect(
      tally.scarce(
        [...Object.keys(REFUSALS), 'invalid', 'lost a toleration', 'device toleration'],
        count / 400,
      ),
    ).toEqual([]);
  },
);
