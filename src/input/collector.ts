import { isDeepStrictEqual } from 'node:util';
import { errorAt, formatSource, Found } from './found';
import { unrenderedTemplate } from './not-manifests';
import { RESOURCES } from './resources';
import { Inventory } from '../model/inventory';
import { formatPath, isJson, Json, valueAt } from '../model/json';
import { Pool, poolOf } from '../model/pool';
import { POOLS_FILE_KIND, PoolsFile } from '../model/pools-file';
import { Fault, Problem, Source, UserError } from '../model/problem';
import { isClusterPod } from '../model/read/cluster-pod';
import { Field } from '../model/read/field';
import { readKarpenterPool } from '../model/read/karpenter-pool';
import { readNode } from '../model/read/node';
import { apiGroup } from '../model/read/pod-templates';
import { readPoolsFile } from '../model/read/pools-file';
import { isCatalog, readCatalog } from '../model/read/taint-catalog';
import { builtInKind } from '../model/read/workload-shape';
import { formatTaint } from '../model/taint';
import { CatalogEntry } from '../model/taint-catalog';
import { quote } from '../model/text';
import { Gap, View } from '../model/view';
import { Workload } from '../model/workload';

const KINDS = new Set([POOLS_FILE_KIND, ...RESOURCES.map(({ kind }) => kind)]);
const CLUSTER_SCOPED = new Set(
  RESOURCES.filter(({ namespaced }) => !namespaced).map(({ kind }) => kind),
);
const MOST_PROBLEMS_SHOWN = 10;

/** One of the objects that share a kind, a namespace and a name. */
interface Copy {
  readonly workloads: readonly Workload[];
  /** It came from a cluster, directly or in a dump. */
  readonly stored: boolean;
}

/**
 * Sorts objects by kind as they are read, refuses those that cannot be decoded, and settles
 * duplicates.
 */
export class Collector {
  public readonly inventory = new Inventory();
  public readonly catalog: CatalogEntry[] = [];
  public readonly gaps: Gap[] = [];
  public poolsFile?: PoolsFile;
  private poolsPath?: string;
  private ownPools: Pool[] = [];
  private karpenterPools: Pool[] = [];
  private readonly copies = new Map<unknown, Copy[]>();

  /** @param namespace that of a manifest which names none */
  constructor(private readonly namespace: string) {}

  /** Those of `pools.json`, which win, and the Karpenter NodePools of other names. */
  public get declaredPools(): Pool[] {
    return [
      ...this.ownPools,
      ...this.karpenterPools.filter(
        ({ name }) => !this.ownPools.some((pool) => pool.name === name),
      ),
    ];
  }

  /** Whether what was read so far holds something that runs pods. */
  public get hasWorkloads(): boolean {
    return (
      this.inventory.pods.size > 0 ||
      [...this.copies.values()].some((copies) => copies[0].workloads.length > 0)
    );
  }

  public add({ value, source, lineOf }: Found): void {
    const object = value as Json;
    const { metadata } = object;
    if (isJson(metadata)) {
      const templated = ['name', 'namespace'].find(
        (key) => typeof metadata[key] === 'string' && metadata[key].includes('{{'),
      );
      if (templated) {
        throw errorAt({ ...source, line: lineOf(['metadata', templated]) }, unrenderedTemplate());
      }
      metadata.namespace ??= this.namespace;
    }
    const problems = this.file(object, source);
    if (problems.length === 0) return;
    const subject =
      typeof metadata?.name === 'string' ? `${object.kind} ${quote(metadata.name)}` : object.kind;
    throw new UserError(
      problems
        .slice(0, MOST_PROBLEMS_SHOWN)
        .map(({ field, message, fix }) => {
          const fault = {
            message: `${object.kind === POOLS_FILE_KIND ? '' : `in ${subject}, `}${formatPath(field)}: ${message}`,
            fix,
          };
          return errorAt({ ...source, line: lineOf(field) }, fault).message;
        })
        .join('\n'),
    );
  }

  /** The API server has accepted it, so only what it does not look into can be wrong. */
  public addLive(object: Json): void {
    const [problem] = this.file(object);
    if (problem && isCatalog(object)) {
      this.gaps.push({
        resource: `the taint catalog ${object.metadata.name}`,
        reason: problem.message,
      });
    }
  }

  /** Takes another view's `pools.json` if none was read, and likewise its Karpenter NodePools. */
  public borrowPools({ poolsFile, declaredPools }: View): void {
    const isOwn = ({ declared }: Pool): boolean => poolsFile?.pools.includes(declared!) ?? false;
    if (this.karpenterPools.length === 0) {
      this.karpenterPools = declaredPools.filter((pool) => !isOwn(pool));
    }
    if (this.poolsFile) return;
    this.poolsFile = poolsFile;
    this.ownPools = declaredPools.filter(isOwn);
  }

