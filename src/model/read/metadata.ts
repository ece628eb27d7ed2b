import { Field } from './field';
import { Owner } from '../workload';

export function readName(metadata: Field): string {
  return metadata.get('name').string() ?? metadata.get('generateName').string() ?? '';
}

export function readNamespace(metadata: Field): string {
  return metadata.get('namespace').string() || 'default';
}

/** The owner that is marked as the object's controller. */
export function readOwner(metadata: Field): Owner | undefined {
  const owners = metadata.get('ownerReferences').items();
  const controller = owners.find((owner) => owner.get('controller').boolean());
  if (!controller) return undefined;
  // The group of a custom resource always has a dot, and those of the workloads have none.
  const isCustom = controller.get('apiVersion').string()?.includes('.') || undefined;
  return {
    isCustom,
    kind: controller.get('kind').string() ?? '',
    name: controller.get('name').string() ?? '',
  };
}

/** In milliseconds since 1970. */
export function readTime(field: Field): number | undefined {
  return Date.parse(field.string() ?? '') || undefined;
}
