/**
 * The flags by which the user named the cluster, and who they are in it. What is absent, kubectl
 * chooses as it always does. A printed command carries them too, so that it cannot reach another.
 */
export interface ClusterFlags {
  readonly kubeconfig?: string;
  readonly context?: string;
  readonly as?: string;
  readonly asGroup?: readonly string[];
}

/** Those that were given, as kubectl spells them. */
export function clusterFlagWords({
  kubeconfig,
  context,
  as,
  asGroup = [],
}: ClusterFlags): string[] {
  const given = Object.entries({ kubeconfig, context, as }).filter(
    ([, value]) => value !== undefined,
  );
  return [
    ...given.map(([flag, value]) => `--${flag}=${value}`),
    ...asGroup.map((group) => `--as-group=${group}`),
  ];
}
