import { Answer } from './explanation';
import { Subject } from '../../advice/fix';
import { ClusterPod } from '../../model/cluster-pod';
import { Inventory } from '../../model/inventory';
import { quote } from '../../model/text';

interface ClaimTrouble {
  readonly what: string;
  readonly advice: string;
}

/** The answer for a pod that mounts a claim which is missing, or will not be bound. */
export function claimsAnswer(
  { admitted, actual }: Subject,
  inventory: Inventory,
): Answer | undefined {
  if (!actual) return undefined;
  const { volumeClaims } = admitted.pod;
  const troubles = volumeClaims.flatMap((name) => troubleWith(name, actual, inventory) ?? []);
  if (troubles.length === 0) return undefined;
  const summary = `waits for storage: ${troubles.map(({ what }) => what).join('; ')}`;
  return { state: 'claim', stuck: true, summary, notes: troubles.map(({ advice }) => advice) };
}

function troubleWith(
  name: string,
  pod: ClusterPod,
  inventory: Inventory,
): ClaimTrouble | undefined {
  const claim = inventory.claims.get(`${pod.namespace}/${name}`);
  if (!claim) return missingClaim(name, pod, inventory);
  if (claim.terminating) {
    const advice = `Once the pods that mount ${name} have gone, so does it: then create it again.`;
    return { what: `the claim ${name} is being deleted`, advice };
  }
  if (claim.volumeName) return undefined;
  const advice = whyUnbound(name, claim.storageClassName, pod, inventory);
  return advice === undefined ? undefined : { what: `the claim ${name} is not bound`, advice };
}

/** A file may hold only some claims, so one that it lacks need not be missing. */
function missingClaim(
  name: string,
  { namespace, schedulerMessage = '' }: ClusterPod,
  { completeKinds }: Inventory,
): ClaimTrouble | undefined {
  const schedulerSaysSo = schedulerMessage.includes(`persistentvolumeclaim "${name}" not found`);
  if (!schedulerSaysSo && !completeKinds.has('PersistentVolumeClaim')) return undefined;
  return {
    what: `the claim ${name} does not exist`,
    advice: `Create ${name} in the namespace ${namespace}, or correct claimName.`,
  };
}

/** Undefined for a claim that waits for its pod's node, or may. */
function whyUnbound(
  name: string,
  className: string | undefined,
  { schedulerMessage = '' }: ClusterPod,
  { bindingModes, completeKinds }: Inventory,
): string | undefined {
  if (!className) {
    const awaited = 'a volume made by hand, or for a default class';
    return `${name} has no storage class, so it waits for ${awaited}.`;
  }
  const mode = bindingModes.get(className);
  if (mode === 'WaitForFirstConsumer') return undefined;
  if (mode === undefined && completeKinds.has('StorageClass')) {
    return `The storage class ${quote(className)} of ${name} does not exist.`;
  }
  if (mode === undefined && !schedulerMessage.includes('unbound immediate')) return undefined;
  return `The class ${className} has made no volume for ${name}: "kubectl describe pvc" tells why.`;
}
