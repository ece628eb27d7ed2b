import { isDeepStrictEqual } from 'node:util';
import { EksctlGroups } from './eksctl-groups';
import { errorAt, formatSource, Found } from './found';
import { mergePools } from './merge-pools';
import { kindFault, onlyMalformed, refusal, refuseTemplatedName } from './refusals';
import { RESOURCES } from './resources';
import { isStored, SettingsCopies } from './settings-copies';
import { DumpContents } from './unseen-kinds';
import { readStoredType } from '../machines';
import { compareText } from '../model/collections';
import { Node } from '../model/host';
import { Inventory } from '../model/inventory';
import { isJson, Json, valueAt } from '../model/json';
import { isKarpenterPool, Pool, poolOf } from '../model/pool';
import { hasUncountedGpus } from '../model/pool-gpus';
import { POOLS_FILE_KIND, PoolsFile } from '../model/pools-file';
import { Problem, Source } from '../model/problem';
import { isClusterPod } from '../model/read/cluster-pod';
import { isEksctlConfig, readEksctlConfig } from '../model/read/eksctl';
import { Field } from '../model/read/field';
import { readName } from '../model/read/metadata';
import { readNode } from '../model/read/node';
import { typeOf } from '../model/read/pod-templates';
import { readPoolsFile } from '../model/read/pools-file';
import { isCatalog, readCatalog } from '../model/read/taint-catalog';
import { formatTaint } from '../model/taint';
import { CatalogEntry } from '../model/taint-catalog';
import { quote } from '../model/text';
import { Gap, View } from '../model/view';
import { Workload } from '../model/workload';