  /** Call it after the last object. */
  public finish(): void {
    for (const copies of this.copies.values()) {
      this.inventory.workloads.push(...copies.flatMap((copy) => copy.workloads));
    }
  }

  /** Returns the problems for which the input is refused. */
  private file(object: Json, source?: Source): readonly Problem[] {
    const problems: Problem[] = [];
    const root = Field.root(object, problems);
    const type = `${apiGroup(object)}/${object.kind}`;
    if (object.kind === POOLS_FILE_KIND) {
      this.addPoolsFile(readPoolsFile(root), source!);
      return problems;
    }
    if (source) root.get('kind').report(kindFault(object));
    if (problems.length > 0) return problems;
    if (type === '/Pod' && isClusterPod(root)) {
      return this.inventory.add(object, { source }).filter(({ malformed }) => malformed);
    }

    const { name, namespace, uid } = isJson(object.metadata) ? object.metadata : ({} as Json);
    // Objects with only a generateName are all different.
    const id =
      typeof name === 'string'
        ? `${type}/${CLUSTER_SCOPED.has(object.kind) ? '' : quote(namespace)}/${name}`
        : Symbol();
    const earlier = this.copies.get(id);
    if (earlier && (!source || earlier[0].workloads.length === 0)) {
      return type === '/Node' && source ? this.compareNode(root) : [];
    }

    if (type === 'karpenter.sh/NodePool') {
      this.karpenterPools.push({ ...poolOf(readKarpenterPool(root), true), source });
    } else if (isCatalog(object)) {
      this.catalog.push(...readCatalog(root));
    } else {
      problems.push(...this.inventory.add(object, { source }));
    }
    if (type === '/Node' && !valueAt(object, ['metadata', 'name'])) {
      root.get('metadata').report({ message: 'has no name', fix: 'name the node' });
    }

    const workloads = this.inventory.workloads.splice(0);
    this.copies.set(id, settle(earlier ?? [], { workloads, stored: uid !== undefined }));
    return workloads.length > 0 ? problems.filter(({ malformed }) => malformed) : problems;
  }

  private addPoolsFile(file: PoolsFile | undefined, source: Source): void {
    if (!file || isDeepStrictEqual(file, this.poolsFile)) return;
    if (this.poolsFile) {
      throw errorAt(source, {
        message: `declares the cluster ${quote(file.cluster)}, but ${this.poolsPath} has declared ${quote(this.poolsFile.cluster)} with other pools`,
        fix: 'give one cluster at a time: name one folder, as in -f dist-pools/<cluster>, or delete the folder of a cluster that was renamed',
      });
    }
    this.poolsFile = file;
    this.poolsPath = source.file;
    this.ownPools = file.pools.map((pool) => ({ ...poolOf(pool), source }));
  }

  private compareNode(root: Field): Problem[] {
    const node = readNode(root);
    const first = this.inventory.nodes.get(node.name)!;
    const [a, b] = [first, node].map(({ labels, taints, unschedulable, allocatable }) => [
      labels,
      new Set(taints.map(formatTaint)),
      unschedulable,
      allocatable,
    ]);
    const message = `${formatSource(first.source!)} has the same node with other labels, taints or resources`;
    return isDeepStrictEqual(a, b)
      ? []
      : [{ field: ['metadata', 'name'], message, fix: 'give only the newer of the two' }];
  }
}

/**
 * A kind that only looks like one of ours would be passed over as unrelated. A workload's is a
 * finding instead.
 */
function kindFault(object: Json): Fault | undefined {
  if (KINDS.has(object.kind) || builtInKind(object)) return undefined;
  const plain = String(object.kind).normalize('NFKC').replace(/\W/g, '').toLowerCase();
  const meant = [...KINDS].find((kind) => kind.toLowerCase() === plain);
  return meant === undefined
    ? undefined
    : { message: `${quote(object.kind)} is not a kind`, fix: `spell it ${meant}` };
}

/**
 * A manifest replaces what a cluster stores, as applying it would. Manifests that differ are all
 * judged, so that none is lost.
 */
function settle(earlier: readonly Copy[], copy: Copy): Copy[] {
  if (earlier.length === 0) return [copy];
  if (earlier[0].stored !== copy.stored) return copy.stored ? [...earlier] : [copy];
  const content = ({ workloads }: Copy): unknown =>
    workloads.map((workload) => ({ ...workload, source: undefined }));
  return earlier.some((other) => isDeepStrictEqual(content(other), content(copy)))
    ? [...earlier]
    : [...earlier, copy];
}
