import { Command, Option } from 'commander';
import { withProgress } from './terminal';
import { loadView } from '../input/load-view';
import { Need } from '../input/resources';
import { parseLabelSelector } from '../model/label-selector-syntax';
import { isDnsLabel } from '../model/names';
import { UserError } from '../model/problem';
import { didYouMean } from '../model/spelling';
import { quote } from '../model/text';
import { View } from '../model/view';

/**
 * The flags that a command may leave out. Without `namespace` (`-n` and `-A`) it covers every
 * namespace.
 */
export type OptionalFlag = 'namespace' | 'selector' | 'extendedResourceToleration';

export interface InputFlagOptions {
  readonly omit?: readonly OptionalFlag[];
  /** What `-l` selects, for the help text. */
  readonly selects?: 'workloads' | 'pods' | 'nodes';
}

/** The values of the flags that `addInputFlags` adds. */
export interface InputFlags {
  readonly filename?: readonly string[];
  readonly live?: boolean;
  readonly context?: string;
  readonly kubeconfig?: string;
  readonly namespace?: string;
  readonly allNamespaces?: boolean;
  readonly selector?: string;
  readonly extendedResourceToleration?: boolean;
}

export function addInputFlags(
  command: Command,
  { omit = [], selects = 'workloads' }: InputFlagOptions = {},
): Command {
  command
    .option(
      '-f, --filename <path>',
      'a file, a folder, or - for standard input; repeatable',
      repeated,
    )
    .option(
      '--live',
      'read the cluster through kubectl as well as the files (with no -f, it always is)',
    )
    .option('--context <name>', 'the kubeconfig context of the cluster')
    .option('--kubeconfig <path>', 'the kubeconfig file');
  if (!omit.includes('namespace')) {
    command
      .option(
        '-n, --namespace <name>',
        "only this namespace (default: all in files, the context's in a cluster)",
      )
      .option('-A, --all-namespaces', 'every namespace');
  }
  if (!omit.includes('selector')) {
    command.option('-l, --selector <selector>', `only the ${selects} with these labels`);
  }
  if (!omit.includes('extendedResourceToleration')) {
    command.option(
      '--extended-resource-toleration',
      'the API server runs the ExtendedResourceToleration admission plugin',
    );
  }
  return command;
}

/** Adds `-o`. The first format is the default. */
export function addOutputFlag(command: Command, formats: readonly string[]): Command {
  return command.addOption(
    new Option('-o, --output <format>', 'the output format').choices(formats).default(formats[0]),
  );
}

/** Collects the values of a repeatable flag. */
export function repeated(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

/**
 * Reads the files and the cluster that a command's input flags name.
 * @param needs what to ask a live cluster for, beside its nodes and Karpenter NodePools
 * @param overrides stand in for flags that the user gave
 */
export function viewFor(
  command: Command,
  needs: readonly Need[],
  overrides: InputFlags = {},
): Promise<View> {
  const flags = { ...command.optsWithGlobals<InputFlags>(), ...overrides };
  const files = flags.filename ?? [];
  const live = flags.live === true || files.length === 0;
  const unused = (['context', 'kubeconfig'] as const).find(
    (flag) => !live && flags[flag] !== undefined,
  );
  if (unused) {
    throw UserError.at(`--${unused}`, {
      message: 'names a cluster, but with -f only files are read',
      fix: 'add --live to read both',
    });
  }
  if (flags.namespace !== undefined && !isDnsLabel(flags.namespace)) {
    throw UserError.at('-n', {
      message: `${quote(flags.namespace)} is not a namespace's name`,
      fix: 'use lower-case letters, digits and "-"',
    });
  }
  const selector = parseLabelSelector(flags.selector ?? '');
  if ('message' in selector) throw UserError.at('-l', selector);

  return withProgress((progress) =>
    loadView({
      files,
      cluster: live ? { context: flags.context, kubeconfig: flags.kubeconfig } : undefined,
      needs,
      namespace: flags.namespace,
      allNamespaces: flags.allNamespaces === true || !takesNamespace(command),
      selector,
      extendedResourceToleration: flags.extendedResourceToleration === true,
      progress,
    }),
  );
}

/** Refuses a view with no node. With `pools` allowed, a declared pool will do. */
export function requireNodes(view: View, { orPools }: { orPools: boolean }): void {
  if ((orPools ? view.pools : view.nodePools).length > 0) return;
  const what = orPools ? 'no nodes or pools' : 'no nodes';
  const gap = view.missing.find(({ resource }) => resource === 'nodes');
  if (gap) {
    throw UserError.at('the cluster', {
      message: `could not read its nodes (${gap.reason})`,
      fix: 'ask for the role in docs/rbac.yaml',
    });
  }
  if (view.live) {
    throw UserError.at('the cluster', {
      message: `has ${what}`,
      fix: 'check that --context names the cluster that you mean',
    });
  }
  throw UserError.at('the input', {
    message: `holds ${what}, so nothing can be judged`,
    fix: `add --live, or -f with ${orPools ? 'pools.json, Karpenter NodePools or ' : ''}the output of "kubectl get nodes -o json"`,
  });
}

/** Refuses a view with no workload in scope, which must not pass as all fine. */
export function requireWorkloads({ workloads, ownership, scope, live, missing }: View): void {
  if (workloads.length > 0) return;
  const narrowed = [
    scope.namespace && ` in the namespace ${scope.namespace}`,
    scope.selector.length > 0 && ' with those labels',
  ]
    .filter(Boolean)
    .join('');
  const fix =
    missing.length > 0
      ? `ask for the role in docs/rbac.yaml: could not read ${missing.map((gap) => gap.resource).join(', ')}`
      : narrowed && (live || ownership.workloads.length > 0)
        ? 'use -A for every namespace, or change -n or -l'
        : 'add -f with the manifests, such as the folder dist';
  const namespaces = new Set(ownership.workloads.map(({ namespace }) => namespace));
  const hint = namespaces.has(scope.namespace ?? '') ? '' : didYouMean(scope.namespace, namespaces);
  throw UserError.at(live ? 'the cluster' : 'the input', {
    message: `holds no workloads${narrowed}${hint}, so nothing was judged`,
    fix,
  });
}

function takesNamespace(command: Command | null): boolean {
  return (
    command !== null &&
    (command.options.some((option) => option.long === '--namespace') ||
      takesNamespace(command.parent))
  );
}
