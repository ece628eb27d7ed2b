/**
 * Causes each incident on a real control plane, and pastes the printed commands into a shell. Each
 * fix gets a fresh copy of its incident, and what its cautions say must come true as well.
 */
import * as fs from 'node:fs';
import * as path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { ADMISSION_INCIDENTS } from './admission-incidents';
import { DRAIN_INCIDENTS } from './drain-incidents';
import { HELD_UP_INCIDENTS } from './held-up-incidents';
import { Incident, refused } from './parts';
import { PENDING_INCIDENTS } from './pending-incidents';
import { isRefused, isRunning, Scene, startKubelets } from './scene';
import { explain } from '../../../src/operations/explain/explain';
import { planChange } from '../../../src/operations/plan/plan';
import { changeFrom } from '../../support/plan';
import { ROOT } from '../../support/scratch';
import { ControlPlane } from '../support/control-plane';

const POD_INCIDENTS = [...HELD_UP_INCIDENTS, ...ADMISSION_INCIDENTS, ...PENDING_INCIDENTS];

const CONTROLLERS =
  'daemonset,deployment,replicaset,replicationcontroller,statefulset,job,' +
  'garbagecollector,disruption,resourcequota,podgc,taint-eviction-controller';
/** By then a node that still has a startup taint has had its time. */
const AN_HOUR = 3_600_000;

let plane;
let stopKubelets;
let scenes = 0;
const pasted: string[] = [];

beforeAll(async () => {
  plane = await ControlPlane.start({ controllers: CONTROLLERS });
  stopKubelets = startKubelets(plane);
});
afterAll(async () => {
  await stopKubelets?.();
  await plane?.stop();
});

async function cause(incident: Incident) {
  const scene = new Scene(plane, `scene${++scenes}`);
  await scene.open();
  for (const step of incident.cause) {
    if (typeof step === 'function') await step(scene);
    else if (typeof step === 'string') await scene.kubectl(step);
    else await scene.create(step);
  }
  return scene;
}

/** Checks that these are the incident's fixes, and runs one. Gives all that it says of itself. */
async function apply(scene, fixes, { fixes: patterns }: Incident, index) {
  const runnable = fixes.filter(({ commands }) => commands.length > 0);
  const texts = runnable.map(({ summary, cautions }) => [summary, ...cautions].join('; '));
  const named = (pattern) => pattern.replaceAll('$-', `${scene.name}-`);
  expect(texts).toEqual(patterns.map((pattern) => expect.stringMatching(named(pattern))));
  await scene.paste(runnable[index].commands);
  pasted.push(...runnable[index].commands);
  return texts[index];
}

function eachFixOf(incidents: readonly Incident[]) {
  return incidents.flatMap((incident) =>
    incident.fixes.map((_, index) => ({
      incident,
      index,
      title: `${incident.title} (${index + 1})`,
    })),
  );
}

function numberIn(text, pattern) {
  const match = pattern.exec(text);
  return match ? Number(match[1]) : undefined;
}

describe('the fix that explain prints binds the pods', () => {
  test.concurrent.each(eachFixOf(POD_INCIDENTS))('$title', async ({ incident, index }) => {
    const { pending = 1 } = incident;
    const scene = await cause(incident);
    await refused(pending)(scene);
    const before = (await scene.pods()).filter(isRunning).map(({ metadata }) => metadata.uid);
    const answers = explain(await scene.view(), { now: Date.now() + AN_HOUR });
    const { fixes } = answers.find(({ stuck, workload }) => stuck && workload.name === 'app');
    const said = await apply(scene, fixes, incident, index);

    const freed = numberIn(said, /frees only (\d+)/) ?? pending;
    const { runs = before.length + freed, replaces = numberIn(said, /restarts (\d+)/) ?? 0 } =
      incident;
    const someWait = freed < pending || said.includes('no room to go on');
    const expected = { runs, replaces, someWait };
    let seen;
    const comesTrue = async () => {
      await incident.meanwhile?.(scene);
      const pods = await scene.pods();
      const kept = pods.filter(({ metadata }) => before.includes(metadata.uid));
      seen = {
        runs: pods.filter(isRunning).length,
        replaces: before.length - kept.length,
        someWait: pods.some(isRefused),
      };
      return isDeepStrictEqual(seen, expected);
    };
    await scene.until('the fix to work', comesTrue).catch(() => undefined);
    expect(seen).toEqual(expected);
  });
});

describe('the fix that plan prints lets the drain end', () => {
  test.concurrent.each(eachFixOf(DRAIN_INCIDENTS))('$title', async ({ incident, index }) => {
    const scene = await cause(incident);
    const drained = scene.named('$-a');
    const change = changeFrom(`drain ${drained} --force --timeout=100s`);
    const { findings, commands } = planChange(await scene.view(), change);
    await apply(
      scene,
      findings.flatMap(({ fixes = [] }) => fixes),
      incident,
      index,
    );
    await scene.paste(commands.do);
    await scene.until('the pods to have moved', async () => {
      const pods = await scene.pods();
      expect(pods.filter(({ spec }) => spec.nodeName === drained)).toEqual([]);
      return pods.filter(isRunning).length >= incident.runs;
    });
  });
});

test('there are forty incidents, and each kubectl verb that the advice knows has been run', () => {
  expect(POD_INCIDENTS.length).toBeGreaterThanOrEqual(40);

  const help = plane.kubectl(['help']);
  const verbs = [...help.matchAll(/^ {2}([a-z-]+) {2,}/gm)].map(([, verb]) => verb);
  const folder = path.join(ROOT, 'src/advice');
  const source = fs
    .readdirSync(folder)
    .map((file) => fs.readFileSync(path.join(folder, file)))
    .join();
  const known = verbs.filter((verb) => new RegExp(`(\\[|, )'${verb}'[,\\]]`).test(source));
  const run = verbs.filter((verb) => pasted.some((command) => command.split(' ').includes(verb)));
  expect(known).toContain('patch');
  expect(run).toEqual(expect.arrayContaining(known));
});
