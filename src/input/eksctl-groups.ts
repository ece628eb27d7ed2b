import { isDeepStrictEqual } from 'node:util';
import { errorAt, formatSource } from './found';
import { declaredValues, Pool, poolOf } from '../model/pool';
import { Source } from '../model/problem';
import { EksctlConfig } from '../model/read/eksctl';
import { CheckSettings, DEFAULT_SETTINGS } from '../model/settings';
import { quote } from '../model/text';
import { LABEL } from '../model/well-known';

/** The node groups of one cluster, from any number of eksctl configs. */
export class EksctlGroups {
  public readonly pools: Pool[] = [];
  private first?: { readonly cluster: string; readonly source: Source };
  private hasOtherNodes = false;

  /** What the configs tell of the cluster. Undefined if there was none. */
  public get settings(): CheckSettings | undefined {
    if (!this.first) return undefined;
    return {
      ...DEFAULT_SETTINGS,
      hasUndeclaredNodes: this.hasOtherNodes,
      extendedResourceToleration: true,
    };
  }

  public add({ cluster, pools, hasOtherNodes }: EksctlConfig, source: Source): void {
    this.first ??= { cluster, source };
    if (cluster !== this.first.cluster) {
      const other = `${formatSource(this.first.source)} is for ${quote(this.first.cluster)}`;
      throw errorAt(source, {
        message: `is an eksctl config for the cluster ${quote(cluster)}, but ${other}`,
        fix: 'give one cluster at a time',
      });
    }
    this.hasOtherNodes ||= hasOtherNodes;
    for (const declared of pools) {
      const earlier = this.pools.find(({ name }) => name === declared.name);
      if (!earlier) {
        // Machines that a selector or a launch template chooses may have GPUs.
        const anyResource = declaredValues(declared, LABEL.instanceType) === undefined;
        this.pools.push({ ...poolOf(declared, anyResource), source });
      } else if (!isDeepStrictEqual(earlier.declared, declared)) {
        const other = formatSource(earlier.source!);
        throw errorAt(source, {
          message: `has the node group ${quote(declared.name)}, which ${other} declares otherwise`,
          fix: 'rename one, or give only the newer of the two',
        });
      }
    }
  }
}
