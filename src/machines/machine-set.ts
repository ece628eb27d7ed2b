// A pool may allow a thousand types, and an app have a thousand pods. So nothing here is done for
// each pod: a set is divided by a label once, a requirement is tested once for each value, pods
// that leave the same values get the same set, and a set finds its largest machines once.

import { MachineCatalog } from './catalog';
import { GPU_RESOURCES } from './devices';
import { frontier } from './frontier';
import { isCurrentGeneration } from './generations';
import { labelRules, LabelValue, UNKNOWN } from './label-rules';
import { canonicalKey } from './labels';
import { MachineType } from './machine-type';
import { KnownMachine, PoolMachine, Sizing, unknownMachine } from './pool-machine';
import { RequirementProblem } from './requirements';
import { typesMeeting } from './types-meeting';
import { getOrCreate, groupBy, memoized } from '../model/collections';
import { modelText } from '../model/demands';
import { Bound, Machine, MachinePart, MachineSet } from '../model/machine';
import { formatRequirement, Requirement, satisfies } from '../model/selector';

/** What all the sets of alike pools share. */
export interface MachineSource {
  readonly catalog: MachineCatalog;
  readonly sizing: Sizing;
  readonly isChosen: boolean;
  /** The pool lists its types by name, so a pod can ask for no other. */
  readonly isListed: boolean;
  readonly machineOf: (type: MachineType) => PoolMachine;
}

/** For each machine that may not have a label which was asked for, that label's key. */
type Doubts = ReadonlyMap<Machine, string>;

const sourcesOf = memoized((_: MachineCatalog) => new Map<string, MachineSource>());

export function machineSource(facts: Omit<MachineSource, 'machineOf'>): MachineSource {
  const { catalog, sizing, isChosen, isListed } = facts;
  return getOrCreate(sourcesOf(catalog), modelText([sizing, isChosen, isListed]), () => ({
    ...facts,
    machineOf: memoized((type: MachineType) => new KnownMachine(type, sizing)),
  }));
}

/** A machine for each problem behind which a type may hide that we do not know. */
export function standInsFor(problems: readonly RequirementProblem[]): PoolMachine[] {
  return problems
    .filter(({ kind, definite }) => !definite && ['unknown-name', 'no-such-machine'].includes(kind))
    .map(({ key, value }) => unknownMachine(key, value));
}

const alternativesOf = memoized((source: MachineSource) => {
  const { types } = typesMeeting([], source.sizing.platform, source.catalog);
  const chosen = { ...source, isChosen: true, isListed: true };
  const all = types.map(source.machineOf);
  const families = [...groupBy(all, ({ family }) => family)];
  return new Map([
    ...families.map(([family, alike]) => [family, new Machines(chosen, alike)] as const),
    [undefined, new Machines(chosen, all)],
  ]);
});

const currentAlternativesOf = memoized((source: MachineSource) => {
  const { types } = typesMeeting([], source.sizing.platform, source.catalog);
  const chosen = { ...source, isChosen: true, isListed: true };
  return new Machines(chosen, types.filter(isCurrentGeneration).map(source.machineOf));
});

export class Machines implements MachineSet {
  public readonly isChosen: boolean;
  public readonly isSure: boolean;
  private readonly columns = new Map<string, Map<LabelValue, PoolMachine[]>>();
  private readonly byRequirement = new Map<string, Machines>();
  private readonly byValues = new Map<string, Machines>();
  private readonly frontiers = new Map<string, Machine[]>();
  private readonly alikeIn = new Map<string, boolean>();
  private knownGpuResources?: string[];

  constructor(
    private readonly source: MachineSource,
    public readonly all: readonly PoolMachine[],
    private readonly doubts: Doubts = new Map(),
  ) {
    this.isChosen = source.isChosen;
    this.isSure = all.some((machine) => !doubts.has(machine));
  }

  public get gpuResources(): readonly string[] {
    const isOffered = (resource: string): boolean =>
      this.all.some((machine) => machine.hasGpu && machine.offers(resource, 'lower')! > 0n);
    this.knownGpuResources ??= GPU_RESOURCES.map(([, resource]) => resource).filter(isOffered);
    return this.knownGpuResources;
  }

