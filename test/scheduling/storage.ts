/** A claim, and the volume of the same name that it is bound to. */
export function boundClaim(
  name,
  { terms = undefined, labels = undefined, accessModes = undefined },
) {
  return [
    {
      apiVersion: 'v1',
      kind: 'PersistentVolumeClaim',
      metadata: { name },
      spec: { volumeName: name, accessModes },
    },
    {
      apiVersion: 'v1',
      kind: 'PersistentVolume',
      metadata: { name, labels },
      spec: { nodeAffinity: terms && { required: { nodeSelectorTerms: terms } } },
    },
  ];
}

/** Spread into a pod spec. */
export function mounting(...claims) {
  return {
    volumes: claims.map((claimName) => ({ name: claimName, persistentVolumeClaim: { claimName } })),
  };
}
