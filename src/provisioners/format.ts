import { IProvisioner, PoolOutput, PoolProblem } from './contract';
import { dataFaults } from './json-data';
import { ProvisionerOptions } from './options';
import { OverriddenSize, overriddenSize, sizeGuards, SizePaths } from './overridden-size';
import { guardFaults, Guards, imageFaults, merge, SharedList, sharedListFaults } from './overrides';
import { Platform } from './platforms/platform';
import { PoolSpec } from './pool-spec';
import { hasReference } from './reference';
import { NOT_KARPENTER, Reasons, withSettings } from './settings';
import { Json } from '../model/json';
import { Fault } from '../model/problem';

/** One pool in one format, before the overrides. */
export interface Draft {
  /** What the overrides merge into. Undefined fields are left out. */
  readonly config: Json;
  readonly guards: Guards;
  readonly sharedList?: SharedList;
  /**
   * The path of the field that names the nodes' image. An override may choose another, for the same
   * operating system.
   */
  readonly image?: string;
  readonly sizePaths?: SizePaths;
  /** A sentence for each thing that the platform may refuse, once the overrides are in the config. */
  doubts?(config: Json): string[];
  /** Wraps the config, once the overrides are in it. */
  output(config: Json): PoolOutput;
}

/** What differs between provisioners. */
export interface Format {
  readonly platform: Platform;
  readonly options: ProvisionerOptions;
  /** Whether it can write a `TerraformReference`. */
  readonly takesReferences?: boolean;
  /** The settings that it cannot write. By default, those that only Karpenter has. */
  readonly cannotWrite?: Reasons;
  faults(pool: PoolSpec): Iterable<Fault>;
  /** It is called only for a pool with no faults. */
  draft(pool: PoolSpec): Draft;
}

const STRAY_REFERENCE: Fault = {
  message: 'a TerraformReference was given, but this provisioner does not write Terraform',
  fix: 'give the value itself',
};

/** Gives every format the same overrides. */
export class FormatProvisioner implements IProvisioner {
  public readonly platform: Platform;

  constructor(private readonly format: Format) {
    this.platform = format.platform;
  }

  public validate(pool: PoolSpec): PoolProblem[] {
    const faults = [
      ...this.format.faults(pool),
      ...dataFaults(this.format.options.overrides ?? {}),
      ...dataFaults(pool.overrides ?? {}),
    ];
    if (faults.length > 0) return faults;
    const draft = this.format.draft(pool);
    const config = this.overridden(draft, pool);
    if (!this.format.takesReferences && hasReference([this.format.options, config])) {
      return [{ ...STRAY_REFERENCE }];
    }
    return [
      ...guardFaults(draft.config, config, {
        ...draft.guards,
        ...sizeGuards(pool, draft.sizePaths),
      }),
      ...sharedListFaults(draft.config, config, draft.sharedList),
      ...imageFaults(draft.config, config, draft.image),
    ];
  }

  public render(pool: PoolSpec): PoolOutput {
    const draft = this.format.draft(pool);
    const config = this.overridden(draft, pool);
    const output = withUnsupported(draft.output(config), draft.doubts?.(config) ?? []);
    return withSettings(output, pool, this.format.cannotWrite ?? NOT_KARPENTER);
  }

  /** It is called only for a pool that `validate` accepted. */
  public overriddenSize(pool: PoolSpec): OverriddenSize {
    const draft = this.format.draft(pool);
    return overriddenSize(pool, this.platform, this.overridden(draft, pool), draft.sizePaths);
  }

  private overridden({ config, sharedList }: Draft, pool: PoolSpec): Json {
    // Merging into nothing drops the undefined fields.
    const generated = merge({}, config, sharedList);
    const withDefaults = merge(generated, this.format.options.overrides ?? {}, sharedList);
    return merge(withDefaults, pool.overrides, sharedList);
  }
}

function withUnsupported(output: PoolOutput, sentences: readonly string[]): PoolOutput {
  if (sentences.length === 0) return output;
  return { ...output, unsupported: [...(output.unsupported ?? []), ...sentences] };
}

/** A list or map, or undefined when it is empty, so that the field is left out. */
export function unlessEmpty<T extends object>(items: T): T | undefined {
  return Object.keys(items).length > 0 ? items : undefined;
}

export function jsonFile(content: unknown): string {
  return `${JSON.stringify(content, undefined, 2)}\n`;
}
