/** The objects that the user names on the command line, and the errors for one that is not there. */
import { targetOf } from '../advice/delivery';
import { ClusterPod } from '../model/cluster-pod';
import { UserError } from '../model/problem';
import { didYouMean } from '../model/spelling';
import { quote, someOf } from '../model/text';
import { isInScope, View } from '../model/view';
import { Owner } from '../model/workload';

export interface Target {
  /** As the user wrote it. */
  readonly text: string;
  /** A kind in lower case, its plural or its short name. */
  readonly type: string;
  readonly name: string;
  /** From `Kind/namespace/name`, as our own answers name an object. */
  readonly namespace?: string;
  /** No kind was given. */
  readonly isBare?: boolean;
}

/** What the user may have meant. */
interface Leads {
  /** Those that hold an object of that name. */
  readonly namespaces: readonly string[];
  /** What a name with no kind, or a pod's, is compared with. */
  readonly pods: readonly { readonly name: string }[];
  /** The advice when there is no lead. */
  readonly otherwise: string;
}

const SHORT_NAMES: ReadonlyMap<string, string> = new Map([
  ['po', 'pod'],
  ['deploy', 'deployment'],
  ['sts', 'statefulset'],
  ['ds', 'daemonset'],
  ['rs', 'replicaset'],
  ['cj', 'cronjob'],
  ['rc', 'replicationcontroller'],
]);

const BUILT_IN_KINDS = [...SHORT_NAMES.values(), 'job'];

const ASK_FOR_ROLE = 'ask for the role in docs/rbac.yaml';

export function parseTarget(text: string): Target {
  const slash = text.indexOf('/');
  if (slash < 0) return { text, type: 'pod', name: text, isBare: true };
  // A type may name its API group, as in deployments.apps.
  const [type] = text.slice(0, slash).toLowerCase().split('.');
  // We name one of an object's several templates in brackets after it.
  const parts = text
    .slice(slash + 1)
    .replace(/ \(.*\)$/, '')
    .split('/');
  if (parts.length === 2) return { text, type, namespace: parts[0], name: parts[1] };
  return { text, type, name: parts.join('/') };
}

/** `a b`, `deploy/a sts/b`, or `deploy a b`: as for kubectl, a kind may stand before its names. */
export function parseTargets(words: readonly string[], { ownership }: View): Target[] {
  const [first, ...names] = words;
  if (names.length === 0 || first.includes('/')) return words.map(parseTarget);
  const kinds = [...BUILT_IN_KINDS, ...ownership.workloads.map(({ kind }) => kind)];
  if (!startsWithKind(first, kinds)) return words.map(parseTarget);

  const qualified = names.find((name) => name.includes('/'));
  if (qualified === undefined) return names.map((name) => parseTarget(`${first}/${name}`));
  throw UserError.at(quote(`${first} ${qualified}`), {
    message: 'gives a kind twice',
    fix: 'write KIND/NAME for each, or KIND once and then the names',
  });
}

/** Whether a word is one of these kinds, alone or before a slash. */
export function startsWithKind(word: string, kinds: readonly string[] = BUILT_IN_KINDS): boolean {
  const target = parseTarget(`${word}/`);
  return kinds.some((kind) => isOfKind(target, kind));
}

/** The view, in the namespace of a target that has one. */
export function scopedTo({ namespace }: Target, view: View): View {
  if (namespace === undefined || namespace === view.scope.namespace) return view;
  return { ...view, scope: { ...view.scope, namespace } };
}

/** The pod, and what it belongs to. */
export function lineageOf(pod: ClusterPod, { ownership }: View): Owner[] {
  const objects = [{ kind: 'Pod', name: pod.name }, pod.owner, ownership.workloadOf.get(pod)];
  return objects.filter((object) => object !== undefined);
}

export function isNamedBy(target: Target, { kind, name }: Owner): boolean {
  return name === target.name && isOfKind(target, kind);
}

function isOfKind({ type }: Target, kind: string): boolean {
  const singular = kind.toLowerCase();
  return [singular, `${singular}s`].includes(SHORT_NAMES.get(type) ?? type);
}

export function noSuchTarget(target: Target, view: View, leads: Leads): UserError {
  const { namespace, selector } = view.scope;
  const ofItsKind =
    target.isBare || isOfKind(target, 'Pod')
      ? leads.pods
      : view.ownership.workloads.filter(({ kind }) => isOfKind(target, kind));
  const names = ofItsKind.map(({ name }) => name);
  const where = namespace === undefined ? '' : ` in the namespace ${namespace}`;
  const which = selector.length > 0 ? ' with those labels' : '';
  return UserError.at(quote(target.text), {
    message: `there is no such ${target.type}${where}${which}${didYouMean(target.name, names)}`,
    fix: howToFind(target, view, leads),
  });
}

function howToFind({ name, text }: Target, view: View, { namespaces, otherwise }: Leads): string {
  const { scope, ownership, live, missing } = view;
  const elsewhere = namespaces.filter((namespace) => namespace !== scope.namespace);
  if (scope.namespace !== undefined && elsewhere.length > 0) {
    const change = parseTarget(text).namespace === undefined ? 'add -n' : 'correct the namespace';
    return `${change}: there is one in ${someOf(elsewhere)}`;
  }
  const namesake = ownership.workloads.find(
    (each) => each.name === name && isInScope(scope, each.namespace, each.pod.labels),
  );
  if (namesake) return `write ${targetOf(namesake)}`;
  if (live && missing.length > 0) {
    return `${ASK_FOR_ROLE}: could not read ${missing.map(({ resource }) => resource).join(', ')}`;
  }
  return otherwise;
}

/** For a workload whose status counts pods that the view lacks. */
export function podsUnseen({ text }: Target, { live, inventory }: View): UserError {
  if (live) {
    const message = 'has pods, but they could not be read';
    return UserError.at(quote(text), { message, fix: ASK_FOR_ROLE });
  }
  const held = inventory.pods.size === 0 ? 'no pods' : 'none of them';
  return UserError.at(quote(text), {
    message: `has pods by its status, but the input holds ${held}, so nothing was explained`,
    fix: 'add -f with the output of "kubectl get pods -A -o json"',
  });
}
