import { Scene } from './scene';
import { Subject } from './subjects';
import { meantLabel, tolerationHint } from '../../advice/near-miss';
import { minBy } from '../../model/collections';
import { Host, isControlPlane, isOpenLabel } from '../../model/host';
import { isInDomain } from '../../model/names';
import { Container, Pod } from '../../model/pod';
import { formatQuantity, ONE } from '../../model/quantity';
import { formatResource, isBasicResource, isExtendedResource } from '../../model/resources';
import { formatRequirement, Requirement, Selector } from '../../model/selector';
import { formatTaint, Taint, taintSlot } from '../../model/taint';
import { isTolerated, tolerationOf } from '../../model/toleration';
import { isTransientTaint, LABEL, LABEL_ALIASES, TAINT_KEY } from '../../model/well-known';
import { isAdmitted } from '../../scheduling/admission/reservation';
import { namesPool } from '../../scheduling/intent';
import { Reason } from '../../scheduling/reason';
import { containerRequests, containerTotal } from '../../scheduling/requests';
import { isStartupTaint } from '../../model/node-startup';

/** One edit, to the pod or to the node, that removes one reason. */
export interface Step {
  readonly summary: string;
  /** How far it strays from what the pod's author and the node's owner meant. */
  readonly cost: number;
  readonly caution?: string;
  readonly pod?: (pod: Pod) => Pod;
  readonly node?: {
    readonly edit: (node: Host) => Host;
    readonly verb: readonly string[];
    readonly argument?: string;
  };
}

export const COST = {
  slip: 1,
  tweak: 2,
  relax: 4,
  newNode: 5,
  intrude: 7,
  giveUp: 9,
  controlPlane: 20,
} as const;

const MEBIBYTE = 1024n * 1024n * ONE;

/** The ways past one reason. None where only time or a repair would help. */
export function stepsFor(reason: Reason, node: Host, subject: Subject, scene: Scene): Step[] {
  switch (reason.kind) {
    case 'cordon':
      return [uncordon(node)];
    case 'taint':
      return taintSteps(reason.taint, node, subject, scene);
    case 'label':
      return labelSteps(reason, node);
    case 'resource':
      return resourceSteps(reason, subject.candidate.pod);
    case 'dead-term': {
      const { requirement } = reason;
      if (requirement) return [dropRequirement(requirement)];
      return [
        {
          summary: 'remove the empty affinity term',
          cost: COST.tweak,
          pod: (pod) => withRequirements(pod, (all) => all),
        },
      ];
    }
    case 'spread': {
      const { topologyKey } = reason.constraint;
      const soften = (pod: Pod): Pod => ({
        ...pod,
        spread: pod.spread.filter((each) => each.topologyKey !== topologyKey),
      });
      return [
        {
          summary: `make the spread over ${topologyKey} a preference`,
          cost: COST.relax,
          pod: soften,
        },
      ];
    }
    case 'pod-affinity':
      return [
        {
          summary: 'remove the required pod affinity',
          cost: COST.giveUp,
          pod: (pod) => ({ ...pod, affinity: [] }),
        },
      ];
    case 'pod-anti-affinity':
      return reason.existing
        ? []
        : [
            {
              summary: 'remove the required pod anti-affinity',
              cost: COST.giveUp,
              pod: (pod) => ({ ...pod, antiAffinity: [] }),
            },
          ];
    default:
      return [];
  }
}

function uncordon({ name }: Host): Step {
  const edit = (node: Host): Host => ({
    ...node,
    unschedulable: false,
    taints: node.taints.filter(({ key }) => key !== TAINT_KEY.unschedulable),
  });
  return {
    summary: `uncordon ${name}`,
    cost: COST.tweak,
    caution: 'ask first why it was cordoned',
    node: { edit, verb: ['uncordon'] },
  };
}

function taintSteps(
  taint: Taint,
  node: Host,
  { candidate, workload }: Subject,
  scene: Scene,
): Step[] {
  const pool = scene.poolOf(node);
  if (isTransientTaint(taint)) return [];
  if (isStartupTaint(taint, pool)) {
    const edit = (host: Host): Host => ({
      ...host,
      taints: host.taints.filter((other) => other !== taint),
    });
    return [
      {
        summary: `remove the leftover startup taint ${formatTaint(taint)} from ${node.name}`,
        cost: COST.relax,
        caution: 'its agent should have removed it, so see first that the agent works on this node',
        node: { edit, verb: ['taint', 'node'], argument: `${taintSlot(taint)}-` },
      },
    ];
  }
  const reservation = pool.declared?.reservation;
  if (reservation?.mode === 'deny' && !(workload && isAdmitted(workload, reservation))) return [];
  // Any label that sets the pool apart shows intent, whichever one the pool is known by.
  const meant =
    [pool, { ...pool, selector: undefined }].some((known) =>
      namesPool(candidate.pod, known, scene.view.nodePools),
    ) ||
    tolerationHint(candidate.pod.tolerations, taint) !== undefined ||
    [...candidate.requests.keys()].some(
      (name) => isExtendedResource(name) && node.allocatable.has(name),
    );
  return [
    {
      summary: `tolerate ${formatTaint(taint)}`,
      cost: meant ? COST.slip : isControlPlane(node) ? COST.controlPlane : COST.intrude,
      caution: isControlPlane(node)
        ? 'this puts the pod beside the API server and etcd'
        : meant
          ? undefined
          : `${pool.name} is set aside for other pods, so ask its owner first`,
      pod: (pod) =>
        isTolerated(pod.tolerations, taint)
          ? pod
          : { ...pod, tolerations: [...pod.tolerations, tolerationOf(taint)] },
    },
  ];
}

