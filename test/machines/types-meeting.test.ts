import fc from 'fast-check';
import {
  cloudOf,
  MachineCatalog,
  machineLabels,
  typeLabelKeys,
  typesMeeting,
} from '../../src/machines';
import { whyNotOffered } from '../../src/machines/platform';
import { canAllHold } from '../../src/machines/requirements';
import { groupBy } from '../../src/model/collections';
import { satisfies, satisfiesAll } from '../../src/model/selector';

const catalog = MachineCatalog.BUILT_IN;
const TYPE = 'node.kubernetes.io/instance-type';
const ARCH = 'kubernetes.io/arch';
const OS = 'kubernetes.io/os';
const aws = (name) => `karpenter.k8s.aws/instance-${name}`;
const azure = (name) => `karpenter.azure.com/sku-${name}`;
const is = (key, ...values) => ({ key, operator: 'In' as const, values });
const not = (key, ...values) => ({ key, operator: 'NotIn' as const, values });
const above = (key, bound) => ({ key, operator: 'Gt' as const, values: [`${bound}`] });
const exists = (key) => ({ key, operator: 'Exists' as const });
const namesOf = (types) => [...types].map(({ name }) => name);

test.each([
  [
    'eks-karpenter',
    [is(aws('family'), 'g5', 'g6'), is(aws('gpu-count'), '8')],
    ['g5.48xlarge', 'g6.48xlarge'],
  ],
  [
    'eks-karpenter',
    [is('beta.kubernetes.io/instance-type', 'm5.large'), is('team', 'a')],
    ['m5.large'],
  ],
  ['eks-karpenter', [is(TYPE, 'm5.large', 'm6g.large'), is(OS, 'windows')], ['m5.large']],
  [
    'eks-auto-mode',
    [is('eks.amazonaws.com/instance-family', 't3'), is('eks.amazonaws.com/instance-cpu', '2')],
    ['t3.large', 't3.medium'],
  ],
  ['aks', [is(TYPE, 'standard_d2s_v4')], ['Standard_D2s_v4']],
  ['gke', [is(TYPE, 'n2-custom-4-8192')], ['n2-custom-4-8192']],
  ['self-managed', [is(TYPE, 'ecs.g7.large')], ['ecs.g7.large']],
] as const)('on %s, %j allow %j', (platform, requirements, names) => {
  const { types, problems } = typesMeeting(requirements, platform);
  expect(namesOf(types)).toEqual(names);
  expect(problems).toEqual([]);
});

test.each([
  [
    'eks-karpenter',
    [is('team', 'a'), not('team', 'a')],
    'contradiction',
    true,
    /team=a and team!=a/,
  ],
  [
    'eks-karpenter',
    [is(ARCH, 'arm64'), is('beta.kubernetes.io/arch', 'amd64')],
    'contradiction',
    true,
    /arch/,
  ],
  ['eks-karpenter', [is(ARCH, 'arm')], 'no-such-value', true, /write "arm64"/],
  ['eks-karpenter', [is(ARCH, 'x86_64')], 'no-such-value', true, /write "amd64"/],
  ['eks-karpenter', [is(ARCH, 'arm', 'amd64')], 'no-such-value', false, /write "arm64"/],
  [
    'eks-karpenter',
    [is('karpenter.sh/capacity-type', 'ondemand')],
    'no-such-value',
    true,
    /"on-demand"/,
  ],
  ['eks-karpenter', [is(aws('gpu-name'), 'A100')], 'no-such-value', true, /write "a100"/],
  ['aks-karpenter', [is(azure('gpu-name'), 'a100')], 'no-such-value', true, /write "A100"/],
  [
    'eks-karpenter',
    [is(aws('gpu-count'), '1'), is(aws('gpu-name'), 'a100')],
    'no-such-machine',
    true,
    /=a100 have 8$/,
  ],
  [
    'eks-karpenter',
    [is(aws('family'), 'm6i'), is(ARCH, 'arm64')],
    'no-such-machine',
    true,
    /have amd64$/,
  ],
  [
    'eks-karpenter',
    [is(aws('category'), 'c', 'm'), above(aws('generation'), 5), exists(aws('gpu-name'))],
    'no-such-machine',
    true,
    /no such label/,
  ],
  [
    'eks-karpenter',
    [is(aws('category'), 't'), above(aws('generation'), 5)],
    'no-such-machine',
    false,
    /no known/,
  ],
  [
    'aks-karpenter',
    [is(azure('gpu-name'), 'T4'), is(azure('gpu-count'), '2')],
    'no-such-machine',
    false,
    /1 or 4$/,
  ],
  ['eks-karpenter', [is(TYPE, 'm6i.xlarg')], 'unknown-name', false, /did you mean "m6i.xlarge"/],
  ['eks-karpenter', [is(aws('family'), 'm99')], 'unknown-name', false, /family=m99/],
  ['eks-karpenter', [is(aws('gpu-name'), 'z900')], 'unknown-name', false, /z900/],
  ['eks-auto-mode', [is(TYPE, 't3.small')], 'not-offered', true, /above small/],
  ['aks-karpenter', [is(azure('name'), 'Standard_E8-2s_v5')], 'not-offered', true, /constrained/],
  ['eks-karpenter', [is(OS, 'windows'), is(ARCH, 'arm64')], 'no-windows', true, /only arm64/],
  ['eks-auto-mode', [is(OS, 'windows')], 'no-windows', true, /Auto Mode/],
  ['aks-karpenter', [is(OS, 'windows')], 'no-windows', false, /only Linux/],
  [
    'eks-karpenter',
    [{ ...exists(aws('family')), minValues: 2 }, is(aws('gpu-name'), 'a10g')],
    'too-few-values',
    true,
    /leave 1 value \(g5\)/,
  ],
  [
    'eks-karpenter',
    [{ ...is('topology.kubernetes.io/zone', 'a'), minValues: 2 }],
    'too-few-values',
    true,
    /is 2/,
  ],
  [
    'eks-karpenter',
    [is('eks.amazonaws.com/instance-family', 'm5')],
    'wrong-key',
    false,
    /use karpenter.k8s.aws\/instance-family/,
  ],
  ['aks-karpenter', [is(aws('hypervisor'), 'nitro')], 'wrong-key', false, /remove/],
] as const)(
  'on %s, %j have the problem %s (definite: %s)',
  (platform, requirements, kind, definite, words) => {
    const { problems } = typesMeeting(requirements, platform);
    expect(problems).toMatchObject([{ kind, definite }]);
    expect(`${problems[0].message}: ${problems[0].fix}`).toMatch(words);
  },
);

