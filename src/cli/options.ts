import { Command, Option } from 'commander';
import { withProgress } from './terminal';
import { ClusterTarget } from '../input/kubectl';
import { requireKustomization } from '../input/kustomize';
import { loadBaseView, loadView, ViewRequest } from '../input/load-view';
import { Need } from '../input/resources';
import { ClusterFlags, clusterFlagWords } from '../model/cluster-flags';
import { timeoutSeconds } from '../model/duration';
import { parseLabelSelector } from '../model/label-selector-syntax';
import { isDnsLabel } from '../model/names';
import { UserError } from '../model/problem';
import { quote } from '../model/text';
import { View } from '../model/view';
import { describeStrayFiles } from '../report/partial';
import { safeLine } from '../report/plain-text';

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
export interface InputFlags extends ClusterFlags {
  readonly filename?: readonly string[];
  readonly kustomize?: readonly string[];
  /** Only `check` and `where` have it. */
  readonly base?: readonly string[];
  readonly live?: boolean;
  readonly recursive?: boolean;
  /** In kubectl's spelling, such as `30s`. */
  readonly requestTimeout?: string;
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
    .option('-R, --recursive', 'accepted as in kubectl: a folder is always read whole')
    .option(
      '-k, --kustomize <folder>',
      'a kustomize folder, built by kubectl; repeatable',
      repeated,
    )
    .option(
      '--live',
      'read the cluster through kubectl as well as the files (with no -f or -k, it always is)',
    )
    .option('--context <name>', 'the kubeconfig context of the cluster')
    .option('--kubeconfig <path>', 'the kubeconfig file')
    .option('--as <user>', 'read the cluster as this user')
    .option('--as-group <group>', 'and as a member of this group; repeatable', repeated)
    .option(
      '--request-timeout <duration>',
      'the limit for each read, or 0 (default: 2m)',
      checkedTimeout,
    );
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
  const option = new Option('-o, --output <format>', 'the output format');
  return command.addOption(option.choices(formats).default(formats[0]));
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
export async function viewFor(
  command: Command,
  needs: readonly Need[],
  overrides: InputFlags = {},
): Promise<View> {
  const flags = { ...command.opts<InputFlags>(), ...overrides };
  const { filename = [], kustomize = [] } = flags;
  kustomize.forEach(requireKustomization);
  const files = [...kustomize, ...filename];
  const live = flags.live === true || files.length === 0;
  if (!live) refuseClusterFlags(flags);
  if (flags.asGroup && flags.as === undefined) {
    throw UserError.at('--as-group', { message: 'needs a user', fix: 'add --as' });
  }
  if (flags.recursive === false) {
    throw UserError.at('-R', {
      message: 'cannot be false, as a folder is always read whole',
      fix: 'give each file with -f',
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

  const request: ViewRequest = {
    files,
    cluster: live ? clusterTarget(flags) : undefined,
    needs,
    namespace: flags.namespace,
    allNamespaces: flags.allNamespaces === true || !takesNamespace(command),
    selector,
    extendedResourceToleration: flags.extendedResourceToleration === true,
  };
  return noteStrayFiles(await withProgress((progress) => loadView({ ...request, progress })));
}

/** The earlier state that `--base` names, if it is given. */
export async function baseViewFor(flags: InputFlags, current: View): Promise<View | undefined> {
  const { base: files, extendedResourceToleration } = flags;
  if (!files) return undefined;
  const base = await withProgress((progress) =>
    loadBaseView({ files, extendedResourceToleration, progress }, current),
  );
  return noteStrayFiles(base);
}

/** On standard error, so that it is seen whatever the format, and wherever the output goes. */
function noteStrayFiles(view: View): View {
  const { strayFiles } = view;
  if (strayFiles.length > 0) {
    process.stderr.write(`note: ${safeLine(describeStrayFiles(strayFiles))}\n`);
  }
  return view;
}

function checkedTimeout(text: string): string {
  if (timeoutSeconds(text) !== undefined) return text;
  throw UserError.at('--request-timeout', {
    message: `${quote(text)} is not allowed`,
    fix: 'give a duration with a unit, such as 90s or 5m',
  });
}

function clusterTarget(flags: InputFlags): ClusterTarget {
  const { requestTimeout } = flags;
  if (requestTimeout === undefined) return flags;
  return { ...flags, timeoutSeconds: timeoutSeconds(requestTimeout) };
}

function refuseClusterFlags(flags: InputFlags): void {
  const [word] = clusterFlagWords(flags);
  if (word === undefined) return;
  throw UserError.at(word.split('=')[0], {
    message: 'is for a cluster, but with -f only files are read',
    fix: 'add --live to read both',
  });
}

function takesNamespace(command: Command): boolean {
  return command.options.some(({ long }) => long === '--namespace');
}
