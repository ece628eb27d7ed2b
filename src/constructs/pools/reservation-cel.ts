import { canonical } from '../../model/json';
import { Reservation } from '../../model/pool';
import { Taint } from '../../model/taint';
import { LabelKnowledge } from '../../scheduling/admission/reservation';

// The expressions of a reservation's policies. `couldEnter` in the engine asks the same question,
// and the cluster suite holds the two to the same answers.

/** JSON's strings, lists and maps are CEL literals too, so a name can never become code. */
function literal(value: unknown): string {
  return JSON.stringify(canonical(value));
}

function podSpecOf(object: string): string {
  return [
    `request.kind.kind == 'Pod' ? ${object}.spec`,
    `request.kind.kind == 'CronJob' ? ${object}.spec.jobTemplate.spec.template.spec`,
    `${object}.spec.template.spec`,
  ].join(' : ');
}

function tolerates({ key, value = '', effect }: Taint): string {
  const keyMatches = `t.?key.orValue('') in ['', ${literal(key)}]`;
  const effectMatches = `t.?effect.orValue('') in ['', ${literal(effect)}]`;
  // Gt and Lt, where a cluster allows them, count as a match.
  const ignoresValue = "!(t.?operator.orValue('') in ['', 'Equal'])";
  const valueMatches = `(${ignoresValue} || t.?value.orValue('') == ${literal(value)})`;
  const matches = [keyMatches, effectMatches, valueMatches].join(' && ');
  return `variables.spec.?tolerations.orValue([]).exists(t, ${matches})`;
}

const REQUIRED_TERMS =
  'variables.spec.?affinity.?nodeAffinity' +
  '.?requiredDuringSchedulingIgnoredDuringExecution.?nodeSelectorTerms.orValue([])';

const OWNING_DAEMON_SETS =
  "request.kind.kind == 'Pod' ? object.metadata.?ownerReferences.orValue([])" +
  ".filter(o, o.kind == 'DaemonSet').map(o, o.name) : []";

// Anyone can write an owner reference, but only the DaemonSet controller, or an administrator, has
// this right.
const IS_DAEMON_POD =
  'size(variables.daemonSets) > 0' +
  " && authorizer.group('apps').resource('daemonsets').subresource('status')" +
  ".namespace('kube-system').check('update').allowed()";

// What is already there must stay open to scaling, labels and the removal of finalizers. A bound
// pod cannot move.
const IS_UNCHANGED =
  `request.operation == 'UPDATE' && (variables.spec == (${podSpecOf('oldObject')})` +
  " || (request.kind.kind == 'Pod' && variables.spec.?nodeName.orValue('') != ''))";

/** What both policies need to know of a request. */
export function sharedVariables({ agents }: Reservation): Record<string, string> {
  return {
    spec: podSpecOf('object'),
    terms: REQUIRED_TERMS,
    daemonSets: OWNING_DAEMON_SETS,
    daemonPod: IS_DAEMON_POD,
    agent: isAgent(agents),
    unchanged: IS_UNCHANGED,
  };
}

/** Whether the request is for one of these DaemonSets, or for its pod. */
function isAgent(agents: readonly string[]): string {
  if (agents.length === 0) return 'false';
  const isListed = (name: string): string =>
    `request.namespace + '/' + ${name} in ${literal(agents)}`;
  const forDaemonSet = isListed("object.metadata.?name.orValue('')");
  const forPod = `variables.daemonPod && variables.daemonSets.exists(name, ${isListed('name')})`;
  return `request.kind.kind == 'DaemonSet' ? ${forDaemonSet} : ${forPod}`;
}

export function tolerationVariables(
  { taints }: Reservation,
  { own, foreign }: LabelKnowledge,
): Record<string, string> {
  return {
    own: literal(own),
    tolerant: taints.map(tolerates).join(' && '),
    selectorRulesOut: selectorRulesOut(foreign),
    affinityRulesOut: affinityRulesOut(foreign),
  };
}

/** Whether the pod's node selector keeps it off the pool. */
function selectorRulesOut(foreign: readonly string[]): string {
  const selector = 'variables.spec.nodeSelector';
  const differs = `${selector}[k] != variables.own[k]`;
  const namesOtherPool = isForeign(foreign, 'k', `${selector}[k]`);
  const excludes = `k in variables.own ? ${differs} : ${namesOtherPool}`;
  return `has(${selector}) && ${selector}.exists(k, ${excludes})`;
}

/** Whether every term of the pod's required node affinity keeps it off the pool. */
function affinityRulesOut(foreign: readonly string[]): string {
  const differs = [
    "e.operator == 'DoesNotExist'",
    "(e.operator == 'In' && !(variables.own[e.key] in e.values))",
    "(e.operator == 'NotIn' && variables.own[e.key] in e.values)",
  ].join(' || ');
  const isOtherPools = isForeign(foreign, 'e.key', 'v');
  const namesOtherPools = `e.operator == 'In' && e.values.all(v, ${isOtherPools})`;
  const excludes = `e.key in variables.own ? ${differs} : ${namesOtherPools}`;
  const termExcludes = `term.?matchExpressions.orValue([]).exists(e, ${excludes})`;
  return `size(variables.terms) > 0 && variables.terms.all(term, ${termExcludes})`;
}

/** Whether a label is one that only other pools have. */
function isForeign(foreign: readonly string[], key: string, value: string): string {
  return foreign.length > 0 ? `${key} + '=' + ${value} in ${literal(foreign)}` : 'false';
}

/** A DaemonSet's pod has lost its affinity to a pin on one node, so the node policy judges it. */
export const TOLERATION_RULE =
  '!variables.tolerant || variables.selectorRulesOut || variables.affinityRulesOut' +
  ' || variables.unchanged || variables.agent || variables.daemonPod';

const NAMES_ANOTHER_NODE = "variables.spec.?nodeName.orValue('') != params.metadata.name";

const IS_PINNED_DAEMON_POD =
  'size(variables.daemonSets) > 0 && variables.terms.exists(term,' +
  " term.?matchFields.orValue([]).exists(f, f.operator == 'In'" +
  ' && params.metadata.name in f.values))';

/** Runs once for each node of the pool, which is its `params`. */
export const NODE_RULE =
  `(${NAMES_ANOTHER_NODE} && !(${IS_PINNED_DAEMON_POD}))` +
  ' || variables.unchanged || variables.agent';
