import { Command, Option } from 'commander';
import { readStandardInput } from '../../input/read-files';
import { Need } from '../../input/resources';
import { UserError } from '../../model/problem';
import { quote } from '../../model/text';
import { View } from '../../model/view';
import { explain } from '../../operations/explain/explain';
import { Explanation } from '../../operations/explain/explanation';
import { DecodedMessage, decodeMessages } from '../../operations/explain/message';
import { canExplainWithoutNodes } from '../../operations/explain/without-nodes';
import { explainText, messageText } from '../../report/explain-text';
import { partialJson, partialText } from '../../report/partial';
import { requireNodes, requirePods, requireScope } from '../empty-view';
import { Formats, usualFormats } from '../formats';
import { viewAndTargets } from '../names';
import { addInputFlags, addOutputFlag, InputFlags } from '../options';
import { EXIT, print } from '../terminal';

interface Flags extends InputFlags {
  readonly output: string;
  readonly message?: string;
}

const NEEDS: readonly Need[] = ['workloads', 'pods', 'storage', 'budgets', 'events', 'catalog'];
const LONGEST_MESSAGE = 1024 * 1024;

interface Answer {
  readonly explanations: readonly Explanation[];
  readonly view: View;
}

const FORMATS: Formats<Answer> = usualFormats(
  ({ explanations, view }, style) => [
    ...partialText(view.missing, style.paint),
    ...explainText(explanations, view.scope.namespace, style),
  ],
  ({ explanations, view }) => ({ explanations, ...partialJson(view.missing) }),
);

const MESSAGE_FORMATS: Formats<DecodedMessage[]> = usualFormats(
  (messages, { paint }) => messageText(messages, paint),
  (messages) => ({ messages }),
);

export const summary = 'Why is this pod Pending, now?';

export function define(command: Command): void {
  addInputFlags(command, { selects: 'pods' });
  addOutputFlag(command, Object.keys(FORMATS));
  const message = new Option(
    '--message <text>',
    'decode a pasted event instead, with no cluster; - reads standard input',
  );
  command
    .argument('[names...]', 'pods, or workloads such as deploy/web (default: every Pending pod)')
    .addOption(message.conflicts(['filename', 'kustomize', 'live']))
    .action(async (names: string[], flags: Flags) => {
      if (flags.message === undefined) await explainPods(command, flags);
      else explainMessage(names[0], flags);
    });
}

async function explainPods(command: Command, flags: Flags): Promise<void> {
  const { view, targets } = await viewAndTargets(command, NEEDS);
  // That a cluster has no node is itself the answer.
  if (!view.inventory.seesNodes && !canExplainWithoutNodes(view)) {
    requireNodes(view, { orPools: false });
  }
  const explanations = explain(view, { ...flags, targets, now: Date.now() });
  if (explanations.length === 0) {
    requirePods(view);
    requireScope(view);
  }
  if (explanations.some(({ stuck }) => stuck)) process.exitCode = EXIT.findings;
  print(FORMATS[flags.output]({ explanations, view }));
}

function explainMessage(target: string | undefined, { message, output }: Flags): void {
  if (target !== undefined) {
    throw UserError.at('--message', {
      message: `takes no pod, but ${quote(target)} follows it`,
      fix: 'put the whole message in double quotes, or pipe it to --message -',
    });
  }
  const text = message === '-' ? readStandardInput(LONGEST_MESSAGE) : message;
  if (text === undefined) {
    throw UserError.at('--message', {
      message: 'the text is longer than 1 MiB',
      fix: 'give only the events of the pod',
    });
  }
  const messages = decodeMessages(text);
  if (messages.length === 0) {
    throw UserError.at('--message', {
      message:
        `${quote(text.trim())} holds no event of ` +
        'the scheduler, Karpenter or the cluster autoscaler',
      fix:
        'paste one from "kubectl describe pod", ' +
        'such as "0/3 nodes are available: 3 Insufficient cpu."',
    });
  }
  print(MESSAGE_FORMATS[output](messages));
}
