/** For someone who may read only a namespace: what the scheduler wrote on the pod, decoded. */
import { Answer } from './explanation';
import { decodeMessages } from './message';
import { DecodedReason } from './message-reasons';
import { Subject } from '../../advice/fix';
import { View } from '../../model/view';

const NO_NODES = 'the nodes were not seen';

/** Whether there is something to explain although no node was seen. */
export function canExplainWithoutNodes({ inventory }: View): boolean {
  if (inventory.hiddenKinds.has('Node')) return true;
  return [...inventory.pods.values()].some(({ schedulerMessage }) => schedulerMessage);
}

export function explainWithoutNodes({ actual }: Subject): Answer {
  if (actual?.schedulerMessage === undefined) {
    const silence = actual ? 'has no word from the scheduler yet' : 'has no pod';
    return {
      state: 'unknown',
      stuck: false,
      summary: `${silence}, and ${NO_NODES}`,
      codes: ['unseen-nodes'],
    };
  }
  const [message] = decodeMessages(actual.schedulerMessage);
  const notes = message ? [...message.reasons.map(describe), ...message.notes] : [];
  const summary = `fits no node by the scheduler's word, which is not checked, as ${NO_NODES}`;
  return { state: 'unschedulable', stuck: true, summary, notes };
}

function describe({ count, text, meaning, advice }: DecodedReason): string {
  const said = count === undefined ? text : `${count} ${text}`;
  return `"${said}" means that ${meaning}. To try: ${advice}.`;
}
