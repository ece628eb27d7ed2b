/** Small upgrades, played out in every way that the scheduler could, with no help from the engine. */
import { Dice, times } from '../../support/dice';
import { asking, nodeObject } from '../../support/objects';
import { apart, evenly, planOn, running } from '../../support/plan';
import { sampleSize } from '../../support/sample';

const CASES = sampleSize(100, 3000);
const HOSTNAME = 'kubernetes.io/hostname';

const domainOf = (node, key) => (key === 'zone' ? node.zone : node.name);

/** A cordoned node counts as a domain too, so `all` holds those that are being drained. */
function isSkewed(app, node, placed, all) {
  const isBeside = (pod, other) => domainOf(pod.node, app.spread) === domainOf(other, app.spread);
  const podsBeside = (other) =>
    placed.filter((pod) => pod.app === app && isBeside(pod, other)).length;
  const counted = all.filter(({ zone }) => (app.zone ?? zone) === zone);
  return podsBeside(node) > Math.min(...counted.map(podsBeside));
}

function fits(app, node, placed, all) {
  if (app.spread && isSkewed(app, node, placed, all)) return false;
  const used = placed.filter((pod) => pod.node === node).reduce((sum, pod) => sum + pod.app.cpu, 0);
  const isRepelled = (pod) =>
    pod.app === app && domainOf(pod.node, app.apart) === domainOf(node, app.apart);
  const isInZone = (app.zone ?? node.zone) === node.zone;
  return isInZone && used + app.cpu <= node.cpu && !(app.apart && placed.some(isRepelled));
}

function randomUpgrade(dice) {
  const size = dice.between(3, 5);
  const nodes = dice.list(2, 4, (index) => ({
    name: `n${index}`,
    cpu: dice.chance(0.8) ? size : dice.between(2, 6),
    zone: dice.pick(['x', 'y']),
  }));
  const pods: any[] = [];
  const apps = dice.list(2, 4, (index) => ({
    name: `app${index}`,
    cpu: dice.between(1, 3),
    zone: dice.maybe(0.2, () => dice.pick(['x', 'y'])),
    apart: dice.maybe(0.3, () => dice.pick(['zone', HOSTNAME])),
    spread: dice.maybe(0.25, () => dice.pick(['zone', 'zone', HOSTNAME])),
  }));
  for (const app of apps.flatMap((each) => times(dice.between(1, 2), () => each))) {
    const open = nodes.filter((node) => fits(app, node, pods, nodes));
    if (open.length > 0) pods.push({ app, node: dice.pick(open) });
  }
  const [maxUnavailable, surge] = dice.pick([
    [1, 0],
    [1, 0],
    [0, 1],
    [0, 1],
    [1, 1],
    [2, 0],
    [0, 2],
  ]);
  return { nodes, apps, pods, maxUnavailable, surge };
}

function planOf({ nodes, apps, pods, maxUnavailable, surge }) {
  const objects = [
    ...nodes.map(({ name, cpu, zone }) =>
      nodeObject(name, { allocatable: { cpu: String(cpu) }, labels: { zone } }),
    ),
    ...apps.map((app) => {
      const hosts = pods.filter((pod) => pod.app === app).map(({ node }) => node.name);
      return running('ReplicaSet', app.name, hosts, {
        ...asking({ cpu: String(app.cpu) }),
        ...(app.zone && { nodeSelector: { zone: app.zone } }),
        ...(app.spread && evenly(app.name, app.spread)),
        ...(app.apart && apart(app.name, app.apart)),
      });
    }),
  ];
  const pace = [`--max-unavailable=${maxUnavailable}`, `--surge=${surge}`];
  return planOn(objects, ['drain', ...nodes.map(({ name }) => name), ...pace]);
}

/** Every placement that the waiting pods can end in, and undefined where one stays Pending. */
function* endings(waiting, placed, nodes, all) {
  if (waiting.length === 0) yield placed;
  for (const app of new Set(waiting)) {
    const open = nodes.filter((node) => fits(app, node, placed, all));
    if (open.length === 0) yield undefined;
    const rest = waiting.filter((_, index) => index !== waiting.indexOf(app));
    for (const node of open) yield* endings(rest, [...placed, { app, node }], nodes, all);
  }
}

/** For each step, whether some way through it fails, and whether some way passes. */
function playOut({ nodes, pods, maxUnavailable, surge }) {
  const keyOf = (placed) => String(placed.map(({ app, node }) => app.name + node.name).sort());
  const steps: any[] = [];
  let states = [pods];
  let up = nodes;
  for (let start = 0; start < nodes.length; start += maxUnavailable + surge) {
    const drained = nodes.slice(start, start + maxUnavailable + surge);
    const twins = drained.map((node) => ({ ...node, name: `${node.name}-new` }));
    const open = [...up.filter((node) => !drained.includes(node)), ...twins.slice(0, surge)];
    const ends = states.flatMap((placed) => {
      const evicted = placed.filter(({ node }) => drained.includes(node));
      const kept = placed.filter((pod) => !evicted.includes(pod));
      return [
        ...endings(
          evicted.map(({ app }) => app),
          kept,
          open,
          [...open, ...drained],
        ),
      ];
    });
    states = [...new Map(ends.filter(Boolean).map((end) => [keyOf(end), end])).values()];
    steps.push({ canFail: ends.includes(undefined), canPass: states.length > 0 });
    up = [...open, ...twins.slice(surge)];
  }
  return steps;
}

test('a step that passes cannot fail, and one that fails cannot pass', () => {
  const dice = new Dice(15);
  const seen = { through: 0, failsLater: 0, needlessDoubt: 0 };
  for (const upgrade of times(CASES, () => randomUpgrade(dice))) {
    const truth = playOut(upgrade);
    const { steps, failedStep } = planOf(upgrade).rolling!;
    const isWrong = ({ outcome }, index) =>
      (outcome === 'passes' && truth[index].canFail) ||
      (outcome === 'fails' && truth[index].canPass);
    expect(steps.some(isWrong) ? JSON.stringify({ upgrade, steps, truth }) : '').toBe('');

    if (failedStep === undefined) seen.through++;
    else if (!truth[failedStep - 1].canFail) seen.needlessDoubt++;
    else if (failedStep > 1) seen.failsLater++;
  }
  expect(seen.through).toBeGreaterThan(CASES / 4);
  expect(seen.failsLater).toBeGreaterThan(CASES / 30);
  expect(seen.needlessDoubt).toBeLessThan(CASES / 10);
}, 600_000);
