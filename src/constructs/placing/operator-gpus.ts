import { setGpuLimit, setLimitIn } from './gpu-limit';
import { listAt, mappingAt, put } from './json-edits';
import { Draft, mappingFor } from './operator-edits';
import { fingerprint, isJson, valueAt } from '../../model/json';
import { refuse, UserError } from '../../model/problem';
import { mainContainerName, resourcesPath } from '../../model/read/operators/pod-spec';
import { mappingsIn } from '../../model/read/operators/row';
import { quote } from '../../model/text';
import { GpuRequest } from '../records';

/** Asks for GPUs where an operator takes them from. */
export function setOperatorGpus(place: string, draft: Draft, request: GpuRequest): void {
  const { site } = draft;
  const { row, component, specPath } = site;
  if (row.gpus === 'field') return setGpuField(place, draft, request);
  if (row.gpus === 'none') throw takesNoGpus(place);

  const main = mainContainerName(site);
  const isForMain = main !== undefined && (request.container ?? main) === main;
  const path = resourcesPath(site);
  // A listed container of that name patches the main one, and so has the last word.
  const listed = mappingsIn(valueAt(component.object, [...specPath, 'containers']));
  const isListed = listed.some(({ name }) => name === main);
  if (path && isForMain && !isListed) {
    // A default holds only while there are no resources at all.
    const isUnset = !valueAt(component.object, path);
    const resources = mappingFor(place, draft, path);
    if (isUnset && isJson(row.defaultResources)) {
      for (const [key, amounts] of Object.entries(row.defaultResources)) {
        put(resources, key, amounts);
      }
    }
    return setLimitIn(place, resources, main, request);
  }

  if (!row.isPodSpec && !valueAt(component.object, [...specPath, 'containers'])) {
    throw takesNoGpus(place);
  }
  const spec = mappingFor(place, draft, specPath);
  const containers = listAt(place, spec, 'containers');
  if (isForMain && !isListed) {
    const resources = isJson(row.defaultResources) ? row.defaultResources : undefined;
    put(spec, 'containers', [...containers, { name: main, resources }]);
  }
  const template = mappingAt(place, component.object, ...specPath.slice(0, -1));
  setGpuLimit(place, template, spec, { ...request, container: request.container ?? main });
}

function setGpuField(place: string, draft: Draft, { resource, count }: GpuRequest): void {
  const spec = mappingFor(place, draft, draft.site.specPath);
  const gpu = { name: resource, quantity: count };
  if (spec.gpu && fingerprint(spec.gpu) !== fingerprint(gpu)) {
    refuse(place, {
      message: `is placed with gpus: ${count}, but has its own gpu of ${quote(spec.gpu)}`,
      fix: 'give the number in one place only',
    });
  }
  put(spec, 'gpu', gpu);
}

function takesNoGpus(place: string): UserError {
  return UserError.at(place, {
    message: 'is placed with gpus, but no field of it is known to take a GPU limit',
    fix:
      "remove gpus and ask for them in the resource's own way, " +
      'or name its resources with addPodFields',
  });
}