  public decides(key: string): boolean {
    return labelRules(this.source.sizing.platform).has(this.canonical(key));
  }

  public valuesOf(key: string): string[] {
    return [...this.column(key).keys()].filter((value) => typeof value === 'string');
  }

  public areAlikeIn(resource: string): boolean {
    return getOrCreate(this.alikeIn, resource, () => {
      return new Set(this.all.map((machine) => machine.offers(resource, 'upper'))).size === 1;
    });
  }

  public doubtAbout(machine: Machine): string | undefined {
    return this.doubts.get(machine);
  }

  public meeting(requirement: Requirement): Machines {
    const question = formatRequirement(requirement);
    return getOrCreate(this.byRequirement, question, () => this.narrow(requirement));
  }

  public splitBy(key: string, standsAlone: (value: string) => boolean): MachinePart[] {
    const isAlone = (value: LabelValue): value is string =>
      typeof value === 'string' && standsAlone(value);
    const partOf = (value: LabelValue): LabelValue | true =>
      typeof value === 'string' && !standsAlone(value) ? true : value;
    return [...groupBy(this.column(key).keys(), partOf).values()].map((values) => ({
      value: values.find(isAlone),
      machines: this.withValues(key, values),
    }));
  }

  public decisive(
    resources: readonly string[],
    bound: Bound,
    limited: readonly string[] = [],
  ): Machine[] {
    return getOrCreate(this.frontiers, `${bound} ${resources} ${limited}`, () => {
      const sizeOf = (machine: Machine): number[] =>
        resources.map((resource) => Number(machine.offers(resource, bound) ?? Infinity));
      const savingsOf = (machine: Machine): number[] =>
        limited.map((resource) => -Number(machine.cost(resource, bound)));
      if (bound === 'lower' && !this.isChosen) {
        return frontier(this.all, (machine) => sizeOf(machine).map((amount) => -amount));
      }
      const counted = this.all.filter((machine) => bound === 'upper' || !this.doubts.has(machine));
      return frontier(counted, (machine) => [...savingsOf(machine), ...sizeOf(machine)]);
    });
  }

  public alternatives(family?: string): MachineSet {
    return alternativesOf(this.source).get(family) ?? new Machines(this.source, []);
  }

  public currentAlternatives(): MachineSet {
    return currentAlternativesOf(this.source);
  }

  private narrow(requirement: Requirement): Machines {
    const { key, operator, values = [] } = requirement;
    const column = this.column(key);
    const candidates = operator === 'In' ? [...new Set(values)] : [...column.keys()];
    const met = candidates.filter(
      (value) => value !== UNKNOWN && column.has(value) && satisfies(requirement, value),
    );
    const sure = this.withValues(key, met);

    const namesOthers = met.length === 0 || (operator === 'In' && met.length < candidates.length);
    const doubtful = column.get(UNKNOWN) ?? [];
    const added = [...doubtful, ...(namesOthers ? this.standIns(requirement) : [])];
    if (added.length === 0) return sure;
    const doubts = new Map([...this.doubts, ...added.map((machine) => [machine, key] as const)]);
    return new Machines(this.source, [...sure.all, ...added], doubts);
  }

  private standIns(requirement: Requirement): PoolMachine[] {
    const { sizing, catalog, isListed } = this.source;
    if (isListed) return [];
    return standInsFor(typesMeeting([requirement], sizing.platform, catalog).problems);
  }

  private withValues(key: string, values: readonly LabelValue[]): Machines {
    const column = this.column(key);
    if (values.length === column.size) return this;
    const choice = JSON.stringify([key, values.map((value) => value === UNKNOWN || value)]);
    return getOrCreate(this.byValues, choice, () => {
      const left = values.flatMap((value) => column.get(value)!);
      return new Machines(this.source, left, this.doubts);
    });
  }

  private column(key: string): Map<LabelValue, PoolMachine[]> {
    return getOrCreate(this.columns, key, () => {
      const current = this.canonical(key);
      return groupBy(this.all, (machine) => machine.label(current));
    });
  }

  private canonical(key: string): string {
    return canonicalKey(key, this.source.sizing.platform);
  }
}
