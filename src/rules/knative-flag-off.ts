import { Rule } from './rule';
import { Severity } from '../model/settings';
import { list } from '../model/text';

/** A warning, since the flags are often set by another repository. */
export const knativeFlagOff: Rule = {
  id: 'knative-flag-off',
  severity: Severity.WARNING,
  summary: 'Knative refuses placement fields unless their feature flags are on.',
  *check({ workloads, inventory }) {
    const { knativeFlags: enabled } = inventory.customResources;
    for (const { workload } of workloads) {
      const missing = workload.knativeFlags?.filter((flag) => !enabled.has(flag)) ?? [];
      if (missing.length === 0) continue;
      yield {
        workload,
        message: `is refused by Knative without ${list(missing)}, which the input does not enable`,
        fix: "set each to enabled in Knative's ConfigMap config-features, or acknowledge that it is",
      };
    }
  },
};