function labelSteps(
  { requirement, actual, field }: Extract<Reason, { kind: 'label' }>,
  node: Host,
): Step[] {
  const { key, operator, values = [] } = requirement;
  // An image that is built for one system does not start on another.
  if (
    [LABEL.os, LABEL.arch].some((own) => own === (LABEL_ALIASES.get(key) ?? key)) &&
    /^(linux|windows|amd64|arm64)$/.test(values[0])
  ) {
    return [];
  }
  const steps = [dropRequirement(requirement)];
  const meant = field ? undefined : meantLabel(requirement, node)?.split('=');
  // The next zone or machine size is a letter away too, but is no slip of the pen.
  if (meant && !(isOpenLabel(key) && meant[0] === key)) {
    const right: Requirement = { key: meant[0], operator: 'In', values: [meant[1]] };
    const swap = (all: Selector): Selector =>
      all.map((each) => (isSame(each, requirement) ? right : each));
    const summary = `select ${formatRequirement(right)} instead of ${formatRequirement(requirement)}`;
    steps.push({ summary, cost: COST.relax, pod: (pod) => withRequirements(pod, swap) });
  }
  if (
    !field &&
    actual.length === 0 &&
    (operator === 'In' || operator === 'Exists') &&
    !isOpenLabel(key) &&
    !isInDomain(key, 'kubernetes.io')
  ) {
    const label = `${key}=${values[0] ?? ''}`;
    steps.push({
      summary: `label ${node.name} with ${label}`,
      cost: COST.giveUp - 1,
      caution: 'the node that replaces it will lack the label, unless its pool sets it too',
      node: {
        edit: (host) => ({ ...host, labels: new Map(host.labels).set(key, values[0] ?? '') }),
        verb: ['label', 'node'],
        argument: label,
      },
    });
  }
  return steps;
}

function dropRequirement(requirement: Requirement): Step {
  return {
    summary: `stop requiring ${formatRequirement(requirement)}`,
    cost: COST.giveUp,
    pod: (pod) => withRequirements(pod, (all) => all.filter((each) => !isSame(each, requirement))),
  };
}

function isSame(a: Requirement, b: Requirement): boolean {
  return formatRequirement(a) === formatRequirement(b);
}

// A term that has lost its last requirement would match no node, where it should match all.
function withRequirements(pod: Pod, edit: (requirements: Selector) => Selector): Pod {
  const size = (term: { matchExpressions: Selector; matchFields: Selector }): number =>
    term.matchExpressions.length + term.matchFields.length;
  const terms = (pod.requiredTerms ?? [])
    .filter((term) => size(term) > 0)
    .map((term) => ({
      matchExpressions: edit(term.matchExpressions),
      matchFields: edit(term.matchFields),
    }));
  const requiredTerms =
    terms.length > 0 && terms.every((term) => size(term) > 0) ? terms : undefined;
  return { ...pod, nodeSelector: edit(pod.nodeSelector), requiredTerms };
}

function resourceSteps(
  { resource, requested, allocatable, used }: Extract<Reason, { kind: 'resource' }>,
  { containers, podResources }: Pod,
): Step[] {
  if (!isBasicResource(resource) && !isExtendedResource(resource)) return [];
  const asked = (container: Container): bigint => containerRequests(container).get(resource) ?? 0n;
  const largest = minBy(containers, (container) => -Number(asked(container)));
  const ofPod = podResources?.requests.get(resource);
  const before = ofPod ?? (largest ? asked(largest) : 0n);
  const unit = resource === 'cpu' ? 1n : isExtendedResource(resource) ? ONE : MEBIBYTE;
  const after = ((before - (requested + used - allocatable)) / unit) * unit;
  // The last scraps of a full node are no offer.
  if (after <= 0n || (requested <= allocatable && after * 10n < before)) return [];
  if (
    ofPod !== undefined &&
    after < (containerTotal(containers, containerRequests).get(resource) ?? 0n)
  ) {
    return [];
  }

  // A device's limit must equal its request.
  const lower = <T extends Pick<Container, 'requests' | 'limits'>>(own: T): T => ({
    ...own,
    requests: new Map(own.requests).set(resource, after),
    limits: isExtendedResource(resource) ? new Map(own.limits).set(resource, after) : own.limits,
  });
  // A template may leave the amount to a LimitRange, or may have been lowered since the pod was
  // made.
  const isToLower = (each: Container): boolean =>
    each.name === largest!.name && (asked(each) > after || asked(each) === 0n);
  const whose =
    ofPod === undefined && containers.length > 1 ? ` in the container ${largest!.name}` : '';
  return [
    {
      summary: `ask for ${formatResource(resource, after)} instead of ${formatQuantity(resource, before)}${whose}`,
      cost: COST.tweak + COST.relax * (1 - Number(after) / Number(before)),
      caution: 'only if the pod can work with that',
      pod: (pod) =>
        ofPod === undefined
          ? {
              ...pod,
              containers: pod.containers.map((each) => (isToLower(each) ? lower(each) : each)),
            }
          : { ...pod, podResources: pod.podResources && lower(pod.podResources) },
    },
  ];
}
