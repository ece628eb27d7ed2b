import { IProvisioner, PoolOutput, PoolProblem } from './contract';
import { kubectlScript } from './kubectl-script';
import { checked, MAP, TEXTS } from './option-checks';
import { Platform } from './platforms/platform';
import { PoolSpec } from './pool-spec';
import { because, NOT_KARPENTER, withSettings } from './settings';
import { MACHINE_SETTINGS, notWritten } from './unsupported';
import { unique } from '../model/collections';
import { isDnsSubdomain, keyFault, valueFault } from '../model/names';
import { Fault, refuse } from '../model/problem';
import { quote } from '../model/text';

/** Which existing nodes make up a pool. Give one of the two. */
export interface KubectlOptions {
  /**
   * The nodes' names.
   * @default - those that `nodeSelector` selects
   */
  readonly nodes?: string[];

  /**
   * Labels that the nodes already have.
   * @default - those that `nodes` names
   */
  readonly nodeSelector?: Record<string, string>;
}

const ALREADY_RUNNING = 'the kubectl script only labels and taints nodes that are already running';
const CANNOT_WRITE = { ...NOT_KARPENTER, ...because(ALREADY_RUNNING, ['maxPods', 'diskSizeGiB']) };

export class KubectlProvisioner implements IProvisioner {
  public readonly platform = Platform.SELF_MANAGED;
  private readonly nodes: string[];
  private readonly selector: Record<string, string>;

  constructor(given?: KubectlOptions) {
    const { nodes = [], nodeSelector = {} } = checked('kubectl', given, {
      nodes: TEXTS,
      nodeSelector: MAP,
    });
    refuse('Provisioner.kubectl', ...selectionFaults(nodes, nodeSelector));
    this.nodes = unique(nodes);
    this.selector = { ...nodeSelector };
  }

  public validate(pool: PoolSpec): PoolProblem[] {
    return [...this.faults(pool)];
  }

  public render(pool: PoolSpec): PoolOutput {
    const output = {
      files: { [`${pool.name}.sh`]: kubectlScript(pool, this.nodes, this.selector) },
      nodeNames: this.nodes.length > 0 ? [...this.nodes] : undefined,
      unsupported: notWritten(
        pool,
        [...MACHINE_SETTINGS, 'startupTaints', 'overrides'],
        ALREADY_RUNNING,
      ),
    };
    return withSettings(output, pool, CANNOT_WRITE);
  }

  private *faults(pool: PoolSpec): Iterable<Fault> {
    const selector = Object.entries(this.selector);
    if (this.nodes.length === 0 && selector.length === 0) {
      yield {
        message: 'the kubectl script does not know which nodes are in this pool',
        fix:
          "set the pool's provisioner to Provisioner.kubectl({ nodes }) " +
          'or Provisioner.kubectl({ nodeSelector })',
      };
    }
    for (const [key, value] of selector) {
      if (!Object.hasOwn(pool.labels, key) || pool.labels[key] === value) continue;
      yield {
        message:
          `the nodes are selected by ${key}=${value}, ` +
          `which the pool's label ${key}=${pool.labels[key]} would replace`,
        fix: 'select them by another label, or by name',
      };
    }
  }
}

function* selectionFaults(nodes: string[], nodeSelector: Record<string, string>): Iterable<Fault> {
  const selector = Object.entries(nodeSelector);
  if (nodes.length > 0 && selector.length > 0) {
    yield { message: 'both nodes and nodeSelector are given', fix: 'keep one of them' };
  }
  for (const name of nodes) {
    if (isDnsSubdomain(name)) continue;
    yield {
      message: `${quote(name)} is not a node's name`,
      fix: 'write it as kubectl get nodes prints it',
    };
  }
  for (const [key, value] of selector) {
    const fault = keyFault('nodeSelector key', key) ?? valueFault('nodeSelector value', value);
    if (fault) yield fault;
  }
}
