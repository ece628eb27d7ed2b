import { onOwnNodes, worstFirst } from './agents';
import { deliver } from './commands';
import { Fix } from './explanation';
import { Miss, telling } from './misses';
import { podSpecPatch } from './patch';
import { pinnedNode, Scene } from './scene';
import { COST, Step, stepsFor } from './steps';
import { Subject } from './subjects';
import { minBy, unique, uniqueBy } from '../../model/collections';
import { Host, isControlPlane } from '../../model/host';
import { lastingTaints } from '../../model/node-groups';
import { Pod } from '../../model/pod';
import { Pool } from '../../model/pool';
import { list } from '../../model/text';
import { FAILURE_KEYS, LABEL } from '../../model/well-known';
import { Workload } from '../../model/workload';
import { asAdmitted, DEFAULT_FAILOVER_SECONDS } from '../../scheduling/admission/admit';
import { admitWorkload } from '../../scheduling/eligibility';
import { describeDoubt } from '../../scheduling/wording';
import { ClusterFlags, kubectlCommand } from '../../advice/kubectl-command';

export const MOST_FIXES = 2;
/** The nearest misses that are worth a try. */
const MOST_TRIED = 24;

/** A change that may be enough. */
interface Proposal {
  readonly cost: number;
  /** Runs the engine on the changed pod and node. Undefined when the pod still does not fit. */
  readonly prove: () => Fix | undefined;
}

export interface FixRequest {
  readonly subject: Subject;
  /** All the pods that get the same answer, the subject first. */
  readonly alike: readonly Subject[];
  /** All the pods of its workload that are being explained. */
  readonly siblings: readonly Subject[];
  readonly scene: Scene;
  readonly flags: ClusterFlags;
}

/** The smallest changes after which the pod fits, each checked by the engine. */
export function findFixes(misses: readonly Miss[], request: FixRequest): Fix[] {
  const proposals = misses
    .slice(0, MOST_TRIED)
    .flatMap((miss) => [...edits(miss, request), ...newNode(miss, request)])
    .sort((a, b) => a.cost - b.cost);
  const fixes: Fix[] = [];
  let limit = Infinity;
  for (const { cost, prove } of proposals) {
    if (fixes.length === MOST_FIXES || cost > limit) break;
    const fix = prove();
    if (!fix || fixes.some(({ summary }) => summary === fix.summary)) continue;
    fixes.push({
      ...fix,
      cautions: [...fix.cautions, ...request.subject.candidate.doubts.map(describeDoubt)],
    });
    // Beside a small change, a much larger one is noise.
    limit = cost + COST.relax;
  }
  return fixes;
}

/** The next node of a pool, if it is like this one. */
export function newNodeLike(node: Host, pool: Pool): Host {
  const name = `new ${node.name}`;
  const labels = new Map(node.labels).set(LABEL.hostname, name);
  return {
    ...node,
    name,
    labels,
    unschedulable: false,
    taints: lastingTaints(node, pool.declared?.startupTaints),
  };
}

function newNode({ pool, fits: [{ node }] }: Miss, { subject, scene }: FixRequest): Proposal[] {
  if (pinnedNode(subject) !== undefined || isControlPlane(node)) return [];
  const zone = node.labels.get(LABEL.zone);
  const fix = {
    summary: `add a node like ${node.name} to ${pool.name}${zone ? `, in zone ${zone}` : ''}`,
    node: node.name,
    commands: [],
    cautions: [],
  };
  return [
    {
      cost: COST.newNode,
      prove: () =>
        scene.acceptsOnNew(subject.candidate, newNodeLike(node, pool), node) ? fix : undefined,
    },
  ];
}

// The cheapest way past each reason, and the cheapest that leaves the node alone.
function edits({ fits: [{ node, reasons }] }: Miss, request: FixRequest): Proposal[] {
  const { subject, siblings, scene } = request;
  const choices = telling(reasons).map((reason) => {
    for (const lack of worstFirst(reason, siblings, scene)) {
      const steps = stepsFor(lack, node, subject, scene);
      if (steps.length > 0) return steps;
    }
    return [];
  });
  if (choices.some((steps) => steps.length === 0)) return [];
  const plans = [0, Infinity].map((surcharge) =>
    choices.map((steps) => minBy(steps, (step) => step.cost + (step.node ? surcharge : 0))!),
  );
  return uniqueBy(
    plans.map((steps) => uniqueBy(steps, (step) => step.summary)),
    summarize,
  ).map((steps) => ({
    cost: steps.reduce((sum, step) => sum + step.cost, 0),
    prove: () => proven(steps, node, request) ?? provenElsewhere(steps, request),
  }));
}

