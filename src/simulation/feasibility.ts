import { Distinctions } from './distinctions';
import { HostClass } from './host-classes';
import { NewNode } from './new-node';
import { NodeTemplate, templatesFor } from './node-template';
import { PodGroup } from './pod-group';
import { Snapshot } from './snapshot';
import { getOrCreate, groupBy, memoized, minBy } from '../model/collections';
import { demandsOf, modelText } from '../model/demands';
import { Host } from '../model/host';
import { Pod } from '../model/pod';
import { inGrowthOrder, isKarpenterPool, Pool } from '../model/pool';
import { AdmittedPod } from '../scheduling/admission/admit';
import { volumeCount } from '../scheduling/attachments';
import { distance } from '../scheduling/distance';
import { eligibility } from '../scheduling/eligibility';
import { mayNotSelect } from '../scheduling/intent';
import { Doubt, Fit, isReachable } from '../scheduling/reason';

/**
 * The nodes that would take a pod if nothing else ran there. Pods with the same nodes mostly share
 * one object, so what is known of it is worked out once.
 */
export interface FeasibleNodes {
  readonly nodes: readonly Host[];
  /** The same nodes, class by class. */
  readonly classes: readonly (readonly Host[])[];
  /** The nodes that pools could add, whether or not they are at their limits. */
  readonly templates: readonly NodeTemplate[];
}

/** One pod on one node, with nothing else there. */
export type Judge = (admitted: AdmittedPod, node: Host) => Fit;

/** Works out where each pod can go, once. */
export class Feasibility {
  public readonly templates: readonly NodeTemplate[];
  private readonly templatesByPool: ReadonlyMap<Pool, NodeTemplate[]>;
  private readonly byPod = new Map<Pod | PodGroup, FeasibleNodes>();
  private readonly byDemands = new Map<string, FeasibleNodes>();
  private readonly shared = new Map<string, FeasibleNodes>();
  private lastId = 0;
  private readonly idOf = memoized((_: object) => ++this.lastId);

  /** @param pods all that will be asked about */
  constructor(
    private readonly snapshot: Snapshot,
    pods: readonly AdmittedPod[],
    private readonly judge: Judge,
  ) {
    this.templates = templatesFor(snapshot, pods);
    this.templatesByPool = groupBy(this.templates, ({ headroom }) => headroom.pool);
  }

  public of(group: PodGroup): FeasibleNodes {
    const { pinnedTo } = group;
    if (pinnedTo) return getOrCreate(this.byPod, group, () => this.onlyOn(pinnedTo, group));
    return getOrCreate(this.byPod, group.pod, () =>
      getOrCreate(this.byDemands, demandsKey(group), () => this.anywhere(group)),
    );
  }

  private onlyOn(node: Host, group: PodGroup): FeasibleNodes {
    const isFeasible = this.judge(group, node).verdict !== 'no';
    return this.share(isFeasible ? [new HostClass([node])] : [], []);
  }

  private anywhere(admitted: AdmittedPod): FeasibleNodes {
    const { pools, emptyRooms } = this.snapshot.base;
    const distinctions = Distinctions.of([admitted]);
    const candidates = pools.candidatesFor(admitted);
    const classes = candidates
      .flatMap((pool) => pools.classesOf(pool, distinctions))
      .flatMap((alike) => emptyRooms.split(alike, admitted.footprint))
      .filter(({ sample }) => this.judge(admitted, sample).verdict !== 'no');
    const templates = inGrowthOrder(candidates)
      .flatMap((pool) => this.templatesByPool.get(pool) ?? [])
      .filter((template) => suits(template, admitted, this.snapshot));
    return this.share(classes, templates);
  }

  private share(
    hostClasses: readonly HostClass[],
    templates: readonly NodeTemplate[],
  ): FeasibleNodes {
    const keyOf = ({ group, except }: HostClass): string =>
      group.length === 1
        ? group[0].name
        : `#${this.idOf(group)} ${[...except].map(({ name }) => name)}`;
    const key = `${hostClasses.map(keyOf).join(';')} ${templates.map(this.idOf)}`;
    return getOrCreate(this.shared, key, () => {
      const classes = hostClasses.map(({ hosts }) => hosts);
      return { nodes: classes.flat(), classes, templates };
    });
  }
}

/** Equal for pods that every empty node treats alike, as those of many workloads are. */
export function demandsKey(admitted: AdmittedPod & { daemon?: Pod }): string {
  const { pod, daemon, volumes, devices, refusals, doubts, footprint } = admitted;
  const attached = [...(footprint.volumes ?? [])].map(([driver, own]) => [
    driver,
    volumeCount(own),
  ]);
  const rest = modelText([pod.nodeName, volumes, attached, devices, refusals, doubts]);
  return `${demandsOf(pod)} ${daemon && demandsOf(daemon)} ${rest}`;
}

/** Whether a new node would take a pod beside its DaemonSets, the pods of other nodes aside. */
export function suits(template: NodeTemplate, admitted: AdmittedPod, snapshot: Snapshot): boolean {
  if (!NewNode.from(template).roomFor(admitted)?.pods) return false;
  return !isUnlikely(template, admitted, snapshot);
}

/** What a template leaves open about a pod, on the shape that suits it best. */
export function doubtsOn(
  { shapes, agents }: NodeTemplate,
  admitted: AdmittedPod,
): readonly Doubt[] {
  const fits = shapes.map((shape) => eligibility(admitted, shape, agents.load));
  return minBy(fits.filter(isReachable), distance)?.doubts ?? [];
}

/**
 * On a real cluster, nobody should wait for a node whose pool merely fails to rule out the label
 * that the pod needs. Only Karpenter picks a node to suit the pod.
 */
export function isUnlikely(
  template: NodeTemplate,
  admitted: AdmittedPod,
  { base }: Snapshot,
): boolean {
  if (base.nodes.length === 0 || isKarpenterPool(template.headroom.pool)) return false;
  return mayNotSelect(admitted.pod, doubtsOn(template, admitted));
}
