import { narrowShape, narrowToLabels } from './narrow-shape';
import { NodeTemplate } from './node-template';
import { Snapshot } from './snapshot';
import { minBy } from '../model/collections';
import { Host } from '../model/host';
import { Pod } from '../model/pod';
import { selects } from '../model/selector';
import { LABEL } from '../model/well-known';
import { AdmittedPod } from '../scheduling/admission/admit';
import { distance } from '../scheduling/distance';
import { eligibility } from '../scheduling/eligibility';
import { decide } from '../scheduling/fit';
import {
  Allowance,
  AT_LEAST,
  AT_MOST,
  Load,
  NO_LOAD,
  Room,
  roomFor,
  roomIn,
  Sized,
  sizesOf,
  withPods,
} from '../scheduling/load';
import { unknownDomain } from '../scheduling/neighbours';
import { Doubt, Fit, Reason } from '../scheduling/reason';

/** Pods with several affinity terms multiply a node's shapes. Past this many, the rest are lost. */
const MOST_SHAPES = 64;

/**
 * A node that a pool could add. It starts with its DaemonSets, and with every shape of its
 * template. Each pod that is added leaves only the shapes that suit it and all those before it, so
 * any shape that is left is a node that takes them all. A pod's selector narrows a shape's machines,
 * and a machine counts only while it holds the whole load.
 */
export class NewNode {
  public static from(
    template: NodeTemplate,
    name: string = '(new)',
    shapes: readonly Host[] = template.shapes,
  ): NewNode {
    const { agents, unknownKeys } = template;
    const labels = new Map(shapes[0].labels).set(LABEL.hostname, name);
    for (const key of unknownKeys) labels.set(key, unknownDomain(name));
    return new NewNode(template, { ...shapes[0], name, labels }, shapes, agents.load);
  }

  private constructor(
    public readonly template: NodeTemplate,
    /** The node as the pods of other nodes see it. */
    public readonly node: Host,
    public readonly shapes: readonly Host[],
    public readonly load: Load,
    /** It may refuse a pod that one of the lost shapes would take. */
    public readonly hasLostShapes: boolean = false,
  ) {}

  /** How many more of a pod its best shape takes. Undefined when it refuses the pod, room aside. */
  public roomFor(admitted: AdmittedPod, allowance: Allowance = AT_MOST): Room | undefined {
    const roomOn = (shape: Host): Room => roomFor(admitted.footprint, shape, this.load, allowance);
    const rooms = this.shapes.flatMap((shape) => {
      if (shape.open && narrowToLabels(shape, admitted).length === 0) return [];
      const room = roomOn(shape);
      // Counting is cheaper than the other filters, and a full node refuses the pod either way.
      if (room.pods === 0) return [room];
      const hasSameMachines = ({ open }: Host): boolean => open?.machines === shape.open?.machines;
      return narrowShape(shape, admitted).map((left) =>
        hasSameMachines(left) ? room : roomOn(left),
      );
    });
    return minBy(rooms, ({ pods }) => -pods);
  }

  /** What it leaves open about so many more of a pod. */
  public doubtsAbout(admitted: AdmittedPod, count: number): readonly Doubt[] {
    return this.nearestShape(admitted, withPods(this.load, admitted.footprint, count - 1)).doubts;
  }

  /**
   * The sizes that hold its pods, less those that another outdoes at no higher cost.
   * @param limited the resources in which cost is counted
   */
  public sizesHolding(
    allowance: Allowance,
    limited: readonly string[],
    resources: readonly string[] = [...this.load.used.keys()],
  ): Sized[] {
    return this.shapes
      .flatMap((shape) => sizesOf(shape, resources, allowance, limited))
      .filter((sized) => roomIn(sized, NO_LOAD, this.load).pods > 0);
  }

  /** The node with these pods on it too, or why it cannot take them. */
  public tryAdd(admitted: AdmittedPod, count: number = 1): NewNode | readonly Reason[] {
    const { footprint } = admitted;
    const shapes = this.shapes
      .flatMap((shape) => narrowShape(shape, admitted))
      .filter((shape) => roomFor(footprint, shape, this.load).pods >= count);
    if (shapes.length === 0) {
      return this.nearestShape(admitted, withPods(this.load, footprint, count - 1)).reasons;
    }
    const kept = shapes.slice(0, Math.max(MOST_SHAPES, this.shapes.length));
    const load = withPods(this.load, footprint, count);
    return new NewNode(
      this.template,
      this.node,
      kept,
      load,
      this.hasLostShapes || kept.length < shapes.length,
    );
  }

  /** The node as it is if every DaemonSet that may run on it does. Undefined if they do not fit. */
  public withDoubtfulAgents(): NewNode | undefined {
    const { doubtful } = this.template.agents;
    if (doubtful.length === 0) return this;
    const extra = doubtful.reduce((sum, { footprint }) => withPods(sum, footprint), NO_LOAD);
    const shapes = this.shapes.filter(
      (shape) => roomFor(extra, shape, this.load, AT_LEAST).pods > 0,
    );
    return shapes.length > 0
      ? new NewNode(this.template, this.node, shapes, withPods(this.load, extra))
      : undefined;
  }

  /** The verdict for one more pod, were this node to join a cluster. */
  public fit(admitted: AdmittedPod, snapshot: Snapshot): Fit {
    const { reasons, doubts } = this.nearestShape(admitted, this.load);
    return decide({
      reasons: [...reasons, ...this.neighbourReasons(admitted, snapshot)],
      // The cluster's pods settle what a template alone leaves open.
      doubts: doubts.filter(({ kind }) => kind !== 'pod-affinity'),
    });
  }

  /** What the pods of a cluster, and its own agents, would have against a pod on it. */
  public neighbourReasons(admitted: AdmittedPod, snapshot: Snapshot): Reason[] {
    const bearsOnIt = ({ pod }: AdmittedPod): boolean =>
      maySelect(pod, admitted.pod) || maySelect(admitted.pod, pod);
    // A node's own empty domain changes no answer on it, so only its agents call for a fork.
    if (!this.template.agents.running.some(bearsOnIt)) {
      return snapshot.neighbourReasons(admitted, this.node);
    }
    const joined = snapshot.fork();
    this.join(joined);
    return joined.neighbourReasons(admitted, this.node);
  }

  /** Adds the node and its agents to a cluster. */
  public join(snapshot: Snapshot): void {
    snapshot.addNode(this.node);
    for (const agent of this.template.agents.running) {
      snapshot.bind(agent, agent.workload.path, this.node);
    }
  }

  private nearestShape(admitted: AdmittedPod, load: Load): Fit {
    return minBy(
      this.shapes.map((shape) => eligibility(admitted, shape, load)),
      distance,
    )!;
  }
}

/** Whether any term of one pod selects the labels of another, in whatever namespace. */
export function maySelect({ affinity, antiAffinity, spread }: Pod, other: Pod): boolean {
  return [...affinity, ...antiAffinity, ...spread].some(
    ({ selector }) => selector && selects(selector, other.labels),
  );
}
