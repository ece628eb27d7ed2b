import { Size } from 'cdk8s';
import { Cluster, DedicatedNodePool, INodePool, NodePool, Provisioner } from 'cdk8s-placement';
import { Construct } from 'constructs';

export interface AcmeClusterProps {
  /**
   * Set by the platform team's own app, and by no other, so that each pool is emitted once.
   * @default false
   */
  readonly emitPools?: boolean;
}

/** The company's production cluster. Every app gets its pools from this one definition. */
export class AcmeCluster extends Cluster {
  public readonly general: INodePool;
  public readonly payments: INodePool;
  public readonly inference: INodePool;

  constructor(scope: Construct, id: string, props: AcmeClusterProps = {}) {
    super(scope, id, {
      name: 'acme-prod',
      provisioner: Provisioner.karpenter(),
      emitPools: props.emitPools ?? false,
    });

    this.general = new NodePool(this, 'general', {
      cluster: this,
      allocatable: { cpu: 15, memory: Size.gibibytes(58) },
    });
    this.payments = new DedicatedNodePool(this, 'payments', {
      cluster: this,
      description: 'Card data, kept apart for audits',
      owner: 'payments@example.com',
      reservedFor: ['payments'],
    });
    this.inference = new DedicatedNodePool(this, 'inference', {
      cluster: this,
      description: 'Model servers',
      owner: 'platform@example.com',
      instanceTypes: ['g5.12xlarge'],
      allocatable: { gpus: 4 },
      maxNodes: 6,
    });
  }
}
