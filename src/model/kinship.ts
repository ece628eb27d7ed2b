import { Workload } from './workload';

/**
 * Gives each Strimzi node pool that has no pod template the one of its Kafka. That template runs no
 * pod itself, so it stays a workload only while no pool is there to speak for it.
 */
export function withInheritedPods(workloads: readonly Workload[]): readonly Workload[] {
  const kin = workloads.filter(({ kinship }) => kinship);
  if (kin.length === 0) return workloads;
  return workloads.flatMap((workload) => {
    const { kinship, namespace } = workload;
    if (!kinship) return [workload];
    const family = kin.filter(
      (other) => other.namespace === namespace && other.kinship!.lender === kinship.lender,
    );
    if (kinship.role === 'borrows') return [borrowing(workload, family.find(lends))];
    if (!lends(workload) || workload.problems.length > 0) return [workload];
    if (!family.every(lends)) return [];
    return [withUnseen(workload, 'its brokers are in KafkaNodePools that are not in the input')];
  });
}

function lends({ kinship }: Workload): boolean {
  return kinship?.role === 'lends';
}

function borrowing(pool: Workload, kafka: Workload | undefined): Workload {
  if (!kafka) {
    return withUnseen(pool, 'it takes its pod template from a Kafka that is not in the input');
  }
  const labels = new Map([...kafka.pod.labels, ...pool.pod.labels]);
  return {
    ...pool,
    pod: { ...kafka.pod, labels, containers: pool.pod.containers },
    unknowns: kafka.unknowns,
    allowedPools: [...pool.allowedPools, ...kafka.allowedPools],
  };
}

function withUnseen(workload: Workload, reason: string): Workload {
  return { ...workload, unknowns: [...(workload.unknowns ?? []), reason], hasUnseenFields: true };
}
