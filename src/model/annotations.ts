import { Json } from './json';

/**
 * What the constructs write on an object's own metadata, so that the command line agrees with
 * synth.
 */
export const ANNOTATION = {
  /** Comma-separated `rule` or `rule:pool`. */
  acknowledged: 'cdk8s-placement/acknowledged',
  /** Comma-separated names of the pools that the workload may enter without being held to them. */
  allowedPools: 'cdk8s-placement/allowed-pools',
  /** Comma-separated dotted paths to the pod templates of a custom resource. */
  podTemplates: 'cdk8s-placement/pod-templates',
  /** A JSON list of `PodFieldPaths`. */
  podFields: 'cdk8s-placement/pod-fields',
} as const;

/** A rule that the owner of a workload or pool has accepted. */
export interface Acknowledgement {
  readonly rule: string;
  /** Narrows it to the findings about one pool. */
  readonly pool?: string;
  readonly reason?: string;
}

/** Whether it covers a finding of that rule, which may be about one pool. */
export function covers(acknowledgement: Acknowledgement, rule: string, pool?: string): boolean {
  return acknowledgement.rule === rule && (!acknowledgement.pool || acknowledgement.pool === pool);
}

export function splitAnnotation(text: string | undefined): string[] {
  if (!text) return [];
  const items = text.split(',').map((item) => item.trim());
  return items.filter((item) => item !== '');
}

export function annotationList(object: Json, key: string): string[] {
  const text = object.metadata?.annotations?.[key];
  return splitAnnotation(typeof text === 'string' ? text : undefined);
}

export function formatAcknowledgement({ rule, pool }: Acknowledgement): string {
  return pool ? `${rule}:${pool}` : rule;
}

export function parseAcknowledgement(text: string): Acknowledgement {
  const [rule, pool] = text.split(':');
  return { rule, pool };
}
