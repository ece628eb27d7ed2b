import { isKey } from './names';
import { Fault } from './problem';
import { formatQuantity, ONE, parseQuantity, Quantity } from './quantity';
import { didYouMean } from './spelling';
import { quote } from './text';
import { NVIDIA_GPU } from './well-known';

/** Amounts by resource name. */
export type Resources = ReadonlyMap<string, Quantity>;

export const NO_RESOURCES: Resources = new Map();

export interface Requirements {
  readonly requests: Resources;
  readonly limits: Resources;
}

const BASIC = ['cpu', 'memory', 'ephemeral-storage'];

export function isHugePages(name: string): boolean {
  return name.startsWith('hugepages-');
}

/** Whether every node has some of this resource, whoever made the node. */
export function isBasicResource(name: string): boolean {
  return BASIC.includes(name);
}

/** Whether a device plugin or an operator has to advertise this resource. */
export function isExtendedResource(name: string): boolean {
  return (
    name.includes('/') &&
    !name.includes('kubernetes.io/') &&
    !name.startsWith('requests.') &&
    isKey(`requests.${name}`)
  );
}

/**
 * NVIDIA's, AMD's and Intel's GPUs, whole, shared or partitioned, and others that are named like
 * them.
 */
export function isGpuResource(name: string): boolean {
  return /\/v?gpu([-.]|$)|^nvidia\.com\/mig-|^gpu\.intel\.com\//.test(name);
}

export function addResources(a: Resources, b: Resources): Resources {
  return combine(a, b, (x, y) => x + y);
}

export function maxResources(a: Resources, b: Resources): Resources {
  return combine(a, b, (x, y) => (x > y ? x : y));
}

/** `given`, with `defaults` for the resources that it does not name. */
export function withDefaults(given: Resources, defaults: Resources): Resources {
  return combine(given, defaults, (x) => x);
}

function combine(
  a: Resources,
  b: Resources,
  merge: (x: Quantity, y: Quantity) => Quantity,
): Resources {
  if (a.size === 0) return b;
  if (b.size === 0) return a;
  const result = new Map(a);
  for (const [name, amount] of b) {
    const other = a.get(name);
    result.set(name, other === undefined ? amount : merge(other, amount));
  }
  return result;
}

/** `8 nvidia.com/gpu`, `512Mi memory`. */
export function formatResource(name: string, amount: Quantity): string {
  return `${formatQuantity(name, amount)} ${name}`;
}

/** Why the API server would refuse a container's requests and limits. */
export function* requirementFaults({ requests, limits }: Requirements): Iterable<Fault> {
  const all = withDefaults(limits, requests);
  for (const name of all.keys()) {
    const fault = nameFault(name) ?? amountFault(name, requests.get(name), limits.get(name));
    if (fault) {
      yield fault;
    } else if (isHugePages(name) && !all.has('cpu') && !all.has('memory')) {
      yield {
        message: `${name} needs a cpu or memory request beside it`,
        fix: 'ask for cpu or memory too',
      };
    }
  }
}

function nameFault(name: string): Fault | undefined {
  if (isBasicResource(name) || isExtendedResource(name)) return undefined;
  if (isKey(name) && (isHugePages(name) || name.includes('kubernetes.io/'))) return undefined;
  return {
    message: `${quote(name)} is not a resource name${didYouMean(name, [...BASIC, NVIDIA_GPU])}`,
    fix: `use ${BASIC.join(', ')}, hugepages-<size>, or a name with a domain such as ${NVIDIA_GPU}`,
  };
}

function amountFault(name: string, request?: Quantity, limit?: Quantity): Fault | undefined {
  const show = (amount: Quantity): string => formatQuantity(name, amount);
  const extended = isExtendedResource(name);
  for (const amount of [request ?? 0n, limit ?? 0n]) {
    if (amount < 0n) {
      return { message: `${name} is negative (${show(amount)})`, fix: 'ask for zero or more' };
    }
    if (extended && amount % ONE !== 0n) {
      return {
        message: `${name} must be a whole number, but is ${Number(amount) / 1000}`,
        fix: 'ask for a whole device; to share one, use the time slicing or partitions of its device plugin',
      };
    }
    if (isHugePages(name)) {
      const page = parseQuantity(name.slice('hugepages-'.length)) ?? 0n;
      if (page <= 0n || page % ONE !== 0n || amount % page !== 0n) {
        return {
          message: `${show(amount)} is not a whole number of ${name} pages`,
          fix: 'ask for a multiple of the page size',
        };
      }
    }
  }
  if (request === undefined) return undefined;
  if ((extended || isHugePages(name)) && request !== limit) {
    return {
      message: `${name} needs a limit equal to its request (${show(request)}), but the limit is ${limit === undefined ? 'not set' : show(limit)}`,
      fix: `set only the limit of ${name}`,
    };
  }
  if (limit === undefined || request <= limit) return undefined;
  return {
    message: `the ${name} request (${show(request)}) is above its limit (${show(limit)})`,
    fix: 'lower the request or raise the limit',
  };
}
