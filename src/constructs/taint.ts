import { refuse, UserError } from '../model/problem';
import * as model from '../model/taint';
import { TAINT_KEY } from '../model/well-known';

/** What a taint does to a pod that does not tolerate it. */
export enum TaintEffect {
  /** New pods are kept out. Running ones stay. */
  NO_SCHEDULE = 'NoSchedule',
  /** New pods go elsewhere if they can. */
  PREFER_NO_SCHEDULE = 'PreferNoSchedule',
  /** New pods are kept out, and running ones are evicted. */
  NO_EXECUTE = 'NoExecute',
}

/** A mark on a node that repels pods which do not tolerate it. Immutable, and checked when made. */
export class Taint {
  /** On a node that reports that it is not ready. Evicts. */
  public static readonly NOT_READY = Taint.noExecute(TAINT_KEY.notReady);
  /** On a node that has stopped reporting. Evicts. */
  public static readonly UNREACHABLE = Taint.noExecute(TAINT_KEY.unreachable);
  /** On a node that is short of disk. */
  public static readonly DISK_PRESSURE = Taint.noSchedule(TAINT_KEY.diskPressure);
  /** On a node that is short of memory. */
  public static readonly MEMORY_PRESSURE = Taint.noSchedule(TAINT_KEY.memoryPressure);
  /** On a node that is short of process ids. */
  public static readonly PID_PRESSURE = Taint.noSchedule(TAINT_KEY.pidPressure);
  /** On a node whose pod network is not set up. */
  public static readonly NETWORK_UNAVAILABLE = Taint.noSchedule(TAINT_KEY.networkUnavailable);
  /** On a cordoned node. */
  public static readonly UNSCHEDULABLE = Taint.noSchedule(TAINT_KEY.unschedulable);
  /** Set by an operator on a node that is known to be off. Evicts. */
  public static readonly OUT_OF_SERVICE = Taint.noExecute(TAINT_KEY.outOfService, 'nodeshutdown');
  /** On a new node, until the cloud controller has initialized it. */
  public static readonly UNINITIALIZED = Taint.noSchedule(TAINT_KEY.uninitialized, 'true');
  /** On the control plane's nodes. */
  public static readonly CONTROL_PLANE = Taint.noSchedule(TAINT_KEY.controlPlane);
  /** The old name of `CONTROL_PLANE`. */
  public static readonly MASTER = Taint.noSchedule(TAINT_KEY.master);
  /**
   * On a system pool, with the value that AKS gives it. Tolerate it with `Toleration.exists` to
   * match any value.
   */
  public static readonly CRITICAL_ADDONS_ONLY = Taint.noSchedule(
    TAINT_KEY.criticalAddonsOnly,
    'true',
  );

  /** Reads kubectl's spelling: `key=value:Effect` or `key:Effect`. */
  public static parse(text: string): Taint {
    const parsed = model.parseTaint(text);
    if ('message' in parsed) throw UserError.at('Taint.parse', parsed);
    return new Taint(parsed.key, parsed.value, parsed.effect as TaintEffect);
  }

  /** Keeps new pods out. */
  public static noSchedule(key: string, value?: string): Taint {
    return new Taint(key, value, TaintEffect.NO_SCHEDULE);
  }

  /** Sends new pods elsewhere while there is room elsewhere. */
  public static preferNoSchedule(key: string, value?: string): Taint {
    return new Taint(key, value, TaintEffect.PREFER_NO_SCHEDULE);
  }

  /** Keeps new pods out, and evicts running ones. */
  public static noExecute(key: string, value?: string): Taint {
    return new Taint(key, value, TaintEffect.NO_EXECUTE);
  }

  /** The key. */
  public readonly key: string;
  /** The value. An empty one is the same as none, and reads as undefined. */
  public readonly value?: string;
  /** The effect. */
  public readonly effect: TaintEffect;

  private constructor(key: string, value: string | undefined, effect: TaintEffect) {
    refuse('Taint', model.taintFault({ key, value, effect }));
    this.key = key;
    this.value = value || undefined;
    this.effect = effect;
    Object.freeze(this);
  }

  /** kubectl's spelling, which `parse` reads back. */
  public toString(): string {
    return model.formatTaint(this);
  }
}
