import { Answer, Explanation } from './explanation';
import { FixRequest } from './fixes';
import { growth, startingNodes } from './growth';
import { decodeMessages } from './message';
import { groupMisses, Miss, signature, telling } from './misses';
import { patterns } from './patterns';
import { preSchedulingCheck, unmade } from './pre-scheduling';
import { remedies } from './remedies';
import { NOT_ALL_SEEN, pinnedNode, Scene } from './scene';
import { namedSubjects, pendingSubjects, Subject } from './subjects';
import { groupBy, unique, uniqueBy } from '../../model/collections';
import { formatTaint } from '../../model/taint';
import { count, list, someOf } from '../../model/text';
import { View } from '../../model/view';
import { checkHost } from '../../scheduling/fit';
import { isReachable } from '../../scheduling/reason';
import { schedulerSentence } from '../../scheduling/scheduler-message';
import { describeDoubt, describeReason } from '../../scheduling/wording';
import { NodeFit } from '../../simulation/snapshot';
import { ClusterFlags } from '../../advice/kubectl-command';
import { originOf } from '../taint-origin';

export interface ExplainOptions extends ClusterFlags {
  /** A pod, or `kind/name`. Without one, every Pending pod in scope. */
  readonly target?: string;
  /** Milliseconds since 1970. */
  readonly now: number;
}

type Details = Answer & Partial<Explanation>;

const MOST_NODES_NAMED = 10;
const PER_POD_LABELS = [
  'statefulset.kubernetes.io/pod-name',
  'apps.kubernetes.io/pod-index',
  'batch.kubernetes.io/job-completion-index',
];

/** Why each Pending pod is Pending, those that are stuck first. */
export function explain(view: View, options: ExplainOptions): Explanation[] {
  const subjects =
    options.target === undefined ? pendingSubjects(view) : namedSubjects(options.target, view);
  if (subjects.length === 0) return [];
  const scene = new Scene(view, options.now);
  const byWorkload = groupBy(subjects, ({ workload, actual }) => workload ?? actual);
  const explanations = [...byWorkload.values()]
    .flatMap((ofOne) =>
      [...groupBy(ofOne, (subject) => likeness(subject, scene)).values()].map((alike) => ({
        alike,
        siblings: ofOne,
      })),
    )
    .map(({ alike, siblings }): Explanation => {
      const [subject] = alike;
      const { actual, workload, candidate } = subject;
      const pods = alike.flatMap((each) => each.actual?.name ?? []);
      const {
        notes = [],
        groups = [],
        taints = [],
        fixes = [],
        ...answer
      }: Details = preSchedulingCheck(subject, scene) ??
      scene.withNominees(subject, () => judge({ subject, alike, siblings, scene, flags: options }));
      const nodes = unique(alike.flatMap((each) => each.actual?.node ?? pinnedNode(each) ?? []));
      const spread =
        nodes.length > 1
          ? [`That is said of the first pod. The nodes of all are ${someOf(nodes)}.`]
          : [];
      const named = { kind: workload?.kind ?? 'Pod', name: (workload ?? actual!).name };
      const { namespace } = candidate.pod;
      const schedulerMessage = actual?.schedulerMessage;
      return {
        namespace,
        workload: named,
        pods,
        ...answer,
        notes: [...spread, ...notes],
        groups,
        taints,
        fixes,
        schedulerMessage,
      };
    });
  return [
    ...explanations.filter(({ stuck }) => stuck),
    ...explanations.filter(({ stuck }) => !stuck),
  ];
}

/**
 * Equal for pods of one workload that get the same answer. A DaemonSet's are alike when their nodes
 * refuse them alike.
 */
function likeness(subject: Subject, scene: Scene): string {
  const { actual, candidate } = subject;
  const hold = preSchedulingCheck(subject, scene);
  if (hold) {
    return hold.state === 'bound' || hold.state === 'not-pending'
      ? `${hold.state} ${hold.stuck} ${actual?.phase} ${actual?.terminating}`
      : hold.summary;
  }
  const node = scene.view.inventory.nodes.get(pinnedNode(subject) ?? '');
  const { labels, requiredTerms, ...rest } = candidate.pod;
  const where = node
    ? [
        scene.poolOf(node).name,
        signature(checkHost(candidate, node, scene.state.loadOf(node)).reasons),
      ]
    : requiredTerms;
  return JSON.stringify(
    [rest, where, [...labels].filter(([key]) => !PER_POD_LABELS.includes(key))],
    (_, value) =>
      value instanceof Map ? [...value] : typeof value === 'bigint' ? String(value) : value,
  );
}

