import { remedy } from '../../src/advice/remedy';
import { admitWorkload, eligibility } from '../../src/scheduling/eligibility';
import { poolsFile, taint, viewOf } from '../operations/support';
import { asking, requiring, workloadObject } from '../support/objects';

function remedyFor(spec, declared = {}, others = []) {
  const file = poolsFile([{ name: 'data', allocatable: { cpu: '4' }, ...declared }]);
  const { pools, inventory } = viewOf([file, ...others, workloadObject('Deployment', 'db', spec)]);
  const [pool] = pools;
  const [host] = pool.hosts;
  const admission = { inventory, extendedResourceToleration: false };
  const admitted = admitWorkload(inventory.workloads[0], admission);
  return remedy(admitted, { pool, host, reasons: eligibility(admitted, host).reasons }, admission);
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
    /^add the tolerations .*"a".*"b".*; and ask for 4 cpu/,
  );
});

test('a request that a LimitRange would refuse is not advised', () => {
  const range = {
    apiVersion: 'v1',
    kind: 'LimitRange',
    metadata: { name: 'least' },
    spec: { limits: [{ type: 'Container', min: { cpu: 5 } }] },
  };
  expect(remedyFor(asking({ cpu: 6 }), {}, [range])).toBe('raise allocatable.cpu on shop/data');
});

test('a selector that a RuntimeClass adds is not for the pod to drop', () => {
  const sandbox = {
    apiVersion: 'node.k8s.io/v1',
    kind: 'RuntimeClass',
    metadata: { name: 'gvisor' },
    handler: 'runsc',
    scheduling: { nodeSelector: { sandbox: 'yes' } },
  };
  expect(remedyFor({ runtimeClassName: 'gvisor' }, {}, [sandbox])).toBe(
    'use another RuntimeClass than gvisor, which requires sandbox=yes, or add that label to shop/data',
  );
});
