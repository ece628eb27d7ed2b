/** How much a finding matters. */
export enum Severity {
  /** Fails the synth, and makes the command line exit with 1. */
  ERROR = 'error',
  /** Is printed, and fails nothing. */
  WARNING = 'warning',
  /** Is only in the report. */
  INFO = 'info',
}

/**
 * How a cluster is checked. `pools.json` stores these, so that the command line agrees with synth.
 */
export interface CheckSettings {
  /** A workload that names no declared pool may have somewhere else to run. */
  readonly hasUndeclaredNodes: boolean;
  /** The API server gives a pod that asks for a device a toleration named after it. */
  readonly extendedResourceToleration: boolean;
  /** Errors are reported as warnings. */
  readonly warnOnly: boolean;
  /** By rule id. */
  readonly severities: Readonly<Record<string, Severity>>;
}

export const DEFAULT_SETTINGS: CheckSettings = {
  hasUndeclaredNodes: false,
  extendedResourceToleration: false,
  warnOnly: false,
  severities: {},
};
