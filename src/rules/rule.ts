import { Inventory } from '../model/inventory';
import { Pool } from '../model/pool';
import { CheckSettings, Severity } from '../model/settings';
import { Workload } from '../model/workload';
import { AppFit } from '../simulation/app/app-fit';
import { FittedWorkload } from '../simulation/fit-workloads';
import { Snapshot } from '../simulation/snapshot';

export interface RuleContext {
  /** Each workload, with its admitted pod and its fit on every pool. */
  readonly workloads: readonly FittedWorkload[];
  readonly pools: readonly Pool[];
  readonly inventory: Inventory;
  readonly settings: CheckSettings;
  /** The pools, with nothing on their nodes but the DaemonSets. */
  readonly snapshot: Snapshot;
  /** All the workloads fitted together. It is worked out when first asked for. */
  readonly app: () => AppFit;
}

interface Wording {
  /** Reads as a sentence after the path of the workload or pool. */
  readonly message: string;
  readonly fix: string;
  /** Those of the pools in the message that the pod does not select. */
  readonly unselectedPools?: string[];
  /** Replaces the rule's own for this one finding. The user's overrides still win. */
  readonly severity?: Severity;
}

/** About a workload, perhaps on one pool, or about a pool alone. */
export type Violation = Wording &
  (
    | { readonly workload: Workload; readonly pool?: Pool }
    | { readonly workload?: undefined; readonly pool: Pool }
  );

export interface Rule<Context = RuleContext> {
  /** Users store this, so it never changes. */
  readonly id: string;
  readonly severity: Severity;
  /** One sentence on what it finds. */
  readonly summary: string;
  check(context: Context): Iterable<Violation>;
}
