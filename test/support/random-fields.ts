/**
 * Random values near the edge of what Kubernetes accepts: each choice is usually good, and now and
 * then bad.
 */
import { PREFERRED, REQUIRED } from './random-objects';

const mostly = (dice, good, bad) => dice.pick(dice.chance(0.88) ? good : bad);
const text = (dice, good, bad, most) => dice.list(1, most, () => mostly(dice, good, bad)).join('');

export function randomName(dice) {
  if (dice.chance(0.1)) return 'n'.repeat(dice.between(61, 64));
  return dice.chance(0.6)
    ? dice.pick(['gpu', 'a', 'A-b_c.1', '007'])
    : text(dice, [...'abZ09abZ09-_.'], [...' /:=é\n+'], 4);
}

export function randomKey(dice) {
  const prefix = dice.chance(0.1)
    ? `${'p'.repeat(dice.between(249, 252))}.a`
    : text(dice, ['a', 'k8s', '0', 'a.b', 'x-y'], ['', '.', '-', 'A', '_', '/'], 2);
  return dice.chance(0.02) ? '' : `${dice.chance(0.35) ? `${prefix}/` : ''}${randomName(dice)}`;
}

export function randomValue(dice) {
  return dice.chance(0.15) ? '' : randomName(dice);
}

export function randomEffect(dice) {
  return mostly(
    dice,
    ['NoSchedule', 'PreferNoSchedule', 'NoExecute', 'NoExecute'],
    ['', 'NO_SCHEDULE', 'noschedule', undefined],
  );
}

export function randomQuantity(dice) {
  const number = mostly(
    dice,
    ['0', '1', '15', '007', '1.5', '.5', '5.', '0.0001', '123.456789', '+2', ''],
    ['.', '-1', '-0', '+', '1.2.3', '0x1', '1_0', '1,5', '++1'],
  );
  const unit = mostly(
    dice,
    [
      '',
      '',
      'n',
      'u',
      'm',
      'k',
      'M',
      'G',
      'T',
      'Ki',
      'Mi',
      'Gi',
      'Ti',
      'e3',
      'E2',
      'e-2',
      'e+1',
      'e-12',
      'e0',
    ],
    ['K', 'ki', 'KB', ' Gi', 'e', 'e1.5', 'i', 'mi', 'Mi1', 'e-', 'ee1'],
  );
  return dice.chance(0.05)
    ? dice.pick([2, 0.25, 1e-7, 1e15, ' 1 ', '1P', '2Pi', '1E', '1Ei', '9Ei', 'E', 'Pi', 'Ei'])
    : `${number}${unit}`;
}

function randomRequirement(dice, operators) {
  const operator = mostly(dice, operators, ['in', 'Equal', '', 'Gt']);
  const isComparison = operator.endsWith('t') && operator.length === 2;
  const usual = operator.endsWith('In') ? [1, 2] : [Number(isComparison)];
  const count = mostly(dice, usual, [0, 1, 2]);
  return {
    key: randomKey(dice),
    operator,
    values: dice.list(count, count, () =>
      dice.chance(0.2) ? dice.pick(['5', '-1']) : randomValue(dice),
    ),
  };
}

function randomNodeTerm(dice) {
  const field = () => ({
    key: mostly(dice, ['metadata.name'], ['spec.unschedulable', '']),
    operator: mostly(dice, ['In', 'NotIn'], ['Exists', 'Gt']),
    values: mostly(dice, [['node-1'], ['a.b']], [[], ['a', 'b'], ['Node'], ['']]),
  });
  return {
    matchExpressions: dice.list(0, 1, () =>
      randomRequirement(dice, ['In', 'NotIn', 'Exists', 'DoesNotExist', 'Gt', 'Lt']),
    ),
    matchFields: dice.maybe(0.3, () => [field()]),
  };
}

