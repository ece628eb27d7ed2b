import { insteadOfLabel } from './launch-steps';
import { meantLabel } from './near-miss';
import { COST, Edit, Situation, Step } from './step';
import { Host, isOpenLabel } from '../model/host';
import { isInDomain } from '../model/names';
import { Pod } from '../model/pod';
import { formatRequirement, isEmptyTerm, Requirement, Selector } from '../model/selector';
import { CONTROL_PLANE_KEYS, LABEL, LABEL_ALIASES } from '../model/well-known';
import { ReasonOf } from '../scheduling/reason';

const PLATFORM_KEYS: readonly string[] = [LABEL.os, LABEL.arch];
const PLATFORMS = ['linux', 'windows', 'amd64', 'arm64'];

export function labelSteps(reason: ReasonOf<'label'>, situation: Situation): Step[] {
  const steps = waysPastLabel(reason, situation);
  // An image that is built for one system does not start on another, and no trial would show it.
  return namesPlatform(reason.requirement) ? steps.map(({ inSource }) => ({ inSource })) : steps;
}

export function deadTermSteps({ requirement }: ReasonOf<'dead-term'>): Step[] {
  if (requirement) {
    return [{ inSource: 'compare with a whole number' }, { edit: dropRequirement(requirement) }];
  }
  const edit: Edit = {
    summary: 'remove the empty affinity term',
    cost: COST.tweak,
    pod: (pod) => withRequirements(pod, (all) => all),
  };
  return [{ inSource: 'remove the empty term', edit }, { inSource: 'give it a requirement' }];
}

function waysPastLabel(reason: ReasonOf<'label'>, { pool, host }: Situation): Step[] {
  const { requirement, actual, field } = reason;
  const drop = dropRequirement(requirement);
  const steps: Step[] = [{ inSource: drop.summary, edit: drop }];
  // A label does not make a worker a control plane.
  if (field || CONTROL_PLANE_KEYS.includes(requirement.key)) return steps;
  if (host.open?.machines?.decides(requirement.key)) {
    steps.push({ inSource: `allow such machines on ${pool.path}` });
  } else if (actual.length === 0 && requirement.operator !== 'DoesNotExist') {
    const instead = reason.unknownToKarpenter ? insteadOfLabel(requirement.key, pool) : undefined;
    steps.push({
      inSource: instead ?? `add that label to ${pool.path}`,
      edit: labelNode(requirement, host),
    });
  }

  const meant = meantLabel(requirement, host);
  if (!meant) return steps;
  const correction = {
    inSource: `it selects ${formatRequirement(requirement)}: did you mean ${meant}?`,
    edit: correctSpelling(requirement, meant),
  };
  // An author who has made a typo needs to hear nothing else.
  return [correction, ...steps.map(({ edit }) => ({ edit }))];
}

function namesPlatform({ key, values = [] }: Requirement): boolean {
  return PLATFORM_KEYS.includes(LABEL_ALIASES.get(key) ?? key) && PLATFORMS.includes(values[0]);
}

function dropRequirement(requirement: Requirement): Edit {
  const without = (all: Selector): Selector => all.filter((each) => !isSame(each, requirement));
  return {
    summary: `stop requiring ${formatRequirement(requirement)}`,
    cost: COST.giveUp,
    pod: (pod) => withRequirements(pod, without),
  };
}

/** @param meant `key=value` */
function correctSpelling(wrong: Requirement, meant: string): Edit | undefined {
  const [key, value] = meant.split('=');
  // The next zone or machine size is a letter away too, but is no typo.
  if (key === wrong.key && isOpenLabel(key)) return undefined;
  const right: Requirement = { key, operator: 'In', values: [value] };
  const swap = (all: Selector): Selector => all.map((each) => (isSame(each, wrong) ? right : each));
  return {
    summary: `select ${formatRequirement(right)} instead of ${formatRequirement(wrong)}`,
    cost: COST.relax,
    pod: (pod) => withRequirements(pod, swap),
  };
}

function labelNode({ key, operator, values = [] }: Requirement, host: Host): Edit | undefined {
  const isSetByPlatform = isOpenLabel(key) || isInDomain(key, 'kubernetes.io');
  if (isSetByPlatform || (operator !== 'In' && operator !== 'Exists')) return undefined;
  const [value = ''] = values;
  const apply = (node: Host): Host => ({ ...node, labels: new Map(node.labels).set(key, value) });
  return {
    summary: `label ${host.name} with ${key}=${value}`,
    cost: COST.labelByHand,
    caution: 'the node that replaces it will lack the label, unless its pool sets it too',
    node: { apply, verb: ['label', 'node'], operands: [`${key}=${value}`] },
  };
}

function isSame(a: Requirement, b: Requirement): boolean {
  return formatRequirement(a) === formatRequirement(b);
}

/** Changes the node selector and each required term. Terms that were empty are left out. */
function withRequirements(pod: Pod, change: (requirements: Selector) => Selector): Pod {
  const liveTerms = (pod.requiredTerms ?? []).filter((term) => !isEmptyTerm(term));
  const terms = liveTerms.map(({ matchExpressions, matchFields }) => ({
    matchExpressions: change(matchExpressions),
    matchFields: change(matchFields),
  }));
  // A term that has lost its last requirement would match no node, where it should match all.
  const matchesAll = terms.length === 0 || terms.some(isEmptyTerm);
  const requiredTerms = matchesAll ? undefined : terms;
  return { ...pod, nodeSelector: change(pod.nodeSelector), requiredTerms };
}
