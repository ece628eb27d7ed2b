/** Size ranges and limits, against every way to divide a few pods among machines. */
import { MachineCatalog, nodeSize, withMachines } from '../../src/machines';
import { poolOf } from '../../src/model/pool';
import { DEFAULT_SETTINGS } from '../../src/model/settings';
import { runCheck } from '../../src/rules/run-check';
import { Dice, times } from '../support/dice';
import { inventoryOf } from '../support/engine';
import { karpenterPool } from '../support/input';
import { asking, workloadObject } from '../support/objects';
import { sampleSize } from '../support/sample';

const APPS = sampleSize(200, 600);
const TYPE = 'node.kubernetes.io/instance-type';
const TYPES = ['c6i.large', 'c6i.xlarge', 'm6i.large', 'm6i.2xlarge', 'r6i.large', 'r6i.xlarge'];
const MIB = 2 ** 20 * 1000;

function randomApp(dice) {
  const types = [...new Set(dice.list(1, 3, () => dice.pick(TYPES)))];
  return {
    types,
    limits: {
      cpu: dice.maybe(0.6, () => dice.between(4, 16)),
      memory: dice.maybe(0.5, () => dice.between(15, 70)),
      nodes: dice.maybe(0.4, () => dice.between(1, 3)),
    },
    agentMiB: dice.pick([0, 300]),
    workloads: dice.list(1, 3, (index) => ({
      name: `w${index}`,
      replicas: dice.between(1, 2),
      cpu: dice.pick([200, 900, 1500, 3000]),
      memory: dice.pick([500, 3200, 3500, 7200, 7500, 14500]),
      type: dice.maybe(0.2, () => dice.pick(types)),
    })),
  };
}

function check({ types, limits, agentMiB, workloads }) {
  const pool: any = karpenterPool('p', {
    nodeClassRef: { group: 'karpenter.k8s.aws', kind: 'EC2NodeClass', name: 'default' },
    requirements: [{ key: TYPE, operator: 'In', values: types }],
  });
  pool.spec.limits = { ...limits, memory: limits.memory && `${limits.memory}Gi` };
  const controllers = workloads.map(({ name, replicas, cpu, memory, type }) => {
    const spec = {
      ...asking({ cpu: `${cpu}m`, memory: `${memory}Mi` }),
      nodeSelector: { [TYPE]: type },
    };
    return workloadObject('ReplicaSet', name, spec, { replicas });
  });
  const agent = workloadObject('DaemonSet', 'agent', asking({ memory: `${agentMiB}Mi` }));
  const inventory = inventoryOf([pool, agent, ...controllers]);
  const pools = [withMachines(poolOf(inventory.karpenterPools.get('p').declared, true), inventory)];
  return runCheck({ inventory, pools, workloads: inventory.workloads, settings: DEFAULT_SETTINGS });
}

/** Whether the pods fit if every machine is at one end of its range. */
function fits({ types, limits, agentMiB, workloads }, bound) {
  const machines = types.map((name) => {
    const type = MachineCatalog.BUILT_IN.find(name);
    const size = nodeSize(type, 'eks-karpenter')[bound];
    const share = bound === 'lower' ? 1 : 0.9;
    return {
      name,
      cpu: Number(size.get('cpu')),
      memory: Number(size.get('memory')) / MIB - agentMiB,
      cost: { cpu: type.cpu, memory: (share * type.memoryMiB) / 1024, nodes: 1 },
    };
  });
  const total = (items, amountOf) => items.reduce((sum, item) => sum + amountOf(item), 0);
  const holds = ({ machine, pods }) =>
    pods.every(({ type = machine.name }) => type === machine.name) &&
    ['cpu', 'memory'].every((name) => total(pods, (pod) => pod[name]) <= machine[name]);
  const isAllowed = (nodes) =>
    nodes.every(holds) &&
    Object.entries<number>(limits).every(
      ([name, most = Infinity]) => total(nodes, ({ machine }) => machine.cost[name]) <= most,
    );
  const place = ([pod, ...rest]: any[], nodes) => {
    if (!isAllowed(nodes)) return false;
    if (!pod) return true;
    const joining = (node) =>
      nodes.map((each) => (each === node ? { ...node, pods: [...node.pods, pod] } : each));
    const onNew = machines.map((machine) => [...nodes, { machine, pods: [pod] }]);
    return [...nodes.map(joining), ...onNew].some((next) => place(rest, next));
  };
  return place(
    workloads.flatMap((workload) => times(workload.replicas, () => workload)),
    [],
  );
}

function verdictOf({ findings, unjudged }) {
  if (findings.some(({ severity }) => severity === 'error')) return 'no';
  return findings.length + unjudged.length > 0 ? 'open' : 'yes';
}

const cases = times(APPS, (seed) => {
  const app = randomApp(new Dice(seed));
  return { app, verdict: verdictOf(check(app)) };
});
const appsWith = (wanted) =>
  cases.filter(({ verdict }) => verdict === wanted).map(({ app }) => app);

test('a yes holds with every machine at its smallest and dearest', () => {
  expect(appsWith('yes').find((app) => !fits(app, 'lower'))).toBeUndefined();
  expect(appsWith('yes').length).toBeGreaterThan(APPS * 0.2);
});

test('a no holds with every machine at its largest and cheapest', () => {
  expect(appsWith('no').find((app) => fits(app, 'upper'))).toBeUndefined();
  expect(appsWith('no').length).toBeGreaterThan(APPS * 0.2);
});

test('few apps are left open but those that lie between the bounds', () => {
  const decidable = appsWith('open').filter((app) => fits(app, 'lower') === fits(app, 'upper'));
  expect(decidable.length).toBeLessThan(APPS * 0.05);
  expect(appsWith('open').length - decidable.length).toBeGreaterThan(APPS * 0.03);
});