function judge(request: FixRequest): Details {
  const { subject, scene } = request;
  const { candidate, actual } = subject;
  const all = scene.state.fits(candidate);
  const reachable = all.filter(isReachable);
  if (reachable.length > 0) return fitting(subject, reachable, scene);

  const pinned = pinnedNode(subject);
  const misses = groupMisses(
    pinned === undefined ? all : all.filter(({ node }) => node.name === pinned),
    scene,
  );
  const details = {
    groups: misses.map(({ pool, fits }) => ({
      pool: pool.name,
      nodeCount: fits.length,
      nodes: fits.slice(0, MOST_NODES_NAMED).map(({ node }) => node.name),
      reasons: unique(telling(fits[0].reasons).map(describeReason)),
    })),
    taints: taintsInTheWay(misses, scene.view),
    expectedMessage:
      candidate.pod.nodeName === undefined
        ? schedulerSentence(candidate, all, scene.view.version)
        : undefined,
  };
  const starting = startingNodes(misses, scene);
  if (starting) return { ...starting, ...details };

  const growable = growth(subject, misses, scene);
  const { fixes, notes: onRollout } = remedies(misses, request);
  const notes = [
    ...onRollout,
    ...(pinned === undefined ? patterns(candidate.pod, misses) : []),
    ...growable.notes,
  ];
  if (fixes.length === 0 && onRollout.length === 0 && growable.pools.length === 0) {
    notes.push('No small change to the pod or to one node would let it in.');
  }
  const verb = actual ? 'fits' : 'has no pod, and one would fit';
  const summary =
    pinned !== undefined
      ? `does not fit ${pinned}, the node that it is for`
      : all.length === 0
        ? `${verb} nowhere, as there is no node`
        : `${verb} none of ${count(all.length, 'node')}`;
  return growable.pools.length > 0
    ? {
        state: 'needs-node',
        stuck: true,
        summary: `${summary}, but ${someOf(growable.pools)} could add one`,
        notes,
        fixes,
        ...details,
      }
    : { state: 'unschedulable', stuck: true, summary, notes, fixes, ...details };
}

/** A pod for which we find room. Where the scheduler knows more than we do, its word stands. */
function fitting(
  { actual, workload }: Subject,
  reachable: readonly NodeFit[],
  { view: { live, inventory }, unseenPods }: Scene,
): Answer {
  const where = someOf(reachable.map(({ node }) => node.name));
  const reported =
    actual?.schedulerMessage === undefined
      ? undefined
      : (decodeMessages(actual.schedulerMessage)[0]?.reasons ?? []);
  const unjudged = reachable.some(({ verdict }) => verdict === 'yes')
    ? []
    : reachable[0].doubts.map(describeDoubt);
  const unmodelled =
    reported
      ?.filter(({ kind }) => kind === 'other' || kind === 'storage')
      .map(({ text }) => `the scheduler reports "${text}"`) ?? [];
  if (reported?.length === 0 && actual?.schedulerMessage) {
    unmodelled.push('the scheduler reports something that we do not know');
  }
  const unseen =
    unseenPods ?? (live || reported === undefined || hasBoundPod(inventory) ? [] : NOT_ALL_SEEN);
  const open = [...unjudged, ...unmodelled].concat(unseen);
  if (!actual && workload?.progress?.pods === 'lacking') return unmade(workload);
  if (open.length > 0) {
    return {
      state: 'unknown',
      stuck: reported !== undefined,
      summary: `may fit ${where}, but that cannot be judged`,
      notes: [`What is open: ${list(open)}.`],
    };
  }
  if (!actual) {
    return {
      state: 'fits',
      stuck: false,
      summary: `has no pod, but one would fit ${where}`,
      notes: ['If it should have pods, its events tell why they are not made.'],
    };
  }
  const note =
    reported === undefined
      ? 'The scheduler has not tried it yet. If that lasts, see whether the scheduler runs.'
      : `The scheduler's message is from an earlier try, and it tries again within five minutes.${live ? '' : ' This holds only if the input has the pods of every namespace.'}`;
  return { state: 'fits', stuck: false, summary: `now fits ${where}`, notes: [note] };
}

function hasBoundPod({ pods }: View['inventory']): boolean {
  for (const { node } of pods.values()) {
    if (node !== undefined) return true;
  }
  return false;
}

function taintsInTheWay(misses: readonly Miss[], view: View): Explanation['taints'] {
  const met = misses.flatMap(({ pool, fits }) =>
    telling(fits[0].reasons).flatMap((reason) =>
      reason.kind === 'taint' ? [{ taint: reason.taint, pool: pool.name }] : [],
    ),
  );
  const pools = groupBy(met, ({ taint }) => formatTaint(taint));
  return uniqueBy(met, ({ taint }) => formatTaint(taint))
    .map(({ taint }) => ({
      taint: formatTaint(taint),
      ...originOf(
        taint,
        pools.get(formatTaint(taint))!.map(({ pool }) => pool),
        view,
      ),
    }))
    .filter(({ setBy, owners }) => setBy || owners);
}
