import { formatPlanMarkdown } from '../../../src/report/plan-markdown';
import { formatPlanText } from '../../../src/report/plan-text';
import { asking, nodeObject } from '../../support/objects';
import { apart, budgetObject, planOn, running, runningPod } from '../../support/plan';

const NODES = ['a', 'b', 'c'].map((name) => nodeObject(name));
const web = (nodes = ['a', 'b'], spec = {}) => running('Deployment', 'web', nodes, spec);
const fixesOf = (objects, args = 'drain a') =>
  planOn([NODES, ...objects], args).findings.flatMap(({ fixes = [] }) => fixes);
const summaries = (objects, args = undefined) =>
  fixesOf(objects, args).map(({ summary }) => summary);
const object = (apiVersion, kind, spec) => ({
  apiVersion,
  kind,
  metadata: { name: 'web', namespace: 'default' },
  spec,
});

const ALL_NEEDED = budgetObject('web', { minAvailable: 2 });
const LOOSEN = 'set minAvailable to 1 in the budget default/web';
const NOT_READY = { owner: 'Deployment/web', labels: { app: 'web' }, status: { conditions: [] } };

describe('a drain that a budget blocks', () => {
  test('gets one more replica, or a looser budget, with the commands', () => {
    expect(fixesOf([web(), ALL_NEEDED], 'drain a --context prod')).toMatchObject([
      { commands: ['kubectl --context=prod -n default scale deployment/web --replicas=3'] },
      {
        commands: [
          `kubectl --context=prod -n default patch pdb/web -p '{"spec":{"minAvailable":1}}'`,
        ],
      },
    ]);
  });

  test('shows them in text and in Markdown', () => {
    const plan = planOn([NODES, web(), ALL_NEEDED], 'drain a');
    for (const lines of [formatPlanText(plan, false), formatPlanMarkdown(plan)]) {
      expect(lines.join('\n')).toMatch(/add 1 replica[^]*--replicas=3[^]*patch pdb\/web/);
    }
  });

  test('gets as many replicas as a percentage needs', () => {
    expect(summaries([web(), budgetObject('web', { minAvailable: '75%' })])[0]).toContain(
      'add 2 replicas',
    );
  });

  test.each([
    [
      'no node takes one',
      [web(['a', 'b'], apart('web')), running('ReplicaSet', 'x', ['c'], apart('web'))],
    ],
    ['a quota refuses one', [web(), object('v1', 'ResourceQuota', { hard: { pods: 2 } })]],
    [
      'an autoscaler would remove it',
      [
        web(),
        object('autoscaling/v2', 'HorizontalPodAutoscaler', {
          scaleTargetRef: { kind: 'Deployment', name: 'web' },
          maxReplicas: 2,
        }),
      ],
    ],
  ])('gets no replica when %s', (_, objects) => {
    expect(summaries([...objects, ALL_NEEDED])).toEqual([LOOSEN]);
  });

  test('gets no replica under maxUnavailable, which counts the pods that are down', () => {
    const down = runningPod('web-x', 'c', {}, NOT_READY);
    expect(summaries([web(), down, budgetObject('web', { maxUnavailable: 1 })])).toEqual([
      'set maxUnavailable to 2 in the budget default/web',
    ]);
  });

  test('for a pod that is not ready gets the policy that lets it go', () => {
    const down = runningPod('web-x', 'a', {}, NOT_READY);
    expect(summaries([web(['b']), down, ALL_NEEDED])).toEqual([
      'set unhealthyPodEvictionPolicy to AlwaysAllow in the budget default/web',
    ]);
  });

  test('gets one fix for the budgets of all its nodes', () => {
    const api = [running('Deployment', 'api', ['b']), budgetObject('api', { maxUnavailable: 0 })];
    expect(summaries([web(['a', 'c']), ALL_NEEDED, ...api], 'drain a b')[0]).toBe(
      'add 1 replica to Deployment/default/web and set maxUnavailable to 1 in the budget default/api',
    );
  });

  test('gets no command for a pod with two budgets, which neither change frees', () => {
    const second = { ...ALL_NEEDED, metadata: { name: 'second', namespace: 'default' } };
    const { findings } = planOn([NODES, web(), ALL_NEEDED, second], 'drain a');
    expect(findings).toMatchObject([{ fix: expect.stringContaining('only one budget') }]);
    expect(findings[0].fixes).toBeUndefined();
  });
});

describe('replacements with no room', () => {
  const full = web(['a', 'a', 'b', 'b', 'c', 'c'], asking({ cpu: 4 }));
  const fixOf = (objects, args) =>
    planOn([NODES, ...objects], args).findings.find(({ rule }) => rule === 'stays-pending').fix;

  test('need a budget that lets them all go, and the fix says that they still wait', () => {
    expect(fixesOf([full, budgetObject('web', { maxUnavailable: 1 })])).toMatchObject([
      {
        summary: 'set maxUnavailable to 2 in the budget default/web',
        cautions: [expect.stringContaining('2 new pods may stay Pending'), expect.anything()],
      },
    ]);
  });

  test('get as many nodes as the plan then needs', () => {
    expect(fixOf([full], 'drain a')).toBe('first add 1 node like a');
    expect(fixOf([full], 'drain a b')).toMatch(/^first add 2 nodes like a and b, or.* --surge 1/);
  });

  test('get no node when one like the drained node would not take them', () => {
    const pinned = web(['a'], { nodeSelector: { 'kubernetes.io/hostname': 'a' } });
    expect(fixOf([pinned], 'drain a')).not.toContain('like a');
  });
});
