import { resume } from './commands';
import { Fix } from './explanation';
import { findFixes, FixRequest, MOST_FIXES } from './fixes';
import { groupMisses, Miss } from './misses';
import { Advice, deadlock, mended, successor } from './rollout';
import { unique } from '../../model/collections';
import { isReachable } from '../../scheduling/reason';

const PAUSED =
  'The Deployment is paused, so a change to its template reaches no pod until it is resumed.';

/** The fixes for a pod that fits no node, given the state of its workload's rollout. */
export function remedies(misses: readonly Miss[], request: FixRequest): Advice {
  const { notes, fixes } = forSuccessor(request) ?? forPod(misses, request);
  return { notes: request.subject.workload?.paused ? [PAUSED, ...notes] : notes, fixes };
}

function forPod(misses: readonly Miss[], request: FixRequest): Advice {
  const { notes = [], fixes = [] } = deadlock(request.subject, request.scene, request.flags) ?? {};
  return { notes, fixes: [...fixes, ...findFixes(misses, request)].slice(0, MOST_FIXES) };
}

// A fix for a pod of an older template would undo what has been mended since.
function forSuccessor(request: FixRequest): Advice | undefined {
  const { scene, flags } = request;
  const subject = successor(request.subject, scene);
  if (!subject) return undefined;
  const fits = scene.state.fits(subject.candidate);
  const room = fits.find(isReachable);
  if (room) return mended(subject.workload!, room.node.name, flags);
  const resumed = (fix: Fix): Fix => ({
    ...fix,
    commands: unique([...fix.commands, ...resume(subject.workload!, flags)]),
  });
  return {
    notes: [
      'Its template has changed since this pod was made, but still fits no node. A fix is for the template as it is now.',
    ],
    fixes: findFixes(groupMisses(fits, scene), { ...request, subject }).map(resumed),
  };
}
