/** The objects that a command is asked about by name. */
import { existsSync } from 'node:fs';
import { Command } from 'commander';
import { InputFlags, viewFor } from './options';
import { Need } from '../input/resources';
import { unique } from '../model/collections';
import { UserError } from '../model/problem';
import { quote, shellWord } from '../model/text';
import { View } from '../model/view';
import { namedWorkloads } from '../operations/named-workloads';
import { parseTarget, parseTargets, startsWithKind, Target } from '../operations/target';

export const WORKLOAD_NAMES = 'only these, such as deploy/web or Deployment/shop/web';

/** Reads enough to find what the arguments name, in whichever namespaces they say. */
export async function viewAndTargets(
  command: Command,
  needs: readonly Need[],
): Promise<{ view: View; targets: Target[] }> {
  const flags = command.opts<InputFlags>();
  const view = await viewFor(command, needs, scopeFor(command.args, flags));
  // The view may now be wider than the flags ask, but a name with no namespace still follows them.
  const isNarrow = !flags.allNamespaces && (view.live || flags.namespace !== undefined);
  const widened = isNarrow && view.scope.namespace === undefined;
  const namespace = widened && !hasOnlyFiles(view, flags) ? view.defaultNamespace : undefined;
  const targets = parseTargets(command.args, view).map((target) => ({ namespace, ...target }));
  return { view, targets };
}

/** A view of the workloads that the arguments name, or of all in scope if they name none. */
export async function viewOfNamed(
  command: Command,
  needs: readonly Need[],
  overrides: InputFlags = {},
): Promise<View> {
  const [first] = command.args;
  if (first === undefined) {
    const view = await viewFor(command, needs, overrides);
    noteIdleFiles(view, command.opts<InputFlags>());
    return view;
  }
  refuseFiles(command);
  if (command.opts<InputFlags>().base) {
    throw UserError.at('--base', {
      message: `compares all the workloads in scope, and so takes no name such as ${quote(first)}`,
      fix: 'narrow it with -n or -l',
    });
  }
  const { view, targets } = await viewAndTargets(command, needs);
  return { ...view, workloads: namedWorkloads(targets, view) };
}

/** Files of pools are meant to be held against the cluster's workloads. Others may have come out wrong. */
function noteIdleFiles(view: View, { filename, kustomize }: InputFlags): void {
  if (!view.live || !(filename ?? kustomize)) return;
  const isFromFiles = [...view.ownership.workloads, ...view.declaredPools].some(
    ({ source }) => source,
  );
  if (isFromFiles) return;
  process.stderr.write("note: the files hold no workload, so the cluster's own are judged\n");
}

/** A shell expands `-f *.yaml` to words that no `-f` stands before. */
export function refuseFiles(command: Command): void {
  // In a repository, deploy/web may well be a folder too.
  const isPath = (word: string): boolean =>
    /\.(json|ya?ml)$/.test(word) || (!startsWithKind(word) && existsSync(word));
  const file = command.args.find(isPath);
  if (file === undefined) return;
  throw UserError.at(command.name(), {
    message: `takes names, and ${quote(file)} is a path`,
    fix: `put -f before each file or folder: -f ${shellWord(file)}; or write KIND/NAME`,
  });
}

function scopeFor(words: readonly string[], { filename, kustomize }: InputFlags): InputFlags {
  const namespaces = unique(words.map((word) => parseTarget(word).namespace));
  if (namespaces.every((namespace) => namespace === undefined)) return {};
  // With files, -n would also move the manifests that name no namespace.
  if (namespaces.length > 1 || filename || kustomize) return { allNamespaces: true };
  return { namespace: namespaces[0], allNamespaces: false };
}

/** The workloads of files are judged whole, whatever namespace the context is in. */
function hasOnlyFiles({ workloads }: View, { namespace }: InputFlags): boolean {
  return namespace === undefined && workloads.some(({ source }) => source);
}