const CLUSTER_SCOPED = new Set(
  RESOURCES.filter(({ namespaced }) => !namespaced).map(({ kind }) => kind),
);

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
  public readonly dump = new DumpContents();
  public readonly eksctl = new EksctlGroups();
  public strayFiles: readonly string[] = [];
  public poolsFile?: PoolsFile;
  private poolsPath?: string;
  private ownPools: Pool[] = [];
  private karpenterPools: Pool[] = [];
  private readonly copies = new Map<unknown, Copy[]>();
  private readonly settings = new SettingsCopies();

  /** @param namespace that of a manifest which names none */
  constructor(private readonly namespace: string) {}

  public get declaredPools(): Pool[] {
    // By name, as a cluster lists them, so that the order of the files breaks no tie.
    const ofKarpenter = [...this.karpenterPools].sort((a, b) => compareText(a.name, b.name));
    return mergePools(this.ownPools, ofKarpenter, this.eksctl.pools);
  }

  /** Whether what was read holds NodePools that a cluster has stored. */
  public get hasStoredNodePools(): boolean {
    return this.karpenterPools.some((pool) => pool.isStored);
  }

  /** Whether what was read so far holds something that runs pods. */
  public get hasWorkloads(): boolean {
    if (this.inventory.pods.size > 0) return true;
    return [...this.copies.values()].some(([first]) => first.workloads.length > 0);
  }

  public add(found: Found): void {
    if (found.machineTypes) {
      this.inventory.machineTypes.push(...found.machineTypes);
      return;
    }
    const object = found.value as Json;
    if (isJson(object.metadata)) {
      refuseTemplatedName(object.metadata, found);
      object.metadata.namespace ??= this.namespace;
      if (object.metadata.resourceVersion) this.dump.add(object.kind);
    }
    if (this.settings.takes(object)) this.settings.hold(identityOf(object), found);
    else this.collectOrRefuse(found);
  }

  /** Call it after the last object of the files, and before the first of a cluster. */
  public endFiles(): void {
    const { chosen, gaps } = this.settings.settle();
    for (const found of chosen) this.collectOrRefuse(found);
    this.gaps.push(...gaps);
  }

  /** The API server has accepted it, so only what it does not look into can be wrong. */
  public addLive(object: Json): void {
    const [problem] = this.collect(object);
    if (problem && isCatalog(object)) {
      this.gaps.push({
        resource: `the taint catalog ${object.metadata.name}`,
        reason: problem.message,
      });
    }
  }

  /** Takes another view's `pools.json` if none was read, and likewise its other pools. */
  public borrowPools({ poolsFile, declaredPools }: View): void {
    const isOwn = ({ name }: Pool): boolean =>
      poolsFile?.pools.some((pool) => pool.name === name) ?? false;
    const others = declaredPools.filter((pool) => !isOwn(pool));
    if (this.karpenterPools.length === 0) this.karpenterPools = others.filter(isKarpenterPool);
    if (this.eksctl.pools.length === 0) {
      this.eksctl.pools.push(...others.filter((pool) => !isKarpenterPool(pool)));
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

  private collectOrRefuse(found: Found): void {
    const problems = this.collect(found.value as Json, found.source);
    if (problems.length > 0) throw refusal(found, problems);
  }

  /**
   * Returns the problems for which the input is refused.
   * @param source absent for an object from a live cluster
   */
  private collect(object: Json, source?: Source): readonly Problem[] {
    const problems: Problem[] = [];
    const root = Field.root(object, problems);
    if (object.kind === POOLS_FILE_KIND) {
      this.addPoolsFile(readPoolsFile(root), object.formatVersion, source!);
      root.get('machineTypes').list(readStoredType);
      return problems;
    }
    // Several files may each hold some groups of one cluster, so these are not copies.
    if (isEksctlConfig(object)) {
      const config = readEksctlConfig(root);
      if (problems.length === 0) this.eksctl.add(config, source!);
      return problems;
    }
    if (source) root.get('kind').report(kindFault(object));
    if (problems.length > 0) return problems;

    const type = typeOf(object);
    if (type === '/Pod' && isClusterPod(root)) {
      return onlyMalformed(this.inventory.add(object, { source }));
    }

    // The first copy counts, but for a workload in a file, which `settle` decides.
    const identity = identityOf(object);
    const earlier = this.copies.get(identity);
    if (earlier && !source) return [];
    if (earlier?.[0].workloads.length === 0) {
      return type === '/Node' ? this.compareNode(root) : [];
    }

    if (type === 'karpenter.sh/NodePool') {
      problems.push(...this.inventory.add(object, { source }));
      const { declared } = this.inventory.karpenterPools.get(readName(root.get('metadata')))!;
      const isOnCluster = !source || isStored(object);
      this.karpenterPools = this.karpenterPools.filter(({ name }) => name !== declared.name);
      this.karpenterPools.push({ ...poolOf(declared, true), source, isStored: isOnCluster });
    } else if (isCatalog(object)) {
      this.catalog.push(...readCatalog(root));
    } else {
      problems.push(...this.inventory.add(object, { source }));
    }
    if (type === '/Node' && !valueAt(object, ['metadata', 'name'])) {
      root.get('metadata').report({ message: 'has no name', fix: 'name the node' });
    }

    // They are held back until `finish`, since a later copy may replace them.
    const workloads = this.inventory.workloads.splice(0);
    const stored = isStored(object);
    this.copies.set(identity, settle(earlier ?? [], { workloads, stored }));
    return workloads.length > 0 ? onlyMalformed(problems) : problems;
  }

  private addPoolsFile(file: PoolsFile | undefined, version: number, source: Source): void {
    if (!file || isDeepStrictEqual(file, this.poolsFile)) return;
    if (this.poolsFile) {
      const other = `${this.poolsPath} has declared ${quote(this.poolsFile.cluster)}`;
      throw errorAt(source, {
        message: `declares the cluster ${quote(file.cluster)}, but ${other} with other pools`,
        fix:
          'give one cluster at a time: name one folder, as in -f dist-pools/<cluster>, ' +
          'or delete the folder of a cluster that was renamed',
      });
    }
    this.poolsFile = file;
    this.poolsPath = source.file;
    this.ownPools = file.pools.map((pool) => ({
      ...poolOf(pool, version > 1 && hasUncountedGpus(pool)),
      source,
    }));
  }

  private compareNode(root: Field): Problem[] {
    const node = readNode(root);
    const first = this.inventory.nodes.get(node.name)!;
    if (isDeepStrictEqual(schedulingFacts(first), schedulingFacts(node))) return [];
    const other = formatSource(first.source!);
    const message = `${other} has the same node with other labels, taints or resources`;
    return [{ field: ['metadata', 'name'], message, fix: 'give only the newer of the two' }];
  }
}

function schedulingFacts({ labels, taints, unschedulable, allocatable }: Node): object {
  return { labels, taints: new Set(taints.map(formatTaint)), unschedulable, allocatable };
}

/** The same for every copy of one object. Objects with only a generateName are all different. */
function identityOf(object: Json): string | symbol {
  const { name, namespace }: Json = isJson(object.metadata) ? object.metadata : {};
  if (typeof name !== 'string') return Symbol();
  const scope = CLUSTER_SCOPED.has(object.kind) ? '' : quote(namespace);
  return `${typeOf(object)}/${scope}/${name}`;
}

/**
 * A manifest replaces what a cluster stores, as applying it would. Manifests that differ are all
 * judged, so that none is lost.
 */
function settle(earlier: readonly Copy[], copy: Copy): Copy[] {
  if (earlier.length === 0) return [copy];
  if (earlier[0].stored !== copy.stored) return copy.stored ? [...earlier] : [copy];
  const isRepeat = earlier.some((other) => isDeepStrictEqual(contentOf(other), contentOf(copy)));
  return isRepeat ? [...earlier] : [...earlier, copy];
}

function contentOf({ workloads }: Copy): unknown {
  return workloads.map((workload) => ({ ...workload, source: undefined }));
}
