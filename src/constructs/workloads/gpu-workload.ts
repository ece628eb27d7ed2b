import { Duration } from 'cdk8s';
import * as kplus from 'cdk8s-plus-28';
import { Construct } from 'constructs';
import { remember } from './container-defaults';
import { GPU_POD, GpuPodOptions, gpuPodSpec, placeGpuPod, withGpuSecurity } from './gpu-pod';
import { hasSpareGpus } from './spare-gpus';
import { Slot } from '../records';

/** Properties for `GpuWorkload`. */
export interface GpuWorkloadProps extends kplus.DeploymentProps, GpuPodOptions {}

const HAS_STRATEGY = new Slot<boolean>('has-strategy');

/** Time for a new node, a large image and the default startup probe. */
const PROGRESS_SECONDS = 1800;

/**
 * A Deployment on a GPU pool, with defaults under which a model server starts and rolls out.
 * It has one replica unless `replicas` or an autoscaler says otherwise.
 */
export class GpuWorkload extends kplus.Deployment {
  constructor(scope: Construct, id: string, props: GpuWorkloadProps) {
    super(scope, id, { ...withGpuSecurity(props), progressDeadline: progressDeadlineOf(props) });
    placeGpuPod(this, props);
    HAS_STRATEGY.set(this, props.strategy !== undefined);
  }

  public addContainer(cont: kplus.ContainerProps): kplus.Container {
    return remember(super.addContainer(cont), cont);
  }

  public addInitContainer(cont: kplus.ContainerProps): kplus.Container {
    return remember(super.addInitContainer(cont), cont);
  }

  /** @internal */
  public _toPodSpec(): kplus.k8s.PodSpec {
    return gpuPodSpec(this, super._toPodSpec());
  }

  /** @internal */
  public _toKube(): kplus.k8s.DeploymentSpec {
    // The count is set only now, because cdk8s-plus refuses an autoscaler for a Deployment that has
    // one.
    const replicas = this.hasAutoscaler ? undefined : (this.replicas ?? 1);
    const spec = { ...super._toKube(), replicas };
    if (HAS_STRATEGY.get(this)) return spec;
    return { ...spec, strategy: oneAtATime(hasSpareGpus(GPU_POD.get(this)!))._toKube() };
  }
}

function progressDeadlineOf(props: GpuWorkloadProps): Duration {
  if (props?.progressDeadline) return props.progressDeadline;
  return Duration.seconds(PROGRESS_SECONDS + (props?.minReady?.toSeconds() ?? 0));
}

/** Without spare GPUs a new pod would wait for ever, so an old one must go first. */
function oneAtATime(canSurge: boolean): kplus.DeploymentStrategy {
  const { absolute } = kplus.PercentOrAbsolute;
  return kplus.DeploymentStrategy.rollingUpdate({
    maxSurge: absolute(canSurge ? 1 : 0),
    maxUnavailable: absolute(canSurge ? 0 : 1),
  });
}
