/**
 * Whether an app leaves room for one more pod. Mostly its packing shows so at once. Where that is
 * full, another packing might not be, so all the pods are fitted again with this one among them.
 */
import { AppShortage, isService, surgeOf, WorkloadGroup } from './workload-groups';
import { getOrCreate } from '../../model/collections';
import { hasKnownPriority, mayOutrank, priorityOf } from '../../scheduling/admission/priority';
import { Load } from '../../scheduling/load';
import { Fit } from '../../scheduling/reason';
import { maySelect } from '../new-node';
import { Packing } from '../packing';
import { hasPodRules, isCertain, selectionKey } from '../pod-group';
import { Scenario } from '../scenario';
import { Budget } from '../search/search';
import { Shortage, soloShortages } from '../shortages';
import { simulate } from '../simulate';

/** The app is fitted again at most so often. Most answers follow from those of other pods. */
const MOST_TRIALS = 24;

export type Spare = 'yes' | 'unproved' | AppShortage;

interface Trial {
  readonly extra: WorkloadGroup;
  readonly spare: Spare;
}

export class SpareRoom {
  private readonly answers = new Map<WorkloadGroup, Spare>();
  private readonly trials: Trial[] = [];
  private readonly byPriority = new Map<number, SpareRoom>();

  constructor(
    private readonly packing: Packing,
    private readonly budget: Budget,
  ) {}

  public for(group: WorkloadGroup): Spare {
    return getOrCreate(this.answers, group, () => {
      const spare = this.find(group);
      if (spare === 'yes' || group.pod.neverPreempts) return spare;
      const { groups } = spare === 'unproved' ? this.packing.scenario : spare;
      if (!groups.some((other) => mayOutrank(group, other))) return spare;
      return hasKnownPriority(group.pod) ? this.byPreempting(group) : 'unproved';
    });
  }

  /** Pods of lower priority give way, so the room beside the others decides. */
  private byPreempting(group: WorkloadGroup): Spare {
    const priority = priorityOf(group);
    const amongPeers = getOrCreate(this.byPriority, priority, () => {
      const { scenario } = this.packing;
      const staying = scenario.groups.filter(
        (other) => !hasKnownPriority(other.pod) || priorityOf(other) >= priority,
      );
      return new SpareRoom(
        simulate(scenario.withGroups(staying), this.budget).packing,
        this.budget,
      );
    });
    const spare = amongPeers.find(group);
    if (typeof spare !== 'string') {
      return spare.groups.some((other) => mayOutrank(group, other)) ? 'unproved' : spare;
    }
    // The scheduler takes its victims from one node, and a rule about pods may reach further.
    return this.needsOnlyRoom(group) ? spare : 'unproved';
  }

  private find(group: WorkloadGroup): Spare {
    const extra = isService(group) ? surgeOf(group) : { ...group, count: 1 };
    // A pod whose size is in doubt by itself has been reported for that.
    const bound = group.fitted.reachable.every(hasSizeDoubt) ? 'upper' : 'lower';
    if (this.packing.hasRoomFor(extra, bound)) return 'yes';
    if (!isCertain(group)) return 'unproved';

    const [scenario, added] = this.scenarioWith(extra, group);
    const [alone] = soloShortages(scenario, [added]);
    if (alone) return ofApp(alone, this.packingLacking(extra));
    const known = this.trials.find((trial) => this.implies(trial, extra));
    if (known || this.trials.length === MOST_TRIALS) return known?.spare ?? 'unproved';

    const { verdict, shortages, packing } = simulate(scenario, this.budget);
    const addsDoubt = bound === 'lower' && packing.doubtfulCount > this.packing.doubtfulCount;
    const found = verdict === 'yes' && !addsDoubt ? 'yes' : 'unproved';
    const spare = verdict === 'no' ? ofApp(shortages[0], packing) : found;
    this.trials.push({ extra, spare });
    return spare;
  }

  /** One more replica joins its group, since the bounds on one group are the sharpest. */
  private scenarioWith(extra: WorkloadGroup, group: WorkloadGroup): [Scenario, WorkloadGroup] {
    const { scenario } = this.packing;
    if (!isService(group) || extra.pod !== group.pod) {
      return [scenario.withGroups([...scenario.groups, extra]), extra];
    }
    const larger = { ...group, count: group.count + 1 };
    return [
      scenario.withGroups(scenario.groups.map((each) => (each === group ? larger : each))),
      larger,
    ];
  }

  private packingLacking(extra: WorkloadGroup): Packing {
    const { scenario } = this.packing;
    return new Packing(scenario.withGroups([...scenario.groups, extra]), this.packing);
  }

  /** Of two pods that differ only in size, the smaller fits wherever the larger does. */
  private implies({ extra: tried, spare }: Trial, extra: WorkloadGroup): boolean {
    const { scenario } = this.packing;
    if (spare === 'unproved' || scenario.feasibleNodes(tried) !== scenario.feasibleNodes(extra)) {
      return false;
    }
    const [smaller, larger] = spare === 'yes' ? [extra, tried] : [tried, extra];
    return (
      isAtMost(smaller.footprint, larger.footprint) &&
      selectionKey(tried) === selectionKey(extra) &&
      [tried, extra].every((each) => this.needsOnlyRoom(each))
    );
  }

  private needsOnlyRoom({ pod, footprint }: WorkloadGroup): boolean {
    const { groups, snapshot } = this.packing.scenario;
    const others = [...groups, ...snapshot.base.daemonSets.all];
    return (
      !hasPodRules(pod) &&
      pod.hostPorts.length === 0 &&
      !footprint.volumes &&
      !others.some((other) => maySelect(other.pod, pod))
    );
  }
}

function hasSizeDoubt({ doubts }: Fit): boolean {
  return doubts.some(({ kind }) => kind === 'resource');
}

function isAtMost(a: Load, b: Load): boolean {
  return [...a.used].every(([resource, amount]) => amount <= (b.used.get(resource) ?? 0n));
}

function ofApp(shortage: Shortage, packing: Packing): AppShortage {
  return { ...shortage, groups: shortage.groups as readonly WorkloadGroup[], packing };
}
