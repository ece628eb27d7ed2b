/** What the engine asks of a pool's machine types. The folder `machines` answers it. */
import { Quantity } from './quantity';
import { Requirement } from './selector';

/** An end of a size's range. What holds at the lower is a yes, and fails at the upper a no. */
export type Bound = 'lower' | 'upper';

/** A node of one machine type, on one pool. */
export interface Machine {
  readonly name: string;
  /** Absent for a type that we do not know. */
  readonly family?: string;
  /** Likewise. */
  readonly cloud?: string;
  readonly hasGpu: boolean;
  /** What the cloud sells it with. */
  advertised(resource: string): Quantity | undefined;
  /** What reaches pods. Undefined when there is no known upper bound. */
  offers(resource: string, bound: Bound): Quantity | undefined;
  /** What it uses of its pool's limit: the most that it may for `lower`, the least for `upper`. */
  cost(resource: string, bound: Bound): Quantity;
}

/** The machines among which a node is still to be chosen. Equal questions share their work. */
export interface MachineSet {
  readonly all: readonly Machine[];
  /** Karpenter picks one to suit the pods. Any other pool may give any of them. */
  readonly isChosen: boolean;
  /** Whether one of them is known to have the labels that were asked for. */
  readonly isSure: boolean;
  /** The GPU resources that some of them offer. */
  readonly gpuResources: readonly string[];
  /** Whether the machine type decides a label. */
  decides(key: string): boolean;
  /** The values of such a label that are known among them. */
  valuesOf(key: string): readonly string[];
  /** Whether all have the same upper bound of a resource. */
  areAlikeIn(resource: string): boolean;
  /** The label that was asked for, and that this machine may or may not have. */
  doubtAbout(machine: Machine): string | undefined;
  /** Those that meet a requirement on such a label, or may. */
  meeting(requirement: Requirement): MachineSet;
  /** One part for each value that stands alone, then for other values, none and an unknown one. */
  splitBy(key: string, standsAlone: (value: string) => boolean): MachinePart[];
  /**
   * The few that decide what fits: those that no other outdoes in all of these resources. At the
   * lower bound of a set that is not chosen, those that outdo no other.
   * @param limited a machine that costs less of one of these is not outdone
   */
  decisive(resources: readonly string[], bound: Bound, limited?: readonly string[]): Machine[];
  /** The machines that the pool could be given instead: all of its platform, or one family. */
  alternatives(family?: string): MachineSet;
  /** Those of its platform that are of a current generation. */
  currentAlternatives(): MachineSet;
}

export interface MachinePart {
  /** Present if it stands alone. */
  readonly value?: string;
  readonly machines: MachineSet;
}

/** `an r6i.xlarge`, `a c6i.large`: the article goes by how the first letter is spoken. */
export function aMachine(name: string): string {
  return `${/^[aefhilmnorsx]/.test(name) ? 'an' : 'a'} ${name}`;
}
