import { Duration, Size } from 'cdk8s';
import { GpuWorkload, Placement } from 'cdk8s-placement';
import { Construct } from 'constructs';
import { AcmeCluster } from './acme-cluster';

export interface ModelServerProps {
  readonly cluster: AcmeCluster;
  /** It must listen on port 8000. */
  readonly image: string;
  /** @default 1 */
  readonly gpus?: number;
}

/**
 * A model behind a Service, run the company's way: two replicas on the inference pool, with a quick
 * failover.
 */
export class ModelServer extends GpuWorkload {
  constructor(scope: Construct, id: string, { cluster, image, gpus }: ModelServerProps) {
    super(scope, id, {
      pool: cluster.inference,
      gpus,
      replicas: 2,
      sharedMemory: Size.gibibytes(2),
      containers: [{ image, portNumber: 8000 }],
    });
    Placement.of(this).failoverAfter(Duration.minutes(1));
    this.exposeViaService();
  }
}