function randomLabelSelector(dice) {
  return dice.maybe(0.9, () => ({
    matchLabels: dice.maybe(0.4, () =>
      dice.chance(0.6) ? { app: 'web' } : { [randomKey(dice)]: randomValue(dice) },
    ),
    matchExpressions: dice.maybe(0.3, () => [
      dice.chance(0.5)
        ? { key: 'app', operator: 'Exists' }
        : randomRequirement(dice, ['In', 'NotIn', 'Exists', 'DoesNotExist']),
    ]),
  }));
}

const labelKeys = (dice) =>
  dice.maybe(0.25, () =>
    dice.list(1, 2, () => mostly(dice, ['app', 'track', 'absent'], ['', 'a b'])),
  );
const weight = (dice) => mostly(dice, [1, 50, 100], [0, 101, -1, undefined]);
const topologyKey = (dice) =>
  mostly(dice, ['zone', 'example.com/rack', 'kubernetes.io/hostname'], ['', 'a b', undefined]);

function randomPodTerm(dice) {
  return {
    labelSelector: randomLabelSelector(dice),
    namespaceSelector: dice.maybe(0.15, () => randomLabelSelector(dice)),
    namespaces: dice.maybe(0.3, () => [mostly(dice, ['a', 'kube-system'], ['', 'a.b', 'A'])]),
    topologyKey: topologyKey(dice),
    matchLabelKeys: labelKeys(dice),
    mismatchLabelKeys: labelKeys(dice),
  };
}

function randomRequirements(dice) {
  const good = [
    'cpu',
    'memory',
    'memory',
    'ephemeral-storage',
    'example.com/gpu',
    'hugepages-2Mi',
    'kubernetes.io/x',
  ];
  const bad = [
    'gpu',
    'pods',
    'storage',
    'CPU',
    'requests.example.com/x',
    'hugepages-x',
    'hugepages-0',
    'hugepages-1m',
    'a/b/c',
    'limits.cpu',
  ];
  const amount = () =>
    mostly(dice, ['0', '1', '2', '2Mi', '4Mi', '4Mi'], ['-1', '500m', '0.9999', '3Mi']);
  const resources = { requests: {}, limits: {} };
  for (const name of dice.list(1, 2, () => mostly(dice, good, bad))) {
    const request = amount();
    if (dice.chance(0.6)) resources.requests[name] = request;
    if (dice.chance(0.8)) resources.limits[name] = dice.chance(0.7) ? request : amount();
  }
  return resources;
}

function containersWith(dice, fields) {
  const container = (name) => ({ name, image: 'example.com/app:1', ...fields() });
  return {
    containers: dice.list(1, 2, (index) => container(`main-${index}`)),
    initContainers: dice.maybe(0.3, () => [
      { ...container('init'), restartPolicy: dice.pick([undefined, 'Always']) },
    ]),
  };
}

