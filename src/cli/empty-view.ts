/** Refusals of a view that holds nothing to judge, which must never pass as all fine. */
import { UserError } from '../model/problem';
import { didYouMean } from '../model/spelling';
import { isInScope, View } from '../model/view';

const ASK_FOR_ROLE = 'ask for the role in docs/rbac.yaml';

/** Refuses a view with no node. With `orPools`, a declared pool will do. */
export function requireNodes(view: View, { orPools }: { orPools: boolean }): void {
  const pools = orPools ? view.pools : view.nodePools;
  if (pools.length > 0) return;
  refuseUnread(view, 'nodes');
  const what = orPools ? 'no nodes or pools' : 'no nodes';
  if (view.live) {
    throw UserError.at('the cluster', {
      message: `has ${what}`,
      fix: 'check that --context names the cluster that you mean',
    });
  }
  const poolFiles = orPools ? 'pools.json, Karpenter NodePools or ' : '';
  throw UserError.at('the input', {
    message: `holds ${what}, so nothing can be judged`,
    fix: `add --live, or -f with ${poolFiles}the output of "kubectl get nodes -o json"`,
  });
}

/** Refuses a comparison in which one side declares no pools of its own, and so hides any change. */
export function requireDeclaredPools(base: View, current: View): void {
  const filesOf = ({ declaredPools }: View): (string | undefined)[] =>
    declaredPools.filter(({ isStored }) => !isStored).map(({ source }) => source?.file);
  const currentFiles = filesOf(current);
  if (currentFiles.length === 0 && !current.poolsFile) {
    throw UserError.at('the input', {
      message: 'declares no pools to compare with those of --base',
      fix: 'add -f dist -f dist-pools',
    });
  }
  const hasOwnPoolsFile = base.poolsFile !== current.poolsFile;
  if (hasOwnPoolsFile || filesOf(base).some((file) => !currentFiles.includes(file))) return;
  throw UserError.at('--base', {
    message: 'declares no pools, so nothing was compared',
    fix: 'give the earlier pools.json, Karpenter NodePools or eksctl config',
  });
}

/** Refuses a view with no workload in scope. */
export function requireWorkloads(view: View): void {
  const { workloads, ownership, scope, live } = view;
  if (workloads.length > 0) return;
  const inNamespace = scope.namespace ? ` in the namespace ${scope.namespace}` : '';
  const withLabels = scope.selector.length > 0 ? ' with those labels' : '';
  const namespaces = new Set(ownership.workloads.map(({ namespace }) => namespace));
  const hint = namespaces.has(scope.namespace ?? '') ? '' : didYouMean(scope.namespace, namespaces);
  throw UserError.at(live ? 'the cluster' : 'the input', {
    message: `holds no workloads${inNamespace}${withLabels}${hint}, so nothing was judged`,
    fix: fixForNoWorkloads(view),
  });
}

function fixForNoWorkloads({ ownership, scope, live, missing }: View): string {
  if (missing.length > 0) {
    const unread = missing.map(({ resource }) => resource).join(', ');
    return `${ASK_FOR_ROLE}: could not read ${unread}`;
  }
  const isNarrowed = Boolean(scope.namespace) || scope.selector.length > 0;
  const mayHaveOthers = live || ownership.workloads.length > 0;
  if (isNarrowed && mayHaveOthers) return 'use -A for every namespace, or change -n or -l';
  return 'add -f with the manifests, such as the folder dist';
}

/** That no pod is Pending means nothing where no pod was seen. */
export function requirePods(view: View): void {
  if (view.inventory.pods.size > 0) return;
  refuseUnread(view, 'pods');
  if (view.live) return;
  throw UserError.at('the input', {
    message: 'holds no pods, so nothing was explained',
    fix:
      'add -f with the output of "kubectl get pods -A -o json", ' +
      'or name a workload such as deployment/web',
  });
}

/** Refuses a misspelt namespace or label, which selects neither a pod nor a workload. */
export function requireScope(view: View): void {
  const { scope, inventory } = view;
  const namespaceExists =
    scope.namespace === undefined || inventory.namespaces.has(scope.namespace);
  if (namespaceExists && scope.selector.length === 0) return;
  const pods = [...inventory.pods.values()];
  if (pods.some(({ namespace, pod }) => isInScope(scope, namespace, pod.labels))) return;
  requireWorkloads(view);
}

function refuseUnread({ missing, scope }: View, resource: string): void {
  const gap = missing.find((each) => each.resource === resource);
  if (!gap) return;
  const mayNarrow = resource === 'pods' && scope.namespace === undefined;
  throw UserError.at('the cluster', {
    message: `could not read its ${resource} (${gap.reason})`,
    fix: mayNarrow
      ? `name a namespace that you may read with -n, or ${ASK_FOR_ROLE}`
      : ASK_FOR_ROLE,
  });
}
