import { listAt, mappingAt, put } from './json-edits';
import { Json, valueAt } from '../../model/json';
import { UserError } from '../../model/problem';
import { ONE, parseQuantity } from '../../model/quantity';
import { didYouMean } from '../../model/spelling';
import { list, quote } from '../../model/text';
import { GpuRequest } from '../records';

const DEFAULT_CONTAINER = 'kubectl.kubernetes.io/default-container';

/** @param template the mapping that holds the pod's `metadata` */
export function setGpuLimit(place: string, template: Json, spec: Json, request: GpuRequest): void {
  const podAnnotations = valueAt(template, ['metadata', 'annotations']);
  const container = gpuContainer(place, spec, request, podAnnotations);
  setLimitIn(place, mappingAt(place, container, 'resources'), container.name, request);
}

/** @param name that of the container whose resources these are */
export function setLimitIn(
  place: string,
  resources: Json,
  name: string,
  request: GpuRequest,
): void {
  for (const key of ['limits', 'requests']) {
    const own = valueAt(resources, [key, request.resource]) ?? undefined;
    if (own !== undefined && parseQuantity(own) !== BigInt(request.count) * ONE) {
      throw UserError.at(place, {
        message:
          `is placed with gpus: ${request.count}, ` +
          `but container ${name} has its own ${request.resource} of ${own} in ${key}`,
        fix: 'give the number in one place only',
      });
    }
  }
  put(mappingAt(place, resources, 'limits'), request.resource, String(request.count));
}

/**
 * The one that was named, or else the first that asks for the GPU already, the pod's default
 * container, or its first.
 */
export function gpuContainer(
  place: string,
  spec: Json,
  { container: name, resource }: GpuRequest,
  podAnnotations?: Json,
): Json {
  const containers = listAt(place, spec, 'containers');
  const all = [...containers, ...listAt(place, spec, 'initContainers')];
  const found =
    name === undefined
      ? defaultContainer(containers, resource, podAnnotations)
      : all.find((container) => container.name === name);
  if (found) return found;

  const names = all.map((container) => String(container.name));
  const wanted = name === undefined ? 'container' : `container named ${quote(name)}`;
  throw UserError.at(place, {
    message: `has no ${wanted} to give its GPUs to${didYouMean(name, names)}`,
    fix: names.length > 0 ? `set container to ${list(names, 'or')}` : 'add a container',
  });
}

function defaultContainer(
  containers: readonly Json[],
  resource: string,
  podAnnotations?: Json,
): Json | undefined {
  const asking = containers.find((each) => valueAt(each, ['resources', 'limits', resource]));
  const annotated = containers.find(({ name }) => name === podAnnotations?.[DEFAULT_CONTAINER]);
  return asking ?? annotated ?? containers[0];
}
