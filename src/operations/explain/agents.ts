import { pinnedNode, Scene } from './scene';
import { Subject } from './subjects';
import { Host } from '../../model/host';
import { checkHost } from '../../scheduling/fit';
import { Reason } from '../../scheduling/reason';

/** The pods of a DaemonSet among these, each with the node that it is for. */
export function onOwnNodes(
  subjects: readonly Subject[],
  scene: Scene,
): { subject: Subject; node: Host }[] {
  return subjects.flatMap((subject) => {
    const node =
      subject.actual?.node === undefined
        ? scene.view.inventory.nodes.get(pinnedNode(subject) ?? '')
        : undefined;
    return node ? [{ subject, node }] : [];
  });
}

/**
 * One template serves every node of a DaemonSet. This gives a lack of room as each of its Pending
 * pods meets it, the worst first.
 */
export function worstFirst(reason: Reason, siblings: readonly Subject[], scene: Scene): Reason[] {
  if (reason.kind !== 'resource') return [reason];
  const lacks = onOwnNodes(siblings, scene)
    .flatMap(
      ({ subject, node }) => checkHost(subject.candidate, node, scene.state.loadOf(node)).reasons,
    )
    .flatMap((other) =>
      other.kind === 'resource' &&
      other.resource === reason.resource &&
      other.requested === reason.requested
        ? [other]
        : [],
    );
  return [reason, ...lacks].sort((a, b) =>
    Number(a.allocatable - a.used - (b.allocatable - b.used)),
  );
}
