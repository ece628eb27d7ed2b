import { inspect } from 'node:util';
import fc from 'fast-check';
import { boundClaim, mounting } from './storage';
import { parseLabelSelector } from '../../src/model/label-selector-syntax';
import { DeclaredPool, poolOf } from '../../src/model/pool';
import { selects, Selector } from '../../src/model/selector';
import { eligibility } from '../../src/scheduling/eligibility';
import { Dice } from '../support/dice';
import { asJson, inventoryOf, prepared } from '../support/engine';
import { asking, podObject, requiring } from '../support/objects';
import {
  randomExpression,
  randomTaints,
  randomToleration,
  REQUIRED,
} from '../support/random-objects';

const [ZONE, OLD_ZONE, CORES] = [
  'topology.kubernetes.io/zone',
  'failure-domain.beta.kubernetes.io/zone',
  'karpenter.k8s.aws/instance-cpu',
];

const selector = (text) => parseLabelSelector(text) as Selector;
const wanting = (...terms) => requiring(...terms.map(selector));
const known = (text) => ({ requirements: selector(text) });
const named = (operator, name) => ({ key: 'metadata.name', operator, values: [name] });
const naming = (...matchFields) => ({
  affinity: { nodeAffinity: { [REQUIRED]: { nodeSelectorTerms: [{ matchFields }] } } },
});

function poolHost(fields, anyResource = false) {
  const declared = {
    name: 'pool',
    path: 'pool',
    selector: {},
    labels: {},
    requirements: [],
    taints: [],
    allocatable: {},
    ...fields,
  };
  return poolOf(declared as DeclaredPool, anyResource).hosts[0];
}

test.each([
  ['a declared label', wanting('team=a'), { labels: { team: 'a' } }, 'yes'],
  ['a custom label that is not declared', wanting('team=a'), {}, 'no'],
  ['the absence of that label', wanting('!team'), {}, 'yes'],
  ['a zone, when none is declared', wanting(`${ZONE}=a`), {}, 'unknown'],
  [
    'a feature discovery label',
    wanting('feature.node.kubernetes.io/pci-10de.present=true'),
    {},
    'unknown',
  ],
  ['one of the offered zones', wanting(`${ZONE}=a`), known(`${ZONE} in (a,b)`), 'yes'],
  ['that zone by its old name', wanting(`${OLD_ZONE}=a`), known(`${ZONE} in (a,b)`), 'yes'],
  ['another zone', wanting(`${ZONE}=c`), known(`${ZONE} in (a,b)`), 'no'],
  [
    'two offered zones at once',
    { nodeSelector: { [ZONE]: 'a' }, ...wanting(`${ZONE}=b`) },
    known(`${ZONE} in (a,b)`),
    'no',
  ],
  [
    'two offered zones by two names',
    wanting(`${ZONE}=a,${OLD_ZONE}=b`),
    known(`${ZONE} in (a,b)`),
    'no',
  ],
  ['a contradiction on an open label', wanting(`${ZONE}=a,!${ZONE}`), {}, 'no'],
  ['a bound that the pool implies', wanting(`${CORES}>4`), known(`${CORES}>8`), 'yes'],
  ['a bound that the pool allows', wanting(`${CORES}>16`), known(`${CORES}>8`), 'unknown'],
  ['a bound that the pool rules out', wanting(`${CORES}<9`), known(`${CORES}>8`), 'no'],
  [
    'a certain term beside an open one',
    wanting(`${ZONE}=a`, 'team=a'),
    { labels: { team: 'a' } },
    'yes',
  ],
  ['Fargate', wanting('eks.amazonaws.com/compute-type=fargate'), {}, 'no'],
  ['cpu that is not declared', asking({ cpu: 1 }), {}, 'unknown'],
  ['more cpu than is declared', asking({ cpu: 5 }), { allocatable: { cpu: '4' } }, 'no'],
  ['a device that is not declared', asking({ 'nvidia.com/gpu': 1 }), {}, 'no'],
  ['a node by name', { nodeName: 'a' }, {}, 'unknown'],
  ['one of its nodes', naming(named('In', 'a')), { nodeNames: ['a', 'b'] }, 'yes'],
  [
    'two of its nodes at once',
    naming(named('In', 'a'), named('In', 'b')),
    { nodeNames: ['a', 'b'] },
    'no',
  ],
])('a pod that asks a pool for %s', (_title, spec, pool, verdict) => {
  expect(eligibility(prepared(podObject('pod', spec)), poolHost(pool)).verdict).toBe(verdict);
});

test('a pool that may have any device leaves one that it does not declare unknown', () => {
  expect(
    eligibility(prepared(podObject('pod', asking({ 'nvidia.com/gpu': 1 }))), poolHost({}, true))
      .verdict,
  ).toBe('unknown');
});

