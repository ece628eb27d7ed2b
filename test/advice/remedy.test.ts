import { remedy } from '../../src/advice/remedy';
import { eligibility } from '../../src/scheduling/eligibility';
import { poolsFile, taint, viewOf } from '../operations/support';
import { prepared } from '../support/engine';
import { asking, requiring, workloadObject } from '../support/objects';

function remedyFor(spec, declared = {}) {
  const file = poolsFile([{ name: 'data', allocatable: { cpu: '4' }, ...declared }]);
  const [pool] = viewOf([file]).pools;
  const [host] = pool.hosts;
  const admitted = prepared(workloadObject('Deployment', 'db', spec));
  return remedy(admitted, { pool, host, reasons: eligibility(admitted, host).reasons });
}

test.each([
  [asking({ cpu: 6 }), 'ask for 4 cpu or less, or raise allocatable.cpu on shop/data'],
  [
    asking({ 'nvidia.com/gpu': 1 }),
    'run it on a pool that has nvidia.com/gpu, or declare allocatable.gpus on shop/data',
  ],
  [{ nodeSelector: { disk: 'nvme' } }, 'stop requiring disk=nvme, or add that label to shop/data'],
  [requiring([]), 'remove the empty term, or give it a requirement'],
  [
    {
      topologySpreadConstraints: [
        { topologyKey: 'rack', maxSkew: 1, whenUnsatisfiable: 'DoNotSchedule' },
      ],
    },
    'label the nodes of data with rack, or spread over another key',
  ],
])('each way past a reason is worded for the source: %#', (spec, text) => {
  expect(remedyFor(spec)).toBe(text);
});

test('a typo gets only its correction', () => {
  expect(remedyFor({ nodeSelector: { team: 'serach' } }, { labels: { team: 'search' } })).toBe(
    'it selects team=serach: did you mean team=search?',
  );
});

test('all the tolerations come first, in one clause', () => {
  expect(remedyFor(asking({ cpu: 6 }), { taints: [taint('a'), taint('b')] })).toMatch(
    /^call place\(\) on shop\/data, or add the tolerations .*"a".*"b".*; and ask for 4 cpu/,
  );
});
