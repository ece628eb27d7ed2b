import { compareWithScheduler, World } from './oracle';
import { tallyPairs } from './tally';
import { Dice, times } from '../../support/dice';
import { nodeObject, podObject } from '../../support/objects';
import { sampleSize } from '../../support/sample';
import {
  boundClaim,
  claimObject,
  claimSpec,
  csiNodeObject,
  DRIVER,
  storageClassObject,
} from '../../support/storage';

const EBS = 'ebs.csi.aws.com';

const SOURCES = [
  (id) => ({ csi: { driver: DRIVER, volumeHandle: `disk-${id}` } }),
  (id) => ({ csi: { driver: EBS, volumeHandle: `vol-${id}` } }),
  (id) => ({ awsElasticBlockStore: { volumeID: `aws://eu-west-1a/vol-${id}` } }),
  () => ({ nfs: { server: 'nfs.example.com', path: '/' } }),
];

function randomWorld(dice, nodeCount, podCount): World {
  const names = times(nodeCount, (index) => `node-${index}`);
  const limits = [null, 0, 1, 2, 2, 3, 4];
  const bound = times(24, (index) => `bound-${index}`);
  const unbound = times(6, (index) => `unbound-${index}`);
  const objects = [
    ...names.map((name) => nodeObject(name)),
    ...dice
      .subset(names, 0.9)
      .map((name) => csiNodeObject(name, dice.record({ [DRIVER]: limits, [EBS]: limits }, 0.9))),
    storageClassObject('csi', DRIVER),
    storageClassObject('in-tree', 'kubernetes.io/aws-ebs'),
    // There are fewer disks than volumes, so some volumes are the same disk.
    ...bound.flatMap((name) =>
      boundClaim(name, { source: dice.pick(SOURCES)(dice.between(0, 5)) }),
    ),
    ...unbound.map((name) =>
      claimObject(name, { storageClassName: dice.pick(['csi', 'in-tree']) }),
    ),
  ];
  const claimOf = (claims) => ({ persistentVolumeClaim: { claimName: dice.pick(claims) } });
  const inline = (id) => ({ awsElasticBlockStore: { volumeID: `vol-${id}` } });
  const named = (sources) => sources.map((source, index) => ({ name: `v${index}`, ...source }));

  const residents = times(nodeCount * 2, (index) => {
    const sources = dice.list(0, 2, () => claimOf(dice.pick([bound, bound, unbound])));
    if (dice.chance(0.2)) sources.push(inline(`resident-${index}`));
    if (dice.chance(0.2)) {
      const spec = claimSpec({ storageClassName: 'csi' });
      sources.push({ ephemeral: { volumeClaimTemplate: { spec } } });
    }
    return {
      pod: podObject(`resident-${index}`, { nodeName: dice.pick(names), volumes: named(sources) }),
      fate: dice.pick(['running', 'running', 'running', 'terminating', 'Succeeded']),
    };
  });
  const pods = times(podCount, (index) => {
    const sources = dice.list(1, 3, () => claimOf(bound));
    if (dice.chance(0.25)) sources.push(inline(dice.between(0, 5)));
    return podObject(`pod-${index}`, { volumes: named(sources) });
  });
  return { objects, residents, pods };
}

test('the engine agrees with the scheduler on attach limits', async () => {
  const [nodes, pods] = [sampleSize(50, 200), sampleSize(100, 500)];
  const result = await compareWithScheduler('1.34', randomWorld(new Dice(14), nodes, pods));
  expect(result.disagreements).toEqual({});

  const tally = tallyPairs(result, {
    'inline disks': ({ spec }) => {
      spec.volumes = spec.volumes.filter((volume) => volume.persistentVolumeClaim);
    },
  });
  tally.print('attach limits');
  expect(tally.get('pairs')).toBe(nodes * pods);
  expect(tally.scarce(['yes', 'volume-limit'], (nodes * pods) / 5)).toEqual([]);
  expect(tally.scarce(['inline disks'], (nodes * pods) / 100)).toEqual([]);
});
