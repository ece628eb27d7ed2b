import { Scenario } from '../../../src/simulation/scenario';
import { Snapshot } from '../../../src/simulation/snapshot';
import { times } from '../../support/dice';
import { nodeObject, workloadObject } from '../../support/objects';
import { apart, evenly, groupsOf, near, runningPod, viewOf } from '../../support/plan';

/** A few small nodes, the pods on them, and workloads with every kind of rule. */
export function randomObjects(dice) {
  const apps = times(dice.between(1, 3), (index) => `app${index}`);
  const nodes = dice.list(2, 4, (index) =>
    nodeObject(`n${index}`, {
      labels: { ...dice.record({ zone: ['x', 'y'] }, 0.9), ...dice.record({ disk: ['ssd'] }, 0.6) },
      allocatable: {
        cpu: String(dice.between(1, 7)),
        memory: `${dice.between(1, 7)}Gi`,
        pods: dice.pick(['2', '110', '110']),
      },
    }),
  );
  const key = () => dice.pick(['zone', 'kubernetes.io/hostname']);
  const spec = (app) => ({
    containers: [
      {
        name: 'main',
        image: 'app',
        resources: {
          requests: dice.record({ cpu: ['1', '2', '3'], memory: ['1Gi', '2Gi', '3Gi'] }, 0.7),
        },
        ports: dice.maybe(0.15, () => [{ containerPort: 80, hostPort: 80 }]),
      },
    ],
    nodeSelector: dice.record({ disk: ['ssd'] }, 0.25),
    ...dice.pick([
      {},
      {},
      {},
      apart(dice.pick(apps), key()),
      evenly(app, key()),
      evenly(dice.pick(apps), key()),
      near(dice.pick(apps), key()),
    ]),
  });
  const residents = dice.list(0, 2, (index) =>
    runningPod(
      `p${index}`,
      dice.pick(nodes).metadata.name,
      {},
      { labels: { app: dice.pick(apps) } },
    ),
  );
  const specs = apps.map(spec);
  const workloads = apps.map((app, index) =>
    workloadObject('ReplicaSet', app, specs[index], { replicas: dice.between(1, 2) }),
  );
  return [...nodes, ...residents, ...workloads];
}

export function scenarioOf(objects, pools = undefined) {
  const view = viewOf(objects, pools);
  return Scenario.of(Snapshot.of(view), groupsOf(view));
}
