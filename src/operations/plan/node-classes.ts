import { PlanContext } from './context';
import { differenceOf } from './difference';
import { Target } from './types';
import { groupBy } from '../../model/collections';
import { Host } from '../../model/host';
import { AdmittedWorkload, eligibility } from '../../scheduling/eligibility';
import { NO_LOAD } from '../../scheduling/load';
import { isReachable } from '../../scheduling/reason';
import { HostClass, hostClassifier } from '../../simulation/host-classes';
import { RoomIndex } from '../../simulation/room-index';

/** Which nodes a workload could use were they empty, judged on one node of each class. */
export class NodeClasses {
  /** The changed nodes as they are. Those of one class are alike afterwards too. */
  private readonly changed: readonly HostClass[];
  private readonly opened: readonly HostClass[];
  /** Every node as it would be. */
  private readonly afterwards: readonly HostClass[];
  private readonly rooms = new RoomIndex(() => NO_LOAD);

  /** @param workloads all that will be asked about */
  constructor(
    workloads: readonly AdmittedWorkload[],
    private readonly context: PlanContext,
  ) {
    const classify = hostClassifier(workloads);
    const afterwards = classify([...context.nodes.values()]);
    const classAfter = new Map(
      afterwards.flatMap((nodes) => nodes.map(({ name }) => [name, nodes])),
    );
    const classesOf = (targets: readonly Target[]): HostClass[] =>
      classify(targets.map(({ before }) => before)).flatMap((alike) =>
        HostClass.allOf(groupBy(alike, ({ name }) => classAfter.get(name)).values()),
      );
    this.changed = classesOf(context.changed);
    this.opened = classesOf(context.changed.filter(mayOpen));
    this.afterwards = HostClass.allOf(afterwards);
  }

  public gainsNode(admitted: AdmittedWorkload): boolean {
    const isGained = (before: Host): boolean =>
      suits(admitted, this.context.nodes.get(before.name)!) && !suits(admitted, before);
    return this.hasNode(this.opened, admitted, isGained);
  }

  public losesLastNode(admitted: AdmittedWorkload): boolean {
    const isOpen = (node: Host): boolean => suits(admitted, node);
    if (!this.hasNode(this.changed, admitted, isOpen)) return false;
    return !this.hasNode(this.afterwards, admitted, isOpen);
  }

  private hasNode(
    classes: readonly HostClass[],
    { footprint }: AdmittedWorkload,
    test: (node: Host) => boolean,
  ): boolean {
    return classes.some((alike) =>
      this.rooms.split(alike, footprint).some(({ sample }) => test(sample)),
    );
  }
}

function suits(admitted: AdmittedWorkload, node: Host): boolean {
  return isReachable(eligibility(admitted, node));
}

/** One more taint, or a cordon, can only keep pods out. */
function mayOpen(target: Target): boolean {
  const { before, after } = target;
  if (before.labels !== after.labels || (before.unschedulable && !after.unschedulable)) return true;
  return differenceOf(target).taintsLost.length > 0;
}
