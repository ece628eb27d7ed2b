import { Dice } from '../../support/dice';
import { nodeObject } from '../../support/objects';
import { karpenterPool, taint } from '../support';

const node = (name, labels, taints = undefined, allocatable = {}) =>
  nodeObject(name, { labels, taints, allocatable });
const ZONE = 'topology.kubernetes.io/zone';
const TYPE = 'node.kubernetes.io/instance-type';
const ARM = { 'kubernetes.io/arch': 'arm64' };
const GPU = taint('nvidia.com/gpu', 'present');

export const CLUSTERS = {
  eks: [
    node(
      'a',
      {
        'eks.amazonaws.com/nodegroup': 'general',
        rack: 'r1',
        [ZONE]: 'us-east-1a',
        [TYPE]: 'm6i.large',
      },
      [taint('node.kubernetes.io/unschedulable')],
      { cpu: '1930m' },
    ),
    node(
      'b',
      {
        'eks.amazonaws.com/nodegroup': 'general',
        rack: 'r2',
        [ZONE]: 'us-east-1b',
        [TYPE]: 'm6i.xlarge',
      },
      [taint('ToBeDeletedByClusterAutoscaler', '1767000000')],
    ),
    node(
      'c',
      {
        'eks.amazonaws.com/nodegroup': 'gpu',
        'eks.amazonaws.com/capacityType': 'SPOT',
        rack: 'r1',
      },
      [GPU],
      { 'nvidia.com/gpu': '4', 'vpc.amazonaws.com/efa': '1' },
    ),
    node('fargate-1', { 'eks.amazonaws.com/compute-type': 'fargate' }, [
      taint('eks.amazonaws.com/compute-type', 'fargate'),
    ]),
  ],
  gke: [
    node('a', { 'cloud.google.com/gke-nodepool': 'default-pool' }),
    node('b', { 'cloud.google.com/gke-nodepool': 'arm', ...ARM }, [
      taint('kubernetes.io/arch', 'arm64'),
    ]),
    node('c', { 'cloud.google.com/gke-nodepool': 'l4' }, [], { 'nvidia.com/mig-1g.5gb': '7' }),
  ],
  aks: [
    node(
      'a',
      {
        'kubernetes.azure.com/agentpool': 'system',
        agentpool: 'system',
        storageprofile: 'managed',
      },
      [taint('CriticalAddonsOnly', 'true')],
    ),
    node(
      'b',
      { 'kubernetes.azure.com/agentpool': 'spot', 'kubernetes.azure.com/scalesetpriority': 'spot' },
      [taint('kubernetes.azure.com/scalesetpriority', 'spot')],
    ),
    node('c', { 'kubernetes.azure.com/agentpool': 'win', 'kubernetes.io/os': 'windows' }),
  ],
  karpenter: [
    karpenterPool(
      'default',
      {
        startupTaints: [taint('warming')],
        requirements: [{ key: ZONE, operator: 'In', values: ['a', 'b'] }],
      },
      { team: 'web' },
    ),
    karpenterPool('idle', { taints: [GPU] }, { team: 'ml' }),
    node('a', { 'karpenter.sh/nodepool': 'default', team: 'web', [ZONE]: 'a' }, [taint('warming')]),
    node('b', { 'karpenter.sh/nodepool': 'default', team: 'web', [ZONE]: 'a', ...ARM }, [
      taint('karpenter.sh/disrupted'),
    ]),
  ],
  kubeadm: [
    node(
      'cp',
      {
        'node-role.kubernetes.io/control-plane': '',
        'node.kubernetes.io/exclude-from-external-load-balancers': '',
      },
      [taint('node-role.kubernetes.io/control-plane')],
    ),
    ...['w1', 'w2'].map((name) => node(name, {})),
    ...['db1', 'db2'].map((name) => node(name, {}, [taint('dedicated', 'db')])),
    node('mainframe', { 'kubernetes.io/arch': 's390x' }),
  ],
  handmade: [
    ...['a', 'b'].map((name) => node(name, { 'eks.amazonaws.com/nodegroup': 'general' })),
    node('c', { 'eks.amazonaws.com/nodegroup': 'general' }, [
      taint('hold', undefined, 'NoExecute'),
    ]),
  ],
  odd: [
    ...[
      'App',
      'app',
      'cluster',
      'class',
      '007',
      'constructor',
      'a.b',
      'a-b',
      'x'.repeat(63),
      'Default',
      'pool',
    ].map((pool, i) => node(`n${i}`, { agentpool: pool, true: '1.50', toString: 'null' })),
    node("*/ '`${process.exit(9)}`\n\u2028throw 1;\u001b[2J", {
      agentpool: 'quoted',
      note: "'); process.exit(9); ('",
    }),
    node('bad-pool', { agentpool: "'); throw 1; //" }, [taint('0', '0')]),
  ],
};

/** Pools of any platform, some with nodes that were changed by hand. */
export function randomCluster(seed) {
  const dice = new Dice(seed);
  const TAINTS = [
    taint('dedicated', 'a'),
    taint('example.com/team', 'b', 'NoExecute'),
    taint('soft', undefined, 'PreferNoSchedule'),
    GPU,
  ];
  const PASSING = [
    taint('node.kubernetes.io/not-ready'),
    taint('node.cilium.io/agent-not-ready'),
    taint('DeletionCandidateOfClusterAutoscaler', '17', 'PreferNoSchedule'),
  ];
  const KEYS = [
    'eks.amazonaws.com/nodegroup',
    'cloud.google.com/gke-nodepool',
    'agentpool',
    'karpenter.sh/nodepool',
    'node-pool',
    'dedicated',
    'node-role.kubernetes.io/infra',
    undefined,
    undefined,
  ];
  return dice
    .list(1, 6, (pool) => {
      const [key, taints] = [dice.pick(KEYS), dice.subset(TAINTS, 0.25)];
      const labels = {
        ...(key && { [key]: dice.pick(['default', 'a', 'A', 'gpu', `p${pool}`]) }),
        ...dice.record({ team: ['x', 'y'], tier: ['1', ''], [TYPE]: ['s', 'l'] }, 0.4),
      };
      const allocatable = dice.record(
        {
          cpu: ['3920m', '64'],
          memory: ['1G', '7901236Ki'],
          'amd.com/gpu': ['0', '2'],
          'hugepages-2Mi': ['0', '1Gi'],
        },
        0.5,
      );
      return dice.list(1, 4, (i) =>
        node(
          `n-${pool}-${i}`,
          {
            ...labels,
            ...dice.record({ rack: ['r1', 'r2', 'r3'], [ZONE]: ['z1', 'z2'] }, 0.5),
            ...dice.maybe(0.1, () => ARM),
          },
          [
            ...(dice.chance(0.15) ? dice.subset(TAINTS, 0.5) : taints),
            ...dice.subset(PASSING, 0.1),
          ],
          allocatable,
        ),
      );
    })
    .flat();
}