test('a type that we do not know may meet minValues, or what the known ones do not', () => {
  const listed = is(TYPE, 'm5.large', 'm99.large');
  for (const requirements of [[{ ...listed, minValues: 2 }], [listed, is(ARCH, 'arm64')]]) {
    const { problems } = typesMeeting(requirements, 'eks-karpenter');
    expect(problems[0]).toMatchObject({ kind: 'unknown-name', value: 'm99.large' });
    expect(problems.filter(({ definite }) => definite)).toEqual([]);
  }
});

test("a user's own type counts", () => {
  const own = new MachineCatalog([
    { ...catalog.find('m5.large'), name: 'm99.large', family: 'm99' },
  ]);
  const { types } = typesMeeting([above(aws('generation'), 50)], 'eks-karpenter', own);
  expect(namesOf(types)).toEqual(['m99.large']);
});

test('an equal question gets the same answer, for the engine to key its own work on', () => {
  const ask = () => typesMeeting([is(ARCH, 'arm64')], 'eks-karpenter');
  expect(ask()).toBe(ask());
});

function anyRequirement(key, value) {
  const values = fc.array(value, { minLength: 1, maxLength: 4 });
  const bound = value.map((text) => [/^\d+$/.test(text) ? text : '3']);
  return fc.oneof(
    fc.record({ key, operator: fc.constantFrom('In', 'NotIn'), values }),
    fc.record({ key, operator: fc.constantFrom('Gt', 'Lt'), values: bound }),
    fc.record({ key, operator: fc.constantFrom('Exists', 'DoesNotExist') }),
  );
}

test.each(['eks-karpenter', 'eks-auto-mode', 'aks-karpenter', 'gke'] as const)(
  'on %s, the types are those that plain enumeration finds',
  (platform) => {
    const machines = catalog
      .all(cloudOf(platform))
      .filter((type) => !whyNotOffered(type, platform))
      .map((type) => ({ name: type.name, ...machineLabels(type, platform) }));
    const requirementOn = (key) => {
      const seen = new Set(machines.flatMap(({ labels }) => labels.get(key) ?? []));
      return anyRequirement(fc.constant(key), fc.constantFrom(...seen, 'other'));
    };
    const anyRequirements = fc.array(fc.oneof(...typeLabelKeys(platform).map(requirementOn)), {
      maxLength: 4,
    });
    const outcomes = new Set();
    fc.assert(
      fc.property(anyRequirements, (requirements: any[]) => {
        const byKey = [...groupBy(requirements, ({ key }) => key)];
        const isSound = byKey.every(([, onKey]) => canAllHold(onKey));
        const meets = ({ labels, unknownKeys }) =>
          requirements.every((r) => unknownKeys.has(r.key) || satisfies(r, labels.get(r.key)));
        const possible = isSound ? machines.filter(meets) : [];
        const doubtful = possible.filter((m) =>
          requirements.some(({ key }) => m.unknownKeys.has(key)),
        );
        const { types, uncertain, problems } = typesMeeting(requirements, platform);

        expect(namesOf(types).join()).toBe(namesOf(possible).join());
        expect(namesOf(uncertain).sort().join()).toBe(namesOf(doubtful).sort().join());
        expect(types.length > 0 || problems.length > 0).toBe(true);
        expect(types.length > 0 && problems.some(({ definite }) => definite)).toBe(false);
        outcomes.add(types.length > 0);
      }),
      { seed: 1, numRuns: 400 },
    );
    expect(outcomes.size).toBe(2);
  },
);

test('requirements on a key contradict each other exactly when no value meets them', () => {
  const value = fc.constantFrom('a', '0', '1', '2', '3', '4');
  const numbers = Array.from({ length: 12 }, (_, i) => `${i - 3}`);
  const universe = [undefined, 'a', 'b', ...numbers];
  fc.assert(
    fc.property(
      fc.array(anyRequirement(fc.constant('k'), value), { maxLength: 4 }),
      (onKey: any) => {
        expect(canAllHold(onKey)).toBe(universe.some((each) => satisfiesAll(onKey, each)));
      },
    ),
    { seed: 1, numRuns: 2000 },
  );
});
