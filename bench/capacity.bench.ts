import * as assert from 'node:assert';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { CLI, Cost, inScratch, inTurns } from './support/measure';
import { figure, growthRow, memoryRow, ratioRow, Row } from './support/rows';
import { bindingSeconds } from './support/scheduler';
import { asking, controller, node, pod, ZONE, ZONES } from './support/small-objects';

/* eslint-disable @typescript-eslint/no-require-imports -- the tests' support code has no types */
const { Dice, times } = require('../test/support/dice');
const { declared, placedOn, poolsFile } = require('../test/support/input');

const MOST_TRACE_MB = 500;
const WORKLOADS = 3000;
const REPLICAS = 50;
const POOLS = ['web', 'data', 'batch'];

/** Writes an app and its pools, and gives the command that sizes them. */
function command(folder: string, name: string, pools: object[], items: object[]): string[] {
  const file = path.join(folder, `${name}.json`);
  const poolsPath = path.join(folder, `${name}-pools.json`);
  fs.writeFileSync(file, JSON.stringify({ apiVersion: 'v1', kind: 'List', items }));
  fs.writeFileSync(poolsPath, JSON.stringify(poolsFile(pools)));
  return [CLI, 'capacity', '-f', file, '-f', poolsPath, '-o', 'json'];
}

function inZones(pool: any): object {
  return { ...pool, requirements: [{ key: ZONE, operator: 'In', values: ZONES }] };
}

/** With an autoscaler for every tenth, so that no scenario is the same as another. */
function withAutoscalers(deployments: any[]): object[] {
  const autoscalerOf = ({ metadata, spec }: any): object => ({
    apiVersion: 'autoscaling/v2',
    kind: 'HorizontalPodAutoscaler',
    metadata,
    spec: {
      scaleTargetRef: { kind: 'Deployment', name: metadata.name },
      minReplicas: spec.replicas,
      maxReplicas: 2 * spec.replicas,
    },
  });
  return [...deployments, ...deployments.filter((_, index) => index % 10 === 0).map(autoscalerOf)];
}

function scenariosOf({ stdout }: Cost): any[] {
  const { scenarios } = JSON.parse(stdout);
  const [steady, peak, rollout, zoneLoss] = scenarios;
  assert.ok(peak.nodes > steady.nodes && rollout.nodes > steady.nodes && zoneLoss.zone);
  assert.ok(scenarios.every(({ leastNodes, nodes }: any) => leastNodes > 0 && leastNodes <= nodes));
  return scenarios;
}

async function traceRows(folder: string): Promise<Row[]> {
  const { pools, workloads } = require('../test/support/gpu-trace');
  const deployments = workloads.map(({ metadata, spec }: any) =>
    controller('Deployment', metadata, 1, spec.template.spec),
  );
  const [ours] = await inTurns(
    1,
    command(folder, 'trace', pools.map(inZones), withAutoscalers(deployments)),
  );
  assert.ok(scenariosOf(ours).every(({ fits }) => fits === 'no'));

  const nodes = pools.flatMap(({ name, labels, allocatable, maxNodes }: any) =>
    times(maxNodes, (index: number) => {
      const plain: any = node(`${name}-${index}`, { labels, ...allocatable });
      return {
        ...plain,
        status: { ...plain.status, allocatable: { ...allocatable, pods: '110' } },
      };
    }),
  );
  const pods = workloads.map(({ metadata, spec }: any) => pod(metadata, spec.template.spec));
  const seconds = await bindingSeconds(nodes, pods);
  const title = `capacity of the GPU trace's ${figure(pods.length)} pods, in four scenarios`;
  return [
    ratioRow(`${title}, against the scheduler binding them once`, ours, { seconds }, 1),
    memoryRow(title, ours, MOST_TRACE_MB),
  ];
}

function unlikeApp(folder: string, workloads: number): string[] {
  const dice = new Dice(1);
  const allocatable = { cpu: '64', memory: '256Gi', pods: '110' };
  const deployments = times(workloads, (index: number) => {
    const requests = {
      cpu: `${dice.between(100, 4000)}m`,
      memory: `${dice.between(128, 16_000)}Mi`,
    };
    const spec = { ...asking(requests), ...placedOn(dice.pick(POOLS)) };
    return controller('Deployment', { name: `app-${index}`, namespace: 'default' }, REPLICAS, spec);
  });
  const pools = POOLS.map((name) => inZones(declared(name, { allocatable })));
  return command(folder, `app-${workloads}`, pools, withAutoscalers(deployments));
}

async function growthRows(folder: string): Promise<Row[]> {
  const [whole, tenth] = await inTurns(
    1,
    unlikeApp(folder, WORKLOADS),
    unlikeApp(folder, WORKLOADS / 10),
  );
  for (const cost of [whole, tenth]) {
    assert.ok(scenariosOf(cost).every(({ fits }) => fits === 'yes'));
  }
  const title = `capacity of ${figure(WORKLOADS * REPLICAS)} pods of ${figure(WORKLOADS)} workloads`;
  return [growthRow(title, whole, tenth)];
}

/** The trace is an outside file, which `PLACEMENT_OUTSIDE_FILES` leads to. */
export default function (): Promise<Row[]> {
  return inScratch(async (folder) => [...(await traceRows(folder)), ...(await growthRows(folder))]);
}
