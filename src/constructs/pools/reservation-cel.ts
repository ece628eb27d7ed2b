import { canonical } from '../../model/json';
import { Reservation } from '../../model/pool';
import { Taint } from '../../model/taint';
import { LabelKnowledge } from '../../scheduling/admission/reservation';

// The expressions of a reservation's policies. `couldEnter` in the engine is their twin, and the
// cluster suite holds the two together.

/** JSON's strings, lists and maps are CEL literals too, so a name can never become code. */
function literal(value: unknown): string {
  return JSON.stringify(canonical(value));
}

function podSpecOf(object: string): string {
  return `request.kind.kind == 'Pod' ? ${object}.spec : request.kind.kind == 'CronJob' ? ${object}.spec.jobTemplate.spec.template.spec : ${object}.spec.template.spec`;
}

function tolerates({ key, value, effect }: Taint): string {
  return (
    'variables.spec.?tolerations.orValue([]).exists(t,' +
    ` t.?key.orValue('') in ['', ${literal(key)}] && t.?effect.orValue('') in ['', ${literal(effect)}]` +
    // Gt and Lt, where a cluster allows them, count as a match.
    ` && (!(t.?operator.orValue('') in ['', 'Equal']) || t.?value.orValue('') == ${literal(value ?? '')}))`
  );
}

/** What both policies need to know of a request. */
export function sharedVariables({ agents }: Reservation): Record<string, string> {
  const isAgent = (name: string): string =>
    `request.namespace + '/' + ${name} in ${literal(agents)}`;
  return {
    spec: podSpecOf('object'),
    terms:
      'variables.spec.?affinity.?nodeAffinity.?requiredDuringSchedulingIgnoredDuringExecution.?nodeSelectorTerms.orValue([])',
    daemonSets:
      "request.kind.kind == 'Pod' ? object.metadata.?ownerReferences.orValue([]).filter(o, o.kind == 'DaemonSet').map(o, o.name) : []",
    // Anyone can write an owner reference, but only the DaemonSet controller, or an administrator,
    // has this right.
    daemonPod:
      'size(variables.daemonSets) > 0' +
      " && authorizer.group('apps').resource('daemonsets').subresource('status').namespace('kube-system').check('update').allowed()",
    agent:
      agents.length === 0
        ? 'false'
        : `request.kind.kind == 'DaemonSet' ? ${isAgent("object.metadata.?name.orValue('')")}` +
          ` : variables.daemonPod && variables.daemonSets.exists(name, ${isAgent('name')})`,
    // What is already there must stay open to scaling, labels and the removal of finalizers. A
    // bound pod cannot move.
    unchanged:
      `request.operation == 'UPDATE' && (variables.spec == (${podSpecOf('oldObject')})` +
      " || (request.kind.kind == 'Pod' && variables.spec.?nodeName.orValue('') != ''))",
  };
}

export function tolerationVariables(
  { taints }: Reservation,
  { own, foreign }: LabelKnowledge,
): Record<string, string> {
  const isForeign = (key: string, value: string): string =>
    foreign.length > 0 ? `${key} + '=' + ${value} in ${literal(foreign)}` : 'false';
  return {
    own: literal(own),
    tolerant: taints.map(tolerates).join(' && '),
    selectorRulesOut:
      'has(variables.spec.nodeSelector) && variables.spec.nodeSelector.exists(k,' +
      ` k in variables.own ? variables.spec.nodeSelector[k] != variables.own[k] : ${isForeign('k', 'variables.spec.nodeSelector[k]')})`,
    affinityRulesOut:
      'size(variables.terms) > 0 && variables.terms.all(term, term.?matchExpressions.orValue([]).exists(e, e.key in variables.own' +
      " ? e.operator == 'DoesNotExist' || (e.operator == 'In' && !(variables.own[e.key] in e.values)) || (e.operator == 'NotIn' && variables.own[e.key] in e.values)" +
      ` : e.operator == 'In' && e.values.all(v, ${isForeign('e.key', 'v')})))`,
  };
}

/** A DaemonSet's pod has lost its affinity to a pin on one node, so the node policy judges it. */
export const TOLERATION_RULE =
  '!variables.tolerant || variables.selectorRulesOut || variables.affinityRulesOut' +
  ' || variables.unchanged || variables.agent || variables.daemonPod';

/** Runs once for each node of the pool, which is its `params`. */
export const NODE_RULE =
  "(variables.spec.?nodeName.orValue('') != params.metadata.name && !(size(variables.daemonSets) > 0 && variables.terms.exists(term," +
  " term.?matchFields.orValue([]).exists(f, f.operator == 'In' && params.metadata.name in f.values)))) || variables.unchanged || variables.agent";
