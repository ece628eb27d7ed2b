import { compact, Field } from './field';
import { isJson, Json } from '../json';

/**
 * The features that a node must declare for a pod, by their names in `status.declaredFeatures`.
 * Few pods need any, so this looks at the plain JSON, which costs least.
 */
export function readRequiredFeatures(spec: Field): readonly string[] {
  if (!isJson(spec.value)) return [];
  const { initContainers, containers, hostNetwork, hostUsers } = spec.value;
  const all = [...mappingsIn(initContainers), ...mappingsIn(containers)];
  const features: string[] = [];
  if (all.some(restartsAllContainers)) features.push('RestartAllContainersOnContainerExits');
  if (hostNetwork && hostUsers === false) features.push('UserNamespacesHostNetworkSupport');
  if (all.some(hasBindMountOptions)) features.push('VolumeBindMountOptions');
  return compact(features);
}

function restartsAllContainers({ restartPolicyRules }: Json): boolean {
  return mappingsIn(restartPolicyRules).some(({ action }) => action === 'RestartAllContainers');
}

function hasBindMountOptions({ volumeMounts }: Json): boolean {
  return mappingsIn(volumeMounts).some(({ bindMountOptions }) => bindMountOptions?.length > 0);
}

function mappingsIn(list: unknown): Json[] {
  return Array.isArray(list) ? list.filter(isJson) : [];
}