describe('a random pool, against every node that it could give', () => {
  const VALUES = { [ZONE]: ['a', 'b', 'c'], [CORES]: ['2', '4', '8'] };
  const EVERY_VALUE = {
    [ZONE]: [undefined, 'other', ...VALUES[ZONE]],
    [CORES]: [undefined, 'other', '1', '3', '5', '9', '02', '04', '08', ...VALUES[CORES]],
  };
  const NAMES = ['n1', 'n2', 'n3'];

  function expression(dice, labels) {
    const drawn = randomExpression(dice, labels, [
      'In',
      'In',
      'In',
      'NotIn',
      'Exists',
      'DoesNotExist',
      'Gt',
      'Lt',
    ]);
    return drawn.key === 'generation'
      ? { ...drawn, key: CORES, values: [dice.pick(VALUES[CORES])] }
      : drawn;
  }

  function randomCase(dice) {
    const zones = dice.maybe(0.6, () => ({ key: ZONE, operator: 'In', values: ['a', 'b'] }));
    const pool = {
      labels: dice.record({ team: ['a', 'b'] }, 0.7),
      requirements: [...(zones ? [zones] : []), ...dice.list(0, 2, () => expression(dice, VALUES))],
      taints: dice.maybe(0.2, () => randomTaints(dice)) ?? [],
      allocatable: dice.record({ cpu: ['2', '8'] }, 0.7),
      nodeNames: dice.maybe(0.5, () => ['n1', 'n2']),
    };
    const terms = () =>
      dice.list(1, 2, () => ({
        matchExpressions: dice.list(1, 2, () =>
          expression(dice, { ...VALUES, [OLD_ZONE]: VALUES[ZONE], team: ['a', 'b'] }),
        ),
        matchFields: dice.maybe(0.2, () =>
          dice.list(1, 2, () => named(dice.pick(['In', 'NotIn']), dice.pick(NAMES))),
        ),
      }));
    const claims = dice.subset(['v', 'w'], 0.25);
    const reach = () =>
      dice.chance(0.7) ? { terms: terms() } : { labels: { [ZONE]: dice.pick(VALUES[ZONE]) } };
    const volumes = claims.flatMap((name) => boundClaim(name, reach()));
    const pod = podObject('pod', {
      ...asking(dice.record({ cpu: ['1', '4'] }, 0.3)),
      ...mounting(...claims),
      tolerations: dice.list(0, 2, () => randomToleration(dice)),
      nodeSelector: dice.record(VALUES, 0.2),
      nodeName: dice.maybe(0.1, () => dice.pick(NAMES)),
      affinity: dice.maybe(0.8, () => ({
        nodeAffinity: { [REQUIRED]: { nodeSelectorTerms: terms() } },
      })),
    });
    return { pool, candidate: prepared(pod, inventoryOf(volumes)) };
  }

  function nodesOf(pool) {
    const labelSets = EVERY_VALUE[ZONE].flatMap((zone) =>
      EVERY_VALUE[CORES].map(
        (cores) =>
          new Map<string, any>(
            Object.entries(
              asJson({ ...pool.labels, [ZONE]: zone, [OLD_ZONE]: zone, [CORES]: cores }),
            ),
          ),
      ),
    );
    const sizes = (pool.allocatable.cpu ? [pool.allocatable.cpu] : [0, 64]).map(
      (cpu) =>
        new Map([
          ['cpu', BigInt(cpu) * 1000n],
          ['pods', 110_000n],
        ]),
    );
    return labelSets
      .filter((labels) => selects(pool.requirements, labels))
      .flatMap((labels) =>
        sizes.flatMap((allocatable) =>
          (pool.nodeNames ?? [...NAMES, 'other']).map((name) => ({
            name,
            labels,
            taints: pool.taints,
            unschedulable: false,
            allocatable,
          })),
        ),
      );
  }

  test('a no is a no on all of them, and a yes is a yes on some', () => {
    const seen = { yes: 0, no: 0, unknown: 0 };
    fc.assert(
      fc.property(fc.noBias(fc.nat()), (seed) => {
        const { pool, candidate } = randomCase(new Dice(seed));
        const nodes = nodesOf(pool);
        fc.pre(nodes.length > 0);
        const { verdict } = eligibility(candidate, poolHost(pool));
        seen[verdict]++;
        const possible = nodes.some((node) => eligibility(candidate, node).verdict === 'yes');
        if (verdict !== 'unknown' && possible !== (verdict === 'yes')) {
          throw new Error(`${verdict} for ${inspect({ pool, candidate }, { depth: 9 })}`);
        }
      }),
      { seed: 1, numRuns: 2000, endOnFailure: true },
    );
    expect(Math.min(...Object.values(seen))).toBeGreaterThan(200);
  });
});
