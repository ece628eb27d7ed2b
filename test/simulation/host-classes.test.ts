import fc from 'fast-check';
import { eligibility } from '../../src/scheduling/eligibility';
import { boundClaim, mounting } from '../scheduling/storage';
import { Dice, times } from '../support/dice';
import { fittedAlone, inventoryOf } from '../support/engine';
import { nodeObject, workloadObject } from '../support/objects';
import {
  randomContainers,
  randomLabels,
  randomNode,
  randomSelection,
  randomTerm,
} from '../support/random-objects';

test('judging one host of each class gives what judging every node gives', () => {
  let [nodeCount, classCount] = [0, 0];
  fc.assert(
    fc.property(fc.noBias(fc.nat()), (seed) => {
      const dice = new Dice(seed);
      const names = times(40, (index) => `node-${index}`);
      const models = times(3, () => randomNode(dice, 'model'));
      const nodes = names.map((name) => {
        const { spec, status } = dice.chance(0.2)
          ? { ...dice.pick(models), spec: dice.pick(models).spec }
          : dice.pick(models);
        return {
          ...nodeObject(name, {
            labels: {
              ...randomLabels(dice),
              ...dice.record({ 'topology.kubernetes.io/zone': ['a', 'b'] }, 0.5),
            },
          }),
          spec,
          status,
        };
      });
      const volume = boundClaim('v', {
        terms: [randomTerm(dice, names)],
        labels: dice.record({ 'topology.kubernetes.io/zone': ['a'] }, 0.5),
      });
      const workloads = dice.list(1, 2, (index) =>
        workloadObject(dice.pick(['Deployment', 'DaemonSet']), `app-${index}`, {
          ...randomSelection(dice, names),
          ...randomContainers(dice, { portOdds: 0 }),
          ...dice.maybe(0.2, () => mounting('v')),
          nodeName: dice.maybe(0.1, () => dice.pick(names)),
          topologySpreadConstraints: dice.maybe(0.2, () => [
            { maxSkew: 1, topologyKey: 'tier', whenUnsatisfiable: 'DoNotSchedule' },
          ]),
        }),
      );
      const inventory = inventoryOf([...nodes, ...volume, ...workloads]);
      const pool = { name: 'all', path: 'all', shapes: [], hosts: [...inventory.nodes.values()] };
      const summary = ({ verdict, reasons }) => `${verdict} ${reasons.map(({ kind }) => kind)}`;

      for (const fitted of fittedAlone(inventory, [pool])) {
        const { classes } = fitted.fits()[0];
        const byClass = classes.flatMap((fit) =>
          fit.on.hosts.map(({ name }) => `${name} ${summary(fit)}`),
        );
        expect(byClass.sort()).toEqual(
          pool.hosts.map((host) => `${host.name} ${summary(eligibility(fitted, host))}`).sort(),
        );
        nodeCount += names.length;
        classCount += classes.length;
      }
    }),
    { seed: 1, numRuns: 200, endOnFailure: true },
  );
  expect(classCount).toBeLessThan(nodeCount * 0.7);
});
