import { Command, Option } from 'commander';
import { UserError } from '../../model/problem';
import { quote } from '../../model/text';
import { isInScope, View } from '../../model/view';
import { explain } from '../../operations/explain/explain';
import { decodeMessages } from '../../operations/explain/message';
import { explainText, messageText } from '../../report/explain-text';
import { partialJson, partialText } from '../../report/partial';
import { formatJson } from '../../report/plain-text';
import {
  addInputFlags,
  addOutputFlag,
  InputFlags,
  requireNodes,
  requireWorkloads,
  viewFor,
} from '../options';
import { EXIT, print, stdoutPaint } from '../terminal';

interface Flags extends InputFlags {
  readonly output: string;
  readonly message?: string;
}

const LONGEST_MESSAGE = 1024 * 1024;

export function define(command: Command): void {
  addOutputFlag(addInputFlags(command, { selects: 'pods' }), ['text', 'json'])
    .argument('[pod]', 'a pod, or a workload such as deployment/web (default: every Pending pod)')
    .argument('[name]', 'the name, after a kind alone, as in "deploy web"')
    .addOption(
      new Option(
        '--message <text>',
        'decode a pasted event instead, with no cluster; - reads standard input',
      ).conflicts(['filename', 'live']),
    )
    .action((first: string | undefined, name: string | undefined, flags: Flags) =>
      flags.message === undefined
        ? explainPods(command, targetOf(first, name), flags)
        : explainMessage(first, flags),
    );
}

function targetOf(first: string | undefined, name: string | undefined): string | undefined {
  if (name === undefined) return first;
  if (!`${first}${name}`.includes('/')) return `${first}/${name}`;
  throw UserError.at(quote(`${first} ${name}`), {
    message: 'names more than one thing',
    fix: 'give one, as KIND/NAME or KIND NAME',
  });
}

async function explainPods(
  command: Command,
  target: string | undefined,
  { output, context, kubeconfig }: Flags,
): Promise<void> {
  const view = await viewFor(command, ['workloads', 'pods', 'storage', 'catalog']);
  // That a cluster has no node is itself the answer.
  if (!view.inventory.completeKinds.has('Node')) requireNodes(view, { orPools: false });
  const explanations = explain(view, { target, context, kubeconfig, now: Date.now() });
  if (explanations.length === 0) {
    requirePods(view);
    requireScope(view);
  }
  if (explanations.some(({ stuck }) => stuck)) process.exitCode = EXIT.findings;
  const paint = stdoutPaint();
  print(
    output === 'json'
      ? formatJson({ explanations, ...partialJson(view.missing) })
      : [
          ...partialText(view.missing, paint),
          ...explainText(explanations, view.scope.namespace, paint),
        ],
  );
}

/** That no pod is Pending means nothing where no pod was seen. */
function requirePods({ inventory, live, missing }: View): void {
  const gap = missing.find(({ resource }) => resource === 'pods');
  if (inventory.pods.size > 0 || (live && !gap)) return;
  throw gap
    ? UserError.at('the cluster', {
        message: `could not read its pods (${gap.reason})`,
        fix: 'ask for the role in docs/rbac.yaml',
      })
    : UserError.at('the input', {
        message: 'holds no pods, so nothing was explained',
        fix: 'add -f with the output of "kubectl get pods -A -o json", or name a workload such as deployment/web',
      });
}

/** A misspelt namespace or label selects nothing, which must not pass as all fine. */
function requireScope(view: View): void {
  const { scope, inventory } = view;
  if (
    scope.selector.length === 0 &&
    (scope.namespace === undefined || inventory.namespaces.has(scope.namespace))
  ) {
    return;
  }
  if (
    ![...inventory.pods.values()].some(({ namespace, pod }) =>
      isInScope(scope, namespace, pod.labels),
    )
  ) {
    requireWorkloads(view);
  }
}

async function explainMessage(
  target: string | undefined,
  { message, output }: Flags,
): Promise<void> {
  if (target !== undefined) {
    throw UserError.at('--message', {
      message: `takes no pod, but ${quote(target)} follows it`,
      fix: 'put the whole message in double quotes, or pipe it to --message -',
    });
  }
  const text = message === '-' ? await readStandardInput() : message!;
  const messages = decodeMessages(text);
  if (messages.length === 0) {
    throw UserError.at('--message', {
      message: `${quote(text.trim())} holds no event of the scheduler, Karpenter or the cluster autoscaler`,
      fix: 'paste one from "kubectl describe pod", such as "0/3 nodes are available: 3 Insufficient cpu."',
    });
  }
  print(output === 'json' ? formatJson({ messages }) : messageText(messages, stdoutPaint()));
}

async function readStandardInput(): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin) {
    size += chunk.length;
    if (size > LONGEST_MESSAGE) {
      throw UserError.at('--message', {
        message: 'the text is longer than 1 MiB',
        fix: 'give only the events of the pod',
      });
    }
    chunks.push(chunk);
  }
  const bytes = Buffer.concat(chunks);
  return new TextDecoder(bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : 'utf-8').decode(
    bytes,
  );
}
