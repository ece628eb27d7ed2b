import type * as Validation from './plugin-validation';

/** The `properties` of the plugin in `cdk8s.yaml`. */
export interface PlacementValidationProps {
  /**
   * Files or folders that describe the cluster: `pools.json`, a dump of its nodes, or Karpenter
   * NodePools.
   * @default - only the Karpenter NodePools among the app's manifests
   */
  readonly files?: string[];

  /**
   * Whether a warning fails the synth too.
   * @default false
   */
  readonly failOnWarning?: boolean;

  /**
   * Whether the API server runs the ExtendedResourceToleration admission plugin.
   * @default - true when the files show EKS, GKE or AKS
   */
  readonly extendedResourceToleration?: boolean;
}

/**
 * A cdk8s-cli validation plugin that runs `cdk8s-placement check` on an app's manifests. The app
 * needs no change.
 */
export class PlacementValidation {
  constructor(private readonly props: PlacementValidationProps = {}) {}

  /**
   * Called by `cdk8s synth`.
   * @param context cdk8s-cli's `ValidationContext`
   */
  public validate(context: any): void {
    // Loaded here, so that importing the library does not load the file readers.
    // eslint-disable-next-line @typescript-eslint/no-require-imports
    (require('./plugin-validation') as typeof Validation).validateManifests(context, this.props);
  }
}
