import { minBy } from '../model/collections';
import { Host, isServerless } from '../model/host';
import { Pool } from '../model/pool';
import { Workload } from '../model/workload';
import { Admission } from '../scheduling/admission/admit';
import { checkTargeting } from '../scheduling/daemon-set';
import { distance, leastRank, missRank } from '../scheduling/distance';
import { eligibility, admitWorkload, AdmittedWorkload } from '../scheduling/eligibility';
import { hostSorter } from '../scheduling/host-classes';
import { Load, NO_LOAD, withPod } from '../scheduling/load';
import { Fit, isReachable } from '../scheduling/reason';

/** Hosts of one pool that no fitted pod can tell apart. */
export interface HostClass {
  readonly pool: Pool;
  readonly hosts: readonly Host[];
  /** What the DaemonSets that certainly run on such a host take from it. */
  readonly agents: Load;
  /** The agents that find no room there, each with what those before it have taken. */
  readonly crowdedOut: ReadonlyMap<AdmittedWorkload, Load>;
}

export interface ClassFit extends Fit {
  readonly on: HostClass;
}

/**
 * A workload on a pool. The verdict and reasons are those of the pool's best hosts, or its nearest
 * miss.
 */
export interface PoolFit extends Fit {
  readonly pool: Pool;
  /** The host that the verdict is about. */
  readonly host: Host;
  readonly classes: readonly ClassFit[];
}

/**
 * A workload, judged on every pool. Twins share all but `workload`, so take labels and images from
 * there.
 */
export interface FittedWorkload extends AdmittedWorkload {
  /** The pools where the verdict is not no. */
  readonly possible: readonly PoolFit[];
  /** Those of them that nothing known keeps it out of. */
  readonly reachable: readonly PoolFit[];
  /** Its fit on every pool, in their order. This is worked out on demand. */
  fits(): PoolFit[];
  /** Its fit on so many pools, by `missRank`. */
  nearest(count: number): PoolFit[];
}

export interface FitOptions extends Admission {
  /** Count DaemonSets' pods against each host's size. Without it, every pod is judged alone. */
  readonly countAgents: boolean;
}

/** Judges every workload on every pool. */
export function fitWorkloads(
  workloads: readonly Workload[],
  pools: readonly Pool[],
  options: FitOptions,
): FittedWorkload[] {
  const all = workloads.map((workload) => admitWorkload(workload, options));
  const agents = options.countAgents
    ? all.filter(({ daemon, refusals }) => daemon && refusals.length === 0)
    : [];
  const classify = hostSorter(all, agents.reduce(withPod, NO_LOAD).requests);
  const classes = pools
    .filter((pool) => pool.hosts.length > 0)
    .map((pool) =>
      classify(pool.hosts).map((sizes) => {
        const seated = seatAgents(agents, sizes[0][0]);
        return sizes.map((hosts): HostClass => ({ pool, hosts, ...seated }));
      }),
    );

  return all.map((admitted) => surveyOne(admitted, classes));
}

/** A pool's classes, in groups that differ only in a size that decides no fit. */
type Kinds = readonly (readonly HostClass[])[];

function surveyOne(prepared: AdmittedWorkload, pools: readonly Kinds[]): FittedWorkload {
  const known: PoolFit[] = [];
  const fitAt = (index: number): PoolFit => (known[index] ??= poolFit(prepared, pools[index]));
  const possible: PoolFit[] = [];
  const bounds = pools.map((kinds, index) => {
    let least = Infinity;
    for (let i = 0; i < kinds.length && least > 0; i++) {
      least = Math.min(least, leastRank(prepared, kinds[i][0].hosts[0]));
    }
    if (least === 0 && fitAt(index).verdict !== 'no') possible.push(fitAt(index));
    return least;
  });

  const { workload, daemon, pod, requests, refusals, doubts, volumes } = prepared;
  return {
    workload,
    daemon,
    pod,
    requests,
    refusals,
    doubts,
    volumes,
    possible,
    reachable: possible.filter(isReachable),
    fits: () => pools.map((_, index) => fitAt(index)),
    nearest: (count) =>
      nearestFits(
        bounds.slice(),
        count,
        (index) => known[index] ?? poolFit(prepared, pools[index]),
      ),
  };
}

/** The pool with the lowest bound is the nearest once its true rank is no higher. */
function nearestFits(ranks: number[], count: number, fitAt: (index: number) => PoolFit): PoolFit[] {
  const tried: PoolFit[] = [];
  const found: PoolFit[] = [];
  while (found.length < count && found.length < ranks.length) {
    const index = ranks.indexOf(Math.min.apply(null, ranks));
    const fit = (tried[index] ??= fitAt(index));
    const rank = missRank(fit, fit.host);
    if (rank <= ranks[index]) found.push(fit);
    ranks[index] = rank <= ranks[index] ? Infinity : rank;
  }
  return found;
}

function poolFit(prepared: AdmittedWorkload, kinds: Kinds): PoolFit {
  const byKind = kinds.map((sizes) => {
    const { hosts, agents, crowdedOut } = sizes[0];
    const { verdict, reasons, doubts } = eligibility(
      prepared,
      hosts[0],
      prepared.daemon ? crowdedOut.get(prepared) : agents,
    );
    return sizes.map((on): ClassFit => ({ verdict, reasons, doubts, on }));
  });
  const classes = byKind.length === 1 ? byKind[0] : byKind.flat();
  const { verdict, reasons, doubts, on } =
    byKind.length === 1
      ? classes[0]
      : minBy(classes, (fit) => distance(fit) + (fit.verdict === 'no' ? 1000 : 0))!;
  return { verdict, reasons, doubts, pool: on.pool, host: on.hosts[0], classes };
}

function seatAgents(
  agents: readonly AdmittedWorkload[],
  host: Host,
): Pick<HostClass, 'agents' | 'crowdedOut'> {
  const crowdedOut = new Map<AdmittedWorkload, Load>();
  let load = NO_LOAD;
  // A serverless node runs no agent, although the controller may make a pod for it.
  for (const agent of isServerless(host) ? [] : agents) {
    if (checkTargeting(agent.daemon!, host).doubts.length > 0) continue;
    if (isReachable(eligibility(agent, host, load))) load = withPod(load, agent);
    else crowdedOut.set(agent, load);
  }
  return { agents: load, crowdedOut };
}
