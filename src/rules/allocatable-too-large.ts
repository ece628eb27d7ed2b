import { Rule, Violation } from './rule';
import { catalogOf, expectedMemory, MachineCatalog, PoolChoice } from '../machines';
import { poolChoices } from './support/pool-choices';
import { roundDown } from '../advice/machine-steps';
import { minBy } from '../model/collections';
import { aMachine, Machine, MachineSet } from '../model/machine';
import { Pool } from '../model/pool';
import { formatEstimate, formatQuantity, Quantity, smaller } from '../model/quantity';
import { formatResource, isBasicResource, isGpuResource } from '../model/resources';
import { Severity } from '../model/settings';
import { NVIDIA_GPU } from '../model/well-known';

/** No measured node offers more than so many hundredths of the memory that Karpenter expects. */
const MOST_PERCENT_OF_EXPECTED = 105n;

/** The most that a machine can be believed to offer. */
interface Ceiling {
  readonly machine: Machine;
  readonly most: Quantity;
  /** In words, such as `at most 31.5Gi`. */
  readonly text: string;
}

export const allocatableTooLarge: Rule = {
  id: 'allocatable-too-large',
  severity: Severity.WARNING,
  summary: 'A pool declares more allocatable than its machine can offer.',
  *check(context) {
    for (const [pool, choice] of poolChoices(context)) {
      const [shape] = pool.shapes;
      const machines = shape?.open?.machines;
      if (!machines) continue;
      for (const [resource, declared] of shape.allocatable) {
        const ceiling = ceilingOf(resource, machines, choice, catalogOf(context.inventory));
        if (ceiling && declared > ceiling.most) yield violation(pool, resource, declared, ceiling);
      }
    }
  },
};

/** That of the largest machine if the pods choose, and else that of the smallest. */
function ceilingOf(
  resource: string,
  machines: MachineSet,
  choice: PoolChoice,
  catalog: MachineCatalog,
): Ceiling | undefined {
  const candidates = machines.isChosen ? machines.decisive([resource], 'upper') : machines.all;
  const ceilings = candidates.flatMap((machine): Ceiling[] => {
    const most = machine.offers(resource, 'upper');
    if (most === undefined) return [];
    // A GPU can be shared out as any number, under any name.
    if (isGpuResource(resource)) {
      return lacksGpus(machines, machine) ? [{ machine, most: 0n, text: 'none' }] : [];
    }
    if (!isBasicResource(resource) && resource !== 'pods') return [];

    const type = resource === 'memory' && catalog.find(machine.name);
    const expected = type && expectedMemory(type, choice.platform, choice.settings);
    const isMeasured = most === machine.offers(resource, 'lower');
    if (!expected || isMeasured) {
      return [{ machine, most, text: `at most ${formatEstimate(resource, most, 'up')}` }];
    }
    const likely = smaller(most, (expected * MOST_PERCENT_OF_EXPECTED) / 100n);
    return [{ machine, most: likely, text: `about ${formatEstimate(resource, expected, 'down')}` }];
  });
  return minBy(ceilings, ({ most }) => Number(most));
}

function lacksGpus(machines: MachineSet, machine: Machine): boolean {
  const mayHave = (each: Machine): boolean =>
    each.hasGpu || each.offers(NVIDIA_GPU, 'upper') !== 0n;
  return machines.isChosen ? !machines.all.some(mayHave) : !mayHave(machine);
}

function violation(pool: Pool, resource: string, declared: Quantity, ceiling: Ceiling): Violation {
  const { machine, most, text } = ceiling;
  const sure = roundDown(resource, machine.offers(resource, 'lower')!);
  const lower = `lower it to ${formatQuantity(resource, sure)}`;
  return {
    pool,
    message: `declares ${formatResource(resource, declared)}, but ${aMachine(machine.name)} offers ${text}`,
    fix: `leave ${resource} out of allocatable, or ${most > 0n ? lower : 'choose a machine that has it'}`,
  };
}
