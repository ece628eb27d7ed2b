import { checkChange, checkView } from '../../src/cli/check-view';
import { requireDeclaredPools } from '../../src/cli/empty-view';
import { loadBaseView } from '../../src/input/load-view';
import { folderWith } from '../support/cli';
import {
  declared,
  dedicatedTo,
  karpenterPool,
  placedOn,
  poolsFile,
  viewOf,
} from '../support/input';
import { asking, nodeObject, workloadObject } from '../support/objects';

const stored = (object) => ({ ...object, metadata: { ...object.metadata, uid: '1' } });
const taintsOf = (value) => dedicatedTo(value).taints;
const nodePool = (name, taint = name) =>
  karpenterPool(name, { taints: taintsOf(taint) }, { dedicated: name });
const ofKarpenter = (name, rest = {}) =>
  declared(name, { labels: { dedicated: name, 'karpenter.sh/nodepool': name }, ...rest });
const app = (name, pool, rest = {}) => workloadObject('Deployment', name, placedOn(pool), rest);
const summary = ({ findings }) =>
  findings.map(({ severity, rule, path }) => `${severity} ${rule} ${path}`);
const check = (pool, ...objects) =>
  checkView(viewOf({ pools: poolsFile([pool]), in: [app('api', 'db'), ...objects] }));
const PENDING = 'error unschedulable Deployment/default/api';

describe('a pool of Karpenter', () => {
  test.each([true, undefined])(
    'is judged by the NodePool on the cluster (external: %s)',
    (external) => {
      const report = check(ofKarpenter('db', { external }), stored(nodePool('db', 'data')));
      expect(summary(report)).toEqual([PENDING, 'warning pool-differs shop/db']);
      expect(report.findings[1].message).toContain(
        'its NodePool has the taint dedicated=data:NoSchedule and no taint dedicated=db:NoSchedule',
      );
    },
  );

  test('gives no finding when the cluster agrees, or the input is about to replace it', () => {
    expect(summary(check(ofKarpenter('db'), stored(nodePool('db'))))).toEqual([]);
    const both = [nodePool('db'), stored(nodePool('db', 'data'))];
    expect(summary(check(ofKarpenter('db'), ...both))).toEqual([]);
    expect(summary(check(ofKarpenter('db'), ...both.reverse()))).toEqual([]);
  });

  test('holds no pod when the cluster has only other NodePools', () => {
    expect(summary(check(ofKarpenter('db'), stored(nodePool('web'))))).toEqual([
      PENDING,
      'warning pool-not-on-cluster shop/db',
    ]);
  });

  test('is not called absent by a view that has nodes but no NodePools', () => {
    expect(summary(check(ofKarpenter('db', { external: true }), nodeObject('web')))).toEqual([
      'info pool-not-on-cluster shop/db',
    ]);
  });
});

describe('a group of nodes that is made elsewhere', () => {
  const group = (rest = {}) => declared('db', { external: true, ...rest });
  const node = (name, taint) =>
    nodeObject(name, { labels: { dedicated: 'db' }, taints: taintsOf(taint) });

  test('adds nodes like those that it has', () => {
    expect(summary(check(group(), node('a', 'data')))).toEqual([
      PENDING,
      'warning pool-differs shop/db',
    ]);
  });

  test('is not overruled by only some of its nodes', () => {
    expect(summary(check(group(), node('a', 'data'), node('b', 'db')))).toEqual([]);
  });

  test('loses a label that none of its nodes has', () => {
    const { findings } = check(
      group({ labels: { dedicated: 'db', disk: 'ssd' } }),
      node('a', 'db'),
    );
    expect(findings.map(({ message }) => message)).toEqual([
      expect.stringContaining('no label disk=ssd'),
    ]);
  });

  test('is absent without nodes only if it cannot scale to zero', () => {
    expect(summary(check(group({ minNodes: 1 }), nodeObject('web')))).toContain(PENDING);
    expect(summary(check(group({ minNodes: 0 }), nodeObject('web')))).toEqual([
      'info pool-not-on-cluster shop/db',
    ]);
  });
});

