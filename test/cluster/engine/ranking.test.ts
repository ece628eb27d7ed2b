import { createAll } from './oracle';
import { scores } from '../../../src/scheduling/ranking';
import { Dice, times } from '../../support/dice';
import { hostOf, prepared } from '../../support/engine';
import { nodeObject, podObject } from '../../support/objects';
import {
  PREFERRED,
  randomLabels,
  randomTaints,
  randomTerm,
  randomToleration,
} from '../../support/random-objects';
import { ControlPlane } from '../support/control-plane';
import { until } from '../support/wait';

const SCORE_LINE =
  /"Plugin scored node for pod".*pod="default\/(.*?)" plugin="(?:TaintToleration|NodeAffinity)" node="(.*?)" score=(\d+)/g;

test('scores equal those that the scheduler logs, and a preference that it cannot read holds the pod', async () => {
  const plane = await ControlPlane.start({ scheduler: false, controllers: false });
  try {
    const dice = new Dice(5);
    const names = times(20, (index) => `node-${index}`);
    const nodes = names.map((name) =>
      nodeObject(name, {
        labels: randomLabels(dice),
        taints: randomTaints(dice, 5, undefined, ['PreferNoSchedule']),
      }),
    );
    const pods = times(150, (index) =>
      podObject(`pod-${index}`, {
        tolerations: dice.list(0, 3, () => randomToleration(dice)),
        affinity: {
          nodeAffinity: {
            [PREFERRED]: dice.list(0, 4, () => ({
              weight: dice.between(1, 100),
              preference: randomTerm(dice, names),
            })),
          },
        },
      }),
    );
    await createAll(plane.api, [...nodes, ...pods]);
    plane.startScheduler({}, ['--vmodule=schedule_one=10']);
    const stored = await until('the scheduler to judge every pod', async () => {
      const all = await plane.api.list('/api/v1/pods');
      return all.every(({ status }) => status.conditions?.length) && all;
    });

    const doubted = pods.filter((pod) => prepared(pod).doubts.length > 0);
    const held = stored.filter(({ status }) => status.conditions[0].reason === 'SchedulerError');
    const namesOf = (list) => list.map(({ metadata }) => metadata.name).sort();
    expect(namesOf(held)).toEqual(namesOf(doubted));
    expect(held.length).toBeGreaterThan(10);

    const real = {};
    for (const [, pod, node, score] of plane.log('kube-scheduler').matchAll(SCORE_LINE)) {
      (real[pod] ??= names.map(() => 0))[names.indexOf(node)] += Number(score);
    }
    const ranked = pods.filter((pod) => !doubted.includes(pod));
    expect(
      Object.fromEntries(
        ranked.map((pod) => [pod.metadata.name, scores(prepared(pod).pod, nodes.map(hostOf))]),
      ),
    ).toEqual(real);
    expect(new Set(Object.values(real).flat()).size).toBeGreaterThan(100);
    process.stdout.write(
      `scores: ${ranked.length * names.length} pairs, ${held.length} pods held\n`,
    );
  } finally {
    await plane.stop();
  }
});