// The first pod of a DaemonSet may be on a node that is too full for any fix.
function provenElsewhere(steps: readonly Step[], request: FixRequest): Fix | undefined {
  for (const { subject, node } of steps.some((step) => step.node)
    ? []
    : onOwnNodes(request.alike.slice(1, MOST_TRIED), request.scene)) {
    const fix = proven(steps, node, { ...request, subject });
    if (fix) return fix;
  }
  return undefined;
}

function summarize(steps: readonly Step[]): string {
  return list(steps.map((step) => step.summary));
}

function proven(
  steps: readonly Step[],
  node: Host,
  { subject, alike, scene, flags }: FixRequest,
): Fix | undefined {
  const { inventory, settings } = scene.view;
  const { workload, candidate } = subject;
  const podEdits = steps.flatMap((step) => step.pod ?? []);
  const edited = (pod: Pod): Pod => podEdits.reduce((result, edit) => edit(result), pod);
  const changed = steps.reduce((host, step) => step.node?.edit(host) ?? host, node);
  if (!scene.accepts(asAdmitted(edited(candidate.pod), inventory), node, changed)) {
    return undefined;
  }

  const agents = onOwnNodes(alike, scene);
  const freed = agents.filter(
    (each) =>
      each.node === node ||
      scene.accepts(asAdmitted(edited(each.subject.candidate.pod), inventory), each.node),
  ).length;
  const unseen = candidate.requests.size > 0 ? scene.unseenPods : undefined;
  const fix = {
    summary: summarize(steps),
    node: node.name,
    commands: steps.flatMap(({ node: on }) =>
      on
        ? [kubectlCommand(flags, on.verb, [node.name, ...(on.argument ? [on.argument] : [])])]
        : [],
    ),
    cautions: [
      ...unique(steps.flatMap((step) => step.caution ?? [])),
      ...(freed < agents.length ? [`this frees only ${freed} of the ${agents.length} pods`] : []),
      ...(unseen ? [`${node.name} may have less room than this counts on, as ${unseen}`] : []),
    ],
  };
  if (podEdits.length === 0) return fix;
  if (!workload) return undefined;

  // The next pod comes from the template and through admission, where a LimitRange or a
  // RuntimeClass may undo the edit.
  const template = templateOf(workload, subject);
  const next = admitWorkload({ ...workload, pod: edited(template) }, { inventory, ...settings });
  if (!workload.admitted && !scene.accepts(next, node, changed)) return undefined;
  const patch = podSpecPatch(template, edited(template));
  const idle = podEdits.filter(
    (edit) => Object.keys(podSpecPatch(template, edit(template))).length === 0,
  ).length;
  const { commands, cautions } = deliver(
    patch,
    subject,
    workload,
    alike.flatMap(({ actual }) => actual?.name ?? []),
    flags,
  );
  if (idle === 0) {
    return {
      ...fix,
      podSpecPatch: patch,
      commands: [...fix.commands, ...commands],
      cautions: [...fix.cautions, ...cautions],
    };
  }
  if (idle < podEdits.length || commands.length === 0) return undefined;
  return {
    ...fix,
    summary: `make the pod again from the template, which no longer needs to ${fix.summary}`,
    commands: [...fix.commands, ...commands],
    cautions: [
      'this does not help if an admission webhook, and not an older template, made the pod differ',
    ],
  };
}

// Where only the pod was seen, the tolerations that admission gave it are no part of the template.
function templateOf(workload: Workload, { actual }: Subject): Pod {
  if (!workload.admitted) return workload.pod;
  const pod = workload.kind === 'DaemonSet' ? workload.pod : (actual?.pod ?? workload.pod);
  const own = pod.tolerations.filter(
    ({ key = '', tolerationSeconds }) =>
      !FAILURE_KEYS.includes(key) || tolerationSeconds !== DEFAULT_FAILOVER_SECONDS,
  );
  return { ...pod, tolerations: own };
}
