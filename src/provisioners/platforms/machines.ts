import { Fault } from '../../model/problem';
import { count, list, quote } from '../../model/text';
import { isToken } from '../../model/tokens';
import { Architecture, PoolSpec } from '../pool-spec';
import { architecturesOf, hasGpus } from '../settings';

/** How a cloud names its machines and zones. */
export interface Cloud {
  readonly name: string;
  readonly instanceType: RegExp;
  readonly exampleType: string;
  /**
   * Types that are surely Arm, and among the rest those that are surely not. A type that is neither
   * is not judged.
   */
  readonly arm: RegExp;
  readonly x86: RegExp;
  /** The value of a node's zone label. */
  readonly zone: RegExp;
  readonly exampleZone: string;
}

export const AWS: Cloud = {
  name: 'AWS',
  instanceType: /^[a-z][a-z0-9-]*\.[a-z0-9-]+$/,
  exampleType: 'm6i.large',
  arm: /^(a1|[a-z]+\d+g[a-z]*)[.-]/,
  x86: /^[cmrtgpi]\d+[a-z]*(-flex)?\./,
  zone: /^[a-z]+(-[a-z]+)+-\d+([a-z]|-[a-z0-9-]+)$/,
  exampleZone: 'eu-west-1a',
};

export const GOOGLE: Cloud = {
  name: 'Google Cloud',
  instanceType: /^[a-z][a-z0-9]*(-[a-z0-9]+)+$/,
  exampleType: 'e2-standard-4',
  arm: /^([a-z]\d+a|a4x)-/,
  x86: /^[a-z]\d+d?-/,
  zone: /^[a-z]+-[a-z]+\d+-[a-z0-9]+$/,
  exampleZone: 'europe-west4-a',
};

export const AZURE: Cloud = {
  name: 'Azure',
  instanceType: /^(standard|basic)_\w[\w-]*$/i,
  exampleType: 'Standard_D4s_v5',
  arm: /^standard_[a-z]+\d+[a-z]*p[a-z]*_v\d/i,
  x86: /^standard_[bdef][a-z]*\d|^standard_n[cv]\d/i,
  zone: /^[a-z][a-z0-9]+-\d$/,
  exampleZone: 'westeurope-1',
};

export const ALIBABA: Cloud = {
  name: 'Alibaba Cloud',
  instanceType: /^ecs\.[\w.-]+$/,
  exampleType: 'ecs.g7.xlarge',
  arm: /^ecs\.[cgr](\dy|6r)\./,
  x86: /^ecs\.([cgr]\d[aei]?|gn\d[eiv]?(-\w+)?)\./,
  zone: /^[a-z]{2}-[a-z0-9-]+[a-z]$/,
  exampleZone: 'cn-hangzhou-h',
};

function architectureOf(cloud: Cloud, type: string): Architecture | undefined {
  if (cloud.arm.test(type)) return Architecture.ARM64;
  return cloud.x86.test(type) ? Architecture.AMD64 : undefined;
}

/**
 * Instance types and zones that are another cloud's, or that contradict the pool's architecture.
 */
export function* machineFaults(cloud: Cloud, pool: PoolSpec): Iterable<Fault> {
  for (const type of pool.instanceTypes.filter((name) => !isToken(name))) {
    const architecture = architectureOf(cloud, type) ?? pool.architecture;
    if (!cloud.instanceType.test(type)) {
      yield {
        message: `${quote(type)} is not an instance type of ${cloud.name}`,
        fix: `name one like "${cloud.exampleType}" in instanceTypes`,
      };
    } else if (!architecturesOf(pool).includes(architecture)) {
      yield {
        message:
          `the instance type ${quote(type)} is ${architecture}, ` +
          `but the pool is ${pool.architecture}`,
        fix:
          `set architecture to Architecture.${architecture.toUpperCase()}, ` +
          'or choose another instance type',
      };
    }
  }
  for (const zone of pool.zones.filter((name) => !isToken(name) && !cloud.zone.test(name))) {
    yield {
      message: `${quote(zone)} is not a zone of ${cloud.name}`,
      fix: `write it as a node's zone label has it, like "${cloud.exampleZone}"`,
    };
  }
}

/** For a managed pool, whose default machine is amd64 and has no GPU. */
export function* instanceTypeCountFaults(
  platform: string,
  pool: PoolSpec,
  most: number,
): Iterable<Fault> {
  const given = pool.instanceTypes.length;
  const needs: string[] = [];
  if (hasGpus(pool)) needs.push('GPUs');
  if (pool.architecture === Architecture.ARM64) needs.push('arm64');

  if (given === 0 && needs.length > 0) {
    yield {
      message:
        `on ${platform} a pool gets ${list(needs)} only from its instance type, ` +
        'and none is given',
      fix: 'set instanceTypes',
    };
  } else if (given > most) {
    const limit = count(most, 'instance type');
    yield {
      message: `${platform} takes at most ${limit} for a pool, but ${given} are given`,
      fix: 'shorten instanceTypes, or split the pool',
    };
  }
}

export function hasNvidiaGpus(pool: PoolSpec): boolean {
  return hasGpus(pool) && pool.gpuResource.startsWith('nvidia.com/');
}