/** By subject, a part of a spec for a pod with the labels `app` and `track`. */
export const POD_FIELDS: Record<string, (dice: any) => object> = {
  'node selectors': (dice) => ({ nodeSelector: { [randomKey(dice)]: randomValue(dice) } }),
  tolerations: (dice) => ({
    tolerations: [
      {
        key: dice.maybe(0.85, () => randomKey(dice)),
        operator: mostly(
          dice,
          ['Equal', 'Exists', 'Exists', '', undefined],
          ['exists', 'In', 'Gt'],
        ),
        value: dice.maybe(0.4, () => randomValue(dice)),
        effect: randomEffect(dice),
        tolerationSeconds: dice.maybe(0.25, () => mostly(dice, [0, 30, -1], [1.5, '30'])),
      },
    ],
  }),
  'node affinities': (dice) => ({
    affinity: {
      nodeAffinity: dice.chance(0.6)
        ? { [REQUIRED]: { nodeSelectorTerms: dice.list(0, 2, () => randomNodeTerm(dice)) } }
        : { [PREFERRED]: [{ weight: weight(dice), preference: randomNodeTerm(dice) }] },
    },
  }),
  'pod affinities': (dice) => ({
    affinity: {
      [dice.pick(['podAffinity', 'podAntiAffinity'])]: dice.chance(0.6)
        ? { [REQUIRED]: [randomPodTerm(dice)] }
        : {
            [PREFERRED]: [
              {
                weight: weight(dice),
                podAffinityTerm: dice.maybe(0.95, () => randomPodTerm(dice)),
              },
            ],
          },
    },
  }),
  'spread constraints': (dice) => ({
    topologySpreadConstraints: dice.list(1, dice.pick([1, 2]), () => ({
      maxSkew: mostly(dice, [1, 5], [0, -1, 1]),
      topologyKey: topologyKey(dice),
      whenUnsatisfiable: mostly(
        dice,
        ['DoNotSchedule', 'DoNotSchedule', 'ScheduleAnyway'],
        ['Never', undefined],
      ),
      labelSelector: randomLabelSelector(dice),
      matchLabelKeys: labelKeys(dice),
      minDomains: dice.maybe(0.2, () => mostly(dice, [1, 3], [0, -1])),
      [dice.pick(['nodeAffinityPolicy', 'nodeTaintsPolicy'])]: mostly(
        dice,
        [undefined, 'Honor', 'Ignore'],
        ['honor', ''],
      ),
    })),
  }),
  'container resources': (dice) =>
    containersWith(dice, () => ({ resources: randomRequirements(dice) })),
  'pod-level resources': (dice) => ({
    ...containersWith(dice, () => ({ resources: dice.maybe(0.4, () => randomRequirements(dice)) })),
    resources: randomRequirements(dice),
    os: dice.maybe(0.1, () => ({ name: dice.pick(['linux', 'windows']) })),
  }),
  ports: (dice) => ({
    hostNetwork: dice.chance(0.3),
    ...containersWith(dice, () => ({
      ports: dice.list(0, 2, () => ({
        containerPort: mostly(dice, [80, 80, 443, 65535], [0, 65536, 80]),
        hostPort: mostly(dice, [undefined, 0, 80, 80, 443], [-1, 65536, 65535]),
        protocol: mostly(dice, [undefined, 'TCP', 'UDP'], ['tcp', 'SCTP', '']),
        hostIP: dice.maybe(0.3, () => dice.pick(['', '0.0.0.0', '127.0.0.1'])),
      })),
    })),
  }),
  'names and gates': (dice) => ({
    nodeName: dice.maybe(0.4, () => randomName(dice)),
    schedulerName: dice.maybe(0.2, () => randomName(dice)),
    schedulingGates: dice.list(0, 2, () => ({ name: randomKey(dice) })),
    os: dice.maybe(0.3, () => ({ name: mostly(dice, ['linux', 'windows'], ['Linux', '']) })),
  }),
};

/** Text in or near the syntax of `kubectl -l`, over the keys `a`, `n` and `in`. */
export function randomSelectorText(dice) {
  const key = () => mostly(dice, ['a', 'a', 'n', 'in', 'x.io/b'], ['', '-a', 'notin']);
  const value = () => mostly(dice, ['x', 'y', '', '3', 'in'], ['-1', 'x y', '05']);
  const set = () => [
    '(',
    ...dice.list(0, 4, value).flatMap((item, index) => (index > 0 ? [',', item] : [item])),
    ')',
  ];
  const requirement = () =>
    dice.pick([
      () => [key()],
      () => ['!', key()],
      () => [key(), dice.pick(['=', '==', '!=']), value()],
      () => ['n', dice.pick(['<', '>']), mostly(dice, ['2', '3', '04'], ['x', '-1', '', '+1'])],
      () => [key(), dice.pick([' in', ' notin']), ...set()],
    ])();
  const tokens = dice
    .list(1, 2, requirement)
    .flatMap((item, index) => (index > 0 ? [',', ...item] : item));
  if (dice.chance(0.25)) {
    tokens.splice(
      dice.between(0, tokens.length),
      dice.between(0, 1),
      dice.pick(['', ',', '(', ')', '!', '=', '>', ' In ', 'a']),
    );
  }
  return tokens.map((token) => token + dice.pick(['', '', '', ' ', '\t'])).join('');
}
