// What every pool construct does, whether it was declared or read from a file.

import { IConstruct } from 'constructs';
import { gpuResourceFault } from './faults';
import { PlaceOptions, PodFieldsOptions } from './place-options';
import { Fault, refuse } from '../../model/problem';
import { formatTaint } from '../../model/taint';
import {
  checkOptions,
  gpuCountFault,
  optional,
  OptionKinds,
  secondsOf,
  wholeNumberFault,
} from '../arguments';
import { direct, scopePath, templatePathFrom } from '../placing/direct';
import { placedPodFields, PodFields } from '../placing/plain-fields';
import { PlaceDirective, POOL, PoolRecord } from '../records';
import { Taint } from '../taint';

const PLACE_OPTIONS: OptionKinds<PlaceOptions> = {
  gpus: 'value',
  gpuResource: 'value',
  container: 'value',
  weight: 'value',
  evictAfter: 'value',
  podTemplatePath: 'value',
};

export function poolSelector(pool: IConstruct): Record<string, string> {
  return { ...POOL.get(pool)!.declared.selector };
}

export function poolTaints(pool: IConstruct): Taint[] {
  return POOL.get(pool)!.declared.taints.map((taint) => Taint.parse(formatTaint(taint)));
}

export function placeOn(pool: IConstruct, scope: IConstruct, options: PlaceOptions): void {
  const place = scopePath(`${pool.node.path}: place()`, scope);
  direct(scope, placeDirective(place, POOL.get(pool)!, options));
}

export function allowOn(pool: IConstruct, scope: IConstruct): void {
  scopePath(`${pool.node.path}: allow()`, scope);
  direct(scope, { kind: 'allow', pool: POOL.get(pool)! });
}

export function podFieldsOn(pool: IConstruct, options: PodFieldsOptions): PodFields {
  const place = `${pool.node.path}: podFields()`;
  checkOptions(place, options, { weight: 'value', evictAfter: 'value' });
  refuse(place, podFieldsGpusFault(options));
  return placedPodFields(place, placeDirective(place, POOL.get(pool)!, options));
}

function placeDirective(place: string, pool: PoolRecord, options: PlaceOptions): PlaceDirective {
  checkOptions(place, options, PLACE_OPTIONS);
  const { gpus, gpuResource, container, weight, evictAfter, podTemplatePath } = options;
  refuse(
    place,
    gpuCountFault('gpus', gpus, 1),
    gpuResourceFault(gpuResource),
    missingGpusFault(options),
    wholeNumberFault('weight', weight, 1, 100),
    evictAfterFault(pool, options),
  );

  const resource = gpuResource ?? pool.gpuResource;
  return {
    kind: 'place',
    pools: [pool],
    weight,
    evictAfterSeconds: optional(evictAfter, (given) => secondsOf(place, 'evictAfter', given)),
    gpus: optional(gpus, (count) => ({ count, resource, container })),
    path: optional(podTemplatePath, (given) => templatePathFrom(place, given)),
  };
}

function podFieldsGpusFault({ gpus }: PlaceOptions): Fault | undefined {
  if (gpus === undefined) return undefined;
  return {
    message: 'gpus is set, but GPUs belong to a container and not to these fields',
    fix: "ask for them in the chart's resources.limits",
  };
}

function missingGpusFault({ gpus, gpuResource, container }: PlaceOptions): Fault | undefined {
  if (gpus !== undefined || (container ?? gpuResource) === undefined) return undefined;
  const option = container === undefined ? 'gpuResource' : 'container';
  return { message: `${option} is set, but not gpus`, fix: 'say how many GPUs it needs' };
}

function evictAfterFault({ declared }: PoolRecord, options: PlaceOptions): Fault | undefined {
  const evicts = declared.taints.some(({ effect }) => effect === 'NoExecute');
  if (options.evictAfter === undefined || evicts) return undefined;
  return {
    message:
      'evictAfter needs a NoExecute taint, the only effect that evicts, ' +
      `but the pool ${declared.name} has none`,
    fix:
      'remove evictAfter; for a taint that comes and goes, ' +
      'use Placement.of(scope).tolerate(Toleration.of(taint, { evictAfter }))',
  };
}
