import { allocatableTooLarge } from './allocatable-too-large';
import { autoscalerExceedsPools } from './autoscaler-exceeds-pools';
import { cheaperMachineType } from './capacity/cheaper-machine-type';
import { CapacityContext } from './capacity/context';
import { idlePool } from './capacity/idle-pool';
import { underusedPool } from './capacity/underused-pool';
import { zoneLossOutage } from './capacity/zone-loss-outage';
import { controlPlaneToleration } from './control-plane-toleration';
import { criticalClassNeedsQuota } from './critical-class-needs-quota';
import { daemonsetMissesPool } from './daemonset-misses-pool';
import { daemonsetOnServerless } from './daemonset-on-serverless';
import { daemonsetSelectsNothing } from './daemonset-selects-nothing';
import { evictionLoop } from './eviction-loop';
import { fitUnproved } from './fit-unproved';
import { gpuLimitNull } from './gpu-limit-null';
import { gpuNotRequested } from './gpu-not-requested';
import { gpuPluginBlocked } from './gpu-plugin-blocked';
import { gpuPoolUntainted } from './gpu-pool-untainted';
import { invalidPlacement } from './invalid-placement';
import { knativeFlagOff } from './knative-flag-off';
import { linuxPodOnWindows } from './linux-pod-on-windows';
import { nodeNameBypassesTaint } from './node-name-bypasses-taint';
import { oldMasterToleration } from './old-master-toleration';
import { poolDiffers } from './pool-differs';
import { poolLaunchesNothing } from './pool-launches-nothing';
import { poolNotOnCluster } from './pool-not-on-cluster';
import { poolTooSmall } from './pool-too-small';
import { pressureToleration } from './pressure-toleration';
import { quotaExceeded } from './quota-exceeded';
import { quotaNeedsAmounts } from './quota-needs-amounts';
import { replicasDoNotFit } from './replicas-do-not-fit';
import { reservedPool } from './reserved-pool';
import { rolloutWouldStick } from './rollout-would-stick';
import { Rule } from './rule';
import { shadowedToleration } from './shadowed-toleration';
import { shortFailover } from './short-failover';
import { sizeUncertain } from './size-uncertain';
import { spreadCountsTaintedPool } from './spread-counts-tainted-pool';
import { startupTaintStuck } from './startup-taint-stuck';
import { tolerationWithoutAffinity } from './toleration-without-affinity';
import { universalToleration } from './universal-toleration';
import { unknownMachine } from './unknown-machine';
import { unknownToKarpenter } from './unknown-to-karpenter';
import { unreadablePreference } from './unreadable-preference';
import { unschedulable } from './unschedulable';
import { unsupportedSetting } from './unsupported-setting';
import { volumeOutOfReach } from './volume-out-of-reach';
import { wrongRequirementKey } from './wrong-requirement-key';

/** The rules that hold declared pools against a cluster, which only the command line sees. */
export const CLUSTER_RULES: readonly Rule[] = [poolNotOnCluster, poolDiffers];

/** Every other built-in rule, in the order of the report. */
export const RULES: readonly Rule[] = [
  invalidPlacement,
  poolLaunchesNothing,
  unschedulable,
  volumeOutOfReach,
  unreadablePreference,
  gpuLimitNull,
  replicasDoNotFit,
  poolTooSmall,
  quotaExceeded,
  quotaNeedsAmounts,
  criticalClassNeedsQuota,
  reservedPool,
  tolerationWithoutAffinity,
  daemonsetMissesPool,
  daemonsetSelectsNothing,
  daemonsetOnServerless,
  gpuPluginBlocked,
  gpuPoolUntainted,
  gpuNotRequested,
  universalToleration,
  pressureToleration,
  controlPlaneToleration,
  oldMasterToleration,
  shadowedToleration,
  evictionLoop,
  shortFailover,
  nodeNameBypassesTaint,
  linuxPodOnWindows,
  startupTaintStuck,
  knativeFlagOff,
  unknownMachine,
  wrongRequirementKey,
  allocatableTooLarge,
  unknownToKarpenter,
  sizeUncertain,
  fitUnproved,
  rolloutWouldStick,
  spreadCountsTaintedPool,
  autoscalerExceedsPools,
  unsupportedSetting,
];

/** Those that only `capacity` runs, since they need its packings. */
export const CAPACITY_RULES: readonly Rule<CapacityContext>[] = [
  zoneLossOutage,
  idlePool,
  underusedPool,
  cheaperMachineType,
];
