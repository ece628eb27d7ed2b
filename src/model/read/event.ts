import { Field } from './field';
import { readName, readNamespace, readTime } from './metadata';
import { isCustomResource } from './pod-templates';
import { maxOf } from '../collections';
import { FAILED_CREATE, FAILED_STARTS, ClusterEvent, RECOVERIES } from '../event';

const REASONS = [FAILED_CREATE, ...FAILED_STARTS, ...RECOVERIES];

/** Where the two forms of an event say when it happened. A repeated one has several of these. */
const TIMES = [
  ['series', 'lastObservedTime'],
  ['lastTimestamp'],
  ['deprecatedLastTimestamp'],
  ['eventTime'],
  ['metadata', 'creationTimestamp'],
];

/** Reads an Event of `v1` or of `events.k8s.io/v1`. Undefined for one with any other reason. */
export function readEvent(root: Field): ClusterEvent | undefined {
  const reason = String(root.get('reason').value);
  if (!REASONS.includes(reason)) return undefined;
  const about = root.get(root.get('regarding').isSet ? 'regarding' : 'involvedObject');
  const kind = about.get('kind').string() ?? '';
  return {
    about: { kind, namespace: readNamespace(root.get('metadata')), name: readName(about) },
    uid: about.get('uid').string(),
    isOfCustomResource: isCustomResource({ apiVersion: about.get('apiVersion').string() }),
    reason,
    message: root.get('note').string() ?? root.get('message').string() ?? '',
    time: maxOf(TIMES, (path) => readTime(root.at(path)) ?? 0),
  };
}
