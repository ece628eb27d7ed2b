import * as fc from 'fast-check';
import { dump } from 'js-yaml';
import {
  configOf,
  DEDICATED,
  EVICTING,
  POOLS,
  problems,
  render,
  tablePool,
  VALUELESS,
} from './support/pools';
import { TARGETS } from './support/targets';
import { Architecture, OperatingSystem, Provisioner } from '../../src/provisioners';

const REFUSED = {
  eksAutoMode: ['win'],
  azureServiceOperator: ['valueless', 'startup'],
  terraformAks: ['valueless', 'startup'],
};

function show({ objects = [], files = {}, unsupported = [] }) {
  return [
    ...objects.map((object) => dump(object, { lineWidth: -1, flowLevel: 5 })),
    ...Object.entries<string>(files).map(([name, text]) => showFile(name, text)),
    ...unsupported.map((sentence) => `# unsupported: ${sentence}\n`),
  ].join('');
}

function showFile(name, text) {
  if (!name.endsWith('.sh')) return `# ${name}\n${text}`;
  // The rest of a script is the same for every pool, and is run in the cluster suite.
  const [, variables] = text.split('\n\n');
  return `# ${name}\n${variables}\n`;
}

// awsCdk writes to a stack, and has its own tests on the real aws-cdk-lib.
test('the table has every provisioner but awsCdk', () => {
  const factories = Object.getOwnPropertyNames(Provisioner).filter(
    (name) => typeof Provisioner[name] === 'function' && name !== 'awsCdk',
  );
  expect(Object.keys(TARGETS).sort()).toEqual([...factories, 'kubeadmV1beta3'].sort());
});

describe.each(Object.keys(TARGETS))('%s', (name) => {
  const target = TARGETS[name];

  test.each(Object.keys(POOLS))('writes or refuses the %s pool', (poolName) => {
    const provisioner = target.make();
    const pool = tablePool(name, poolName);
    const found = provisioner.validate(pool);
    expect(found.length).toBe(REFUSED[name]?.includes(poolName) ? 1 : 0);
    expect(found.length > 0 ? found : show(provisioner.render(pool))).toMatchSnapshot();
  });

  test('spells each effect, and a taint without a value, as the target does', () => {
    const taken = (_, index) => !(target.needsTaintValue && index === 1);
    const config = configOf(name, { taints: [DEDICATED, VALUELESS, EVICTING].filter(taken) });
    expect(target.taints(config)).toStrictEqual(target.spelling.filter(taken));
  });

  test('keeps any labels as the strings that they are', () => {
    const word = fc.oneof(
      fc.constantFrom('true', 'on', 'no', 'y', '010', '1e3', '0x1f', 'null', '1_000', '2001-01-01'),
      fc.stringMatching(/^[a-z0-9]{1,8}$/),
    );
    const labelMaps = fc.dictionary(word, word, { minKeys: 1, maxKeys: 5, noNullPrototype: true });
    fc.assert(
      fc.property(labelMaps, (labels) => {
        expect(target.labels(configOf(name, { labels }))).toEqual(labels);
      }),
      { seed: 4, numRuns: 25 },
    );
  });

  test('gives the same output twice, and leaves the pool as it was', () => {
    const provisioner = target.make();
    const pool = tablePool(name, 'several');
    const first = JSON.stringify(provisioner.render(pool));
    expect(JSON.stringify(provisioner.render(pool))).toBe(first);
    expect(pool).toEqual(tablePool(name, 'several'));
  });

  const { gpu, gpuType, zones } = target.machines;
  const gpuPool = { instanceTypes: [gpu], gpus: 1, gpuType };
  test.each([
    ['minNodes', {}, { minNodes: 2 }],
    ['maxNodes', {}, { maxNodes: 9 }],
    ['instanceTypes', gpuPool, { instanceTypes: [target.machines.small] }],
    ['zones', {}, { zones: zones.slice(0, 1) }],
    ['spot', {}, { spot: true }],
    ['gpuType', gpuPool, { gpuType: 't4' }],
    ['startupTaints', {}, { startupTaints: [EVICTING] }],
    ['overrides', {}, { overrides: { machineDeployment: { extra: 1 } } }],
  ])('never drops %s in silence', (_, before, change) => {
    const after = { ...before, ...change };
    const outcome = problems(name, after).length > 0 ? 'refused' : render(name, after);
    expect(outcome).not.toEqual(render(name, before));
  });

  test('makes no sentence of what only describes a node', () => {
    const described = { allocatable: { cpu: '2', memory: '8Gi', 'example.com/dongle': '1' } };
    expect(render(name, described).unsupported).toEqual(render(name).unsupported);
  });

  test('answers any pool with problems or with output, and never throws', () => {
    const some = (items) => fc.subarray(items);
    const pools = fc.record(
      {
        platformName: fc.constantFrom('gpu', 'GPU', 'a-b', 'a.b', 'a_b', '1', 'x'.repeat(63)),
        instanceTypes: some([gpu, target.machines.arm, 'constructor']),
        zones: some([...zones, 'constructor']),
        gpus: fc.nat(2),
        gpuResource: fc.constantFrom('nvidia.com/gpu', 'amd.com/gpu', 'nvidia.com/mig-1g.5gb'),
        minNodes: fc.constantFrom(undefined, 0),
        maxNodes: fc.constantFrom(undefined, 0, 5000),
        architecture: fc.constantFrom(...Object.values(Architecture)),
        os: fc.constantFrom(...Object.values(OperatingSystem)),
      },
      { requiredKeys: [] },
    );
    fc.assert(
      fc.property(pools, (fields) => {
        const found = problems(name, fields);
        const text = found.length > 0 ? found.join() : JSON.stringify(render(name, fields));
        expect(text).not.toMatch(/undefined|NaN|\[object|[:,[]null/);
      }),
      { seed: 4, numRuns: 100 },
    );
  });
});
