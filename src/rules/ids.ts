import { CAPACITY_RULES, CLUSTER_RULES, RULES } from './registry';
import { STRANDED_WORKLOAD } from './stranded-workload';

/** Reported by the check itself, as only it sees which acknowledgements the rules used. */
export const UNUSED_ACKNOWLEDGEMENT = 'unused-acknowledgement';

/** Reported by synth alone, as only it sees what `place` was meant to reach. */
export const UNPLACED_CUSTOM_RESOURCE = 'unplaced-custom-resource';

/** Reported by synth alone, as only it sees that a placement made the template. */
export const KAFKA_TEMPLATE_DROPPED = 'kafka-template-dropped';

/** Reported by synth alone, as only it sees that a placement was made on a wider scope. */
export const CONFINED_AGENT = 'confined-agent';

/** Reported by synth alone, as only it sees on which class `fromAttributes` was called. */
export const DEDICATED_POOL_UNTAINTED = 'dedicated-pool-untainted';

/**
 * The rules that need real nodes. An app may still acknowledge them or set their severity, which
 * `audit` reads from its output.
 */
export const AUDIT_ONLY_IDS: readonly string[] = [
  'drift-taint-missing',
  'drift-taint-undeclared',
  'drift-label-missing',
  'drift-label-undeclared',
  'pool-without-nodes',
  'nodes-without-pool',
  'control-plane-untainted',
  'leftover-startup-taint',
  'uneven-taint',
  'uneven-label',
  'pod-in-untolerated-pool',
];

/** The rules that synth cannot run, and so cannot call an acknowledgement of unused. */
export const COMMAND_LINE_IDS: readonly string[] = [
  ...[...CLUSTER_RULES, ...CAPACITY_RULES].map(({ id }) => id),
  STRANDED_WORKLOAD.id,
  ...AUDIT_ONLY_IDS,
];

export const BUILT_IN_IDS: readonly string[] = [
  ...RULES.map(({ id }) => id),
  UNPLACED_CUSTOM_RESOURCE,
  KAFKA_TEMPLATE_DROPPED,
  CONFINED_AGENT,
  DEDICATED_POOL_UNTAINTED,
  UNUSED_ACKNOWLEDGEMENT,
  ...COMMAND_LINE_IDS,
];
