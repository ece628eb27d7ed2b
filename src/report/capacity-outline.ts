/** What `capacity` says, before it is laid out as text or as Markdown. */
import { MOST_NAMED, count, percent } from '../model/text';
import { Change, differs, PoolChange, ScenarioChange } from '../operations/capacity/changes';
import { describeNodesToAdd } from '../operations/capacity/pools';
import {
  CapacityReport,
  CapacityScenario,
  PoolCapacity,
  UnplacedPods,
} from '../operations/capacity/types';
import { describeMachines } from '../simulation/sizing/machine-count';

/** One scenario. */
export interface Section {
  readonly title: string;
  readonly fits: CapacityScenario['fits'];
  readonly summary: string;
  /** The first is the heading. Empty when there is nothing to list. */
  readonly rows: readonly (readonly string[])[];
  readonly remarks: readonly string[];
}

type Column<T> = readonly [heading: string, cellOf: (item: T) => string | number | undefined];

export const ALLOWANCE =
  'The scheduler spreads pods where this packs them: allow for about a tenth more nodes.';

const VERDICTS = { yes: 'fits', no: 'does not fit', unproved: 'is not proved to fit' };
const MOST_UNPLACED = 4 * MOST_NAMED;

const POOL_COLUMNS: readonly Column<PoolCapacity>[] = [
  ['POOL', ({ name }) => name],
  ['NODES', ({ nodes }) => nodes],
  ['LEAST', ({ leastNodes }) => leastNodes],
  ['NOW', ({ currentNodes }) => currentNodes],
  ['MAX', ({ maxNodes }) => maxNodes],
  ['MACHINES', ({ machines }) => describeMachines(machines) || undefined],
  [
    'BINDS',
    (pool) =>
      pool.bindingResource ??
      (pool.nodes > 0 && pool.usage.length === 0 ? 'size unknown' : undefined),
  ],
  ['USED', shareCell('used')],
  ['DAEMONSETS', shareCell('daemonSets')],
  ['RESERVED', shareCell('reserved')],
  ['MONTHLY', ({ monthlyCost }) => (monthlyCost === undefined ? undefined : money(monthlyCost))],
];

const CHANGE_COLUMNS: readonly Column<PoolChange>[] = [
  ['POOL', ({ name }) => name],
  ['NODES', ({ nodes }) => describeChange(nodes, String)],
  ['MACHINES', machinesCell],
  ['MONTHLY', ({ monthlyCost }) => monthlyCost && describeChange(monthlyCost, money)],
];

/** @param changes with these, it lists the pools that differ from the base, and no others */
export function outlineCapacity(
  { scenarios }: CapacityReport,
  changes?: readonly ScenarioChange[],
): Section[] {
  const sections = scenarios.map((scenario, index): Section => {
    const change = changes?.[index];
    const inUse = scenario.pools.filter(({ nodes, currentNodes }) => nodes > 0 || currentNodes);
    return {
      title: scenario.zone === undefined ? scenario.name : `${scenario.name} (${scenario.zone})`,
      fits: scenario.fits,
      summary: change ? summarizeChange(change) : summarize(scenario),
      rows: change ? rowsOf(change.pools, CHANGE_COLUMNS) : rowsOf(inUse, POOL_COLUMNS),
      remarks: remarksOn(scenario),
    };
  });
  const [steady, ...others] = sections;
  const detailsOf = ({ rows, remarks }: Section): string => JSON.stringify([rows, remarks]);
  const shortened = (section: Section): Section =>
    steady.rows.length > 0 && detailsOf(section) === detailsOf(steady)
      ? { ...section, summary: `${section.summary}, as in steady`, rows: [], remarks: [] }
      : section;
  return [steady, ...others.map(shortened)];
}

function summarize({ fits, nodes, leastNodes, monthlyCost }: CapacityScenario): string {
  const bound = leastNodes < nodes ? ` (at least ${leastNodes})` : '';
  const cost = monthlyCost === undefined ? '' : `, ${money(monthlyCost)} a month`;
  return `${VERDICTS[fits]}, ${count(nodes, 'node')}${bound}${cost}`;
}

function summarizeChange({ fits, nodes, monthlyCost }: ScenarioChange): string {
  const before = differs(fits) ? ` (the base ${VERDICTS[fits.before]})` : '';
  const size = differs(nodes)
    ? `nodes ${describeChange(nodes, String)}`
    : `still ${count(nodes.after, 'node')}`;
  const cost = monthlyCost ? `, monthly cost ${describeChange(monthlyCost, money)}` : '';
  return `${VERDICTS[fits.after]}${before}, ${size}${cost}`;
}

export function remarksOn(scenario: CapacityScenario): string[] {
  const { zone, unplaced, fixes, nodesToAdd, notes } = scenario;
  const hidden = unplaced.length - MOST_UNPLACED;
  return [
    ...unplaced.slice(0, MOST_UNPLACED).map(describeUnplaced),
    ...(hidden > 0 ? [`and pods of ${count(hidden, 'more workload')}`] : []),
    ...nodesToAdd.map((each) => `add ${describeNodesToAdd(each, zone)}`),
    ...fixes.map((fix) => `fix: ${fix}`),
    ...notes.map((note) => `note: ${note}`),
  ];
}

function describeUnplaced({ path, pods, wanted, reason }: UnplacedPods): string {
  const some = pods === wanted ? count(pods, 'pod') : `${pods} of the ${wanted} pods`;
  return `no place for ${some} of ${path}${reason ? `: ${reason}` : ''}`;
}

/** Leaves out a column that no row has a value for. */
function rowsOf<T>(items: readonly T[], columns: readonly Column<T>[]): string[][] {
  if (items.length === 0) return [];
  const shown = columns.filter(([, cellOf]) => items.some((item) => cellOf(item) !== undefined));
  return [
    shown.map(([heading]) => heading),
    ...items.map((item) => shown.map(([, cellOf]) => String(cellOf(item) ?? '-'))),
  ];
}

function shareCell(share: 'used' | 'daemonSets' | 'reserved'): Column<PoolCapacity>[1] {
  return ({ usage, bindingResource }) => {
    const binding = usage.find(({ resource }) => resource === bindingResource);
    return binding && percent(binding[share]);
  };
}

function machinesCell({ machines }: PoolChange): string | undefined {
  const [before, after] = [machines.before, machines.after].map(describeMachines);
  if (before === after) return after || undefined;
  return `${before || 'none'} to ${after || 'none'}`;
}

function describeChange(
  { before, after }: Change<number>,
  format: (amount: number) => string,
): string {
  if (before === after) return format(after);
  const sign = after > before ? '+' : '-';
  return `${format(before)} to ${format(after)} (${sign}${format(Math.abs(after - before))})`;
}

function money(amount: number): string {
  return amount.toLocaleString('en-US', { minimumFractionDigits: 2, maximumFractionDigits: 2 });
}
