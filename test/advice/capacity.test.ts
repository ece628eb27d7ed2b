import { checkView } from '../../src/cli/check-view';
import { AWS_KARPENTER } from '../../src/provisioners/platforms/karpenter-flavours';
import { Dice, times } from '../support/dice';
import { karpenterPool, viewOf } from '../support/input';
import { asking, workloadObject } from '../support/objects';

function findingsUnder(limits, workloads) {
  const nodeClassRef = { ...AWS_KARPENTER.nodeClass, name: 'default' };
  const family = { key: 'karpenter.k8s.aws/instance-family', operator: 'In', values: ['m5'] };
  const pool = karpenterPool('p', { nodeClassRef, requirements: [family] });
  const limited = { ...pool, spec: { ...pool.spec, limits } };
  return checkView(viewOf({ 'in.json': [limited, ...workloads] })).findings;
}

const replicaSet = (name, replicas, amounts) =>
  workloadObject('ReplicaSet', name, asking(amounts), { replicas });
const advised = ([{ fix }], resource) =>
  Number(new RegExp(`limits\\.${resource} (?:on \\S+ )?to (\\d+)`).exec(fix)[1]);

test('an advised limit counts on small machines too, where a large one would be half empty', () => {
  // An m5.16xlarge holds all the pods, and so do an m5.12xlarge and an m5.large.
  const web = [replicaSet('web', 48, { cpu: 1 })];
  expect(advised(findingsUnder({ cpu: 4 }, web) as any, 'cpu')).toBe(50);
});

test.each(times(12, (seed) => seed))(
  'the advised limits pass the check, and one less of either does not (seed %i)',
  (seed) => {
    const dice = new Dice(seed);
    const workloads = [
      replicaSet('web', dice.pick([9, 17, 33, 70]), {
        cpu: dice.pick(['700m', '1', '3']),
        memory: dice.pick(['1Gi', '3Gi', '10Gi']),
      }),
    ];
    const first: any = findingsUnder({ cpu: 4, memory: '16Gi' }, workloads);
    const [cpu, memory] = [advised(first, 'cpu'), advised(first, 'memory')];
    const under = (cores, gibibytes) =>
      findingsUnder({ cpu: cores, memory: `${gibibytes}Gi` }, workloads);
    expect(under(cpu, memory)).toEqual([]);
    expect(under(cpu - 1, memory)).not.toEqual([]);
    expect(under(cpu, memory - 1)).not.toEqual([]);
  },
);
