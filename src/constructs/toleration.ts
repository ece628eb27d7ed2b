import { Duration } from 'cdk8s';
import { checkOptions, givenTolerationFault, optional, secondsOf, taintsFrom } from './arguments';
import { Taint, TaintEffect } from './taint';
import { keyFault } from '../model/names';
import { refuse } from '../model/problem';
import * as model from '../model/toleration';
import { PRESSURE_KEYS } from '../model/well-known';

/** How a toleration compares a taint's value. */
export enum TolerationOperator {
  /** The value must be the same. */
  EQUAL = 'Equal',
  /** Any value will do. */
  EXISTS = 'Exists',
}

/** Options for `Toleration.of`. */
export interface TolerationOptions {
  /**
   * How long a running pod stays once the taint appears. Needs the effect `NoExecute`.
   * @default - it stays for good
   */
  readonly evictAfter?: Duration;
}

/** Options for tolerations that are not made from one taint. */
export interface TolerationMatchOptions extends TolerationOptions {
  /**
   * The one effect to tolerate.
   * @default - every effect
   */
  readonly effect?: TaintEffect;
}

/**
 * A pod's permission to run despite a taint. It attracts the pod nowhere. Immutable, and checked
 * when made.
 */
export class Toleration {
  /** Tolerates one taint: with `Equal` if it has a value, and `Exists` if it has none. */
  public static of(taint: Taint, options: TolerationOptions = {}): Toleration {
    const [checked] = taintsFrom('Toleration.of', 'the taint', [taint]);
    return new Toleration('Toleration.of', model.tolerationOf(checked), options);
  }

  /** Tolerates a key with this one value. */
  public static equal(
    key: string,
    value: string,
    options: TolerationMatchOptions = {},
  ): Toleration {
    refuse('Toleration.equal', keyFault('toleration key', key));
    const match = { key, operator: 'Equal', value, effect: options.effect };
    return new Toleration('Toleration.equal', match, options);
  }

  /** Tolerates a key, whatever its value. */
  public static exists(key: string, options: TolerationMatchOptions = {}): Toleration {
    // Kubernetes reads an empty key as "every taint", which an unset variable must not bring about.
    const fault = keyFault('toleration key', key);
    if (fault && !key) {
      const fix = 'give a key; to tolerate every taint, use Toleration.everything()';
      refuse('Toleration.exists', { ...fault, fix });
    }
    refuse('Toleration.exists', fault);
    const match = { key, operator: 'Exists', effect: options.effect };
    return new Toleration('Toleration.exists', match, options);
  }

  /** Tolerates every taint, a cordon included. It suits node agents only. */
  public static everything(options: TolerationMatchOptions = {}): Toleration {
    const match = { operator: 'Exists', effect: options.effect };
    return new Toleration('Toleration.everything', match, options);
  }

  /** Tolerates disk, memory and process id pressure. They suit node agents only. */
  public static nodePressure(): Toleration[] {
    return PRESSURE_KEYS.map((key) => Toleration.exists(key, { effect: TaintEffect.NO_SCHEDULE }));
  }

  /** The key, or undefined for every key. */
  public readonly key?: string;
  /** How the value is compared. */
  public readonly operator: TolerationOperator;
  /** The value that `Equal` compares with. */
  public readonly value?: string;
  /** The effect, or undefined for every effect. */
  public readonly effect?: TaintEffect;
  /** How many seconds a running pod stays, or undefined for good. */
  public readonly tolerationSeconds?: number;

  private constructor(place: string, match: model.Toleration, options: TolerationOptions) {
    checkOptions(place, options, { effect: 'value', evictAfter: 'value' });
    const { evictAfter } = options;
    this.tolerationSeconds = optional(evictAfter, (given) => secondsOf(place, 'evictAfter', given));
    refuse(place, givenTolerationFault({ ...match, tolerationSeconds: this.tolerationSeconds }));
    this.key = match.key;
    this.operator = match.operator as TolerationOperator;
    this.value = match.value || undefined;
    this.effect = (match.effect || undefined) as TaintEffect | undefined;
    Object.freeze(this);
  }

  /** Whether it matches a taint. */
  public tolerates(taint: Taint): boolean {
    return model.tolerates(this, taint);
  }

  /** As `kubectl describe` prints it. */
  public toString(): string {
    return model.formatToleration(this);
  }
}
