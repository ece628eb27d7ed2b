import { Field } from './field';
import { readName, readNamespace, readTime } from './metadata';
import { maxOf } from '../collections';
import { FailedCreate, objectId } from '../workload';

/** Where the two forms of an event say when it happened. A repeated one has several of these. */
const TIMES = [
  ['series', 'lastObservedTime'],
  ['lastTimestamp'],
  ['deprecatedLastTimestamp'],
  ['eventTime'],
  ['metadata', 'creationTimestamp'],
];

/** Reads an Event of `v1` or of `events.k8s.io/v1`. Undefined for one with any other reason. */
export function readFailedCreate(root: Field): FailedCreate | undefined {
  if (root.get('reason').value !== 'FailedCreate') return undefined;
  const about = root.get(root.get('regarding').isSet ? 'regarding' : 'involvedObject');
  const kind = about.get('kind').string() ?? '';
  return {
    objectId: objectId(kind, readNamespace(root.get('metadata')), readName(about)),
    uid: about.get('uid').string(),
    message: root.get('note').string() ?? root.get('message').string() ?? '',
    time: maxOf(TIMES, (path) => readTime(root.at(path)) ?? 0),
  };
}