describe('a change of pools', () => {
  const live = [
    nodeObject('db-1', dedicatedTo('db')),
    nodeObject('web-1'),
    stored(app('pg', 'db', { namespace: 'data' })),
    stored(app('broken', 'nowhere')),
    stored(workloadObject('Deployment', 'web')),
    stored(workloadObject('DaemonSet', 'agent', placedOn('db'))),
  ];
  const change = (before, after, objects: any[] = live) => {
    const view = viewOf({ pools: poolsFile(after), in: objects });
    const base = loadBaseView({ files: [folderWith({ 'old.json': before })] }, view);
    requireDeclaredPools(base, view);
    return checkChange(view, base);
  };
  const OLD = poolsFile([declared('db')]);

  test.each([
    ['removed', []],
    ['wound down', [declared('db', { maxNodes: 0 })]],
    ['changed', [declared('db', { taints: taintsOf('data') })]],
  ])('strands only the workloads that need a pool that is %s', (fate, after) => {
    const errors = change(OLD, after).findings.filter(({ severity }) => severity === 'error');
    expect(errors).toMatchObject([{ rule: 'stranded-workload', path: 'Deployment/data/pg' }]);
    expect(errors[0].message).toContain(`once db is ${fate}`);
  });

  test("reports a stranded manifest once, and keeps another's own fault", () => {
    const objects = [app('pg', 'db'), app('broken', 'nowhere')];
    expect(summary(change(OLD, [declared('web')], objects))).toEqual([
      'error stranded-workload Deployment/default/pg',
      'error unschedulable Deployment/default/broken',
    ]);
  });

  test('still fails for a manifest that fits nowhere, when stranding is accepted', () => {
    const annotations = { 'cdk8s-placement/acknowledged': 'stranded-workload' };
    const pg = app('pg', 'db');
    const objects = [{ ...pg, metadata: { ...pg.metadata, annotations } }];
    expect(summary(change(OLD, [declared('web')], objects))).toEqual([
      'error unschedulable Deployment/default/pg',
    ]);
  });

  test('strands nothing when the pool stays, or another takes its place', () => {
    expect(summary(change(OLD, [declared('db')]))).toEqual([]);
    expect(summary(change(OLD, [{ ...declared('db'), name: 'db2' }]))).toEqual([]);
  });

  test('counts on no NodePool that the cluster has yet to lose', () => {
    const objects = [stored(nodePool('db')), nodeObject('web-1'), stored(app('pg', 'db'))];
    expect(summary(change(poolsFile([ofKarpenter('db')]), [], objects))).toEqual([
      'error stranded-workload Deployment/default/pg',
    ]);
  });

  test('takes no override for a change, though the old pools.json could not show it', () => {
    const base = nodePool('db');
    const limited = { ...base, spec: { ...base.spec, limits: { cpu: '1' } } };
    const labels = { dedicated: 'db', 'karpenter.sh/nodepool': 'db' };
    const node = nodeObject('db-1', { labels, taints: taintsOf('db') });
    const pg = workloadObject('Deployment', 'pg', { ...placedOn('db'), ...asking({ cpu: '5' }) });
    const pools = [ofKarpenter('db')];
    expect(summary(change(poolsFile(pools), pools, [limited, node, stored(pg)]))).toEqual([]);
  });

  test('finds the replicas that the other pools have no room for', () => {
    const spec = { tolerations: placedOn('db').tolerations, ...asking({ cpu: '5' }) };
    const wide = stored(workloadObject('Deployment', 'wide', spec, { replicas: 2 }));
    expect(summary(change(OLD, [], [...live.slice(0, 2), wide]))).toEqual([
      'error stranded-workload Deployment/default/wide',
    ]);
  });

  describe('that narrows one', () => {
    const ZONE = 'topology.kubernetes.io/zone';
    const TYPE = 'node.kubernetes.io/instance-type';
    const oneOf = (key, ...values) => ({ key, operator: 'In', values });
    const where = (zones, types = ['m6i.2xlarge']) => ({
      requirements: [oneOf(ZONE, ...zones), oneOf(TYPE, ...types)],
    });
    const db = (rest = {}) => declared('db', { maxNodes: 3, ...where(['a', 'b']), ...rest });
    const node = (name) =>
      nodeObject(name, {
        taints: taintsOf('db'),
        labels: { dedicated: 'db', [ZONE]: 'a', [TYPE]: 'm6i.2xlarge' },
      });
    const spec = {
      ...placedOn('db'),
      ...asking({ cpu: '5' }),
      nodeSelector: { dedicated: 'db', [ZONE]: 'a' },
    };
    const pg = stored(workloadObject('Deployment', 'pg', spec, { replicas: 2 }));
    const after = (rest, nodes = [node('db-1'), node('db-2')]) =>
      summary(change(poolsFile([db()]), [db(rest)], [nodeObject('web-1'), ...nodes, pg]));

    test.each([
      ['smaller machines', where(['a', 'b'], ['m6i.large'])],
      ['fewer zones', where(['b'])],
      [
        'one other zone, as a label',
        { requirements: [], labels: { dedicated: 'db', [ZONE]: 'b' } },
      ],
      ['fewer nodes', { maxNodes: 1 }],
      ['less on each node', { allocatable: { cpu: '4' } }],
    ])('strands what cannot do with %s, whether or not the pool has nodes now', (_, rest) => {
      const stranded = ['error stranded-workload Deployment/default/pg'];
      expect([after(rest), after(rest, [])]).toEqual([stranded, stranded]);
    });

    test.each([
      ['larger machines', where(['a', 'b'], ['m6i.4xlarge'])],
      ['only the zone in use', where(['a'])],
      ['more zones and nodes', { ...where(['a', 'b', 'c']), maxNodes: 9 }],
      ['just enough nodes', { maxNodes: 2 }],
    ])('strands nothing with %s', (_, rest) => {
      expect(after(rest)).toEqual([]);
    });
  });

  test('is refused with a base that declares no pools', () => {
    expect(() => change(app('x', 'db'), [declared('db')])).toThrow('declares no pools');
  });
});
