import { KNOWN_REASONS, ReasonKind } from './known-reasons';
import { NEWER_REASONS } from './newer-reasons';
import { Taint } from '../../model/taint';
import { tolerationYaml } from '../../model/toleration';
import { isTransientTaint, looksLikeStartupTaint } from '../../model/well-known';
import { setterOf } from '../taint-origin';

/** A taint as an event names it. The scheduler gives no effect. */
interface NamedTaint {
  readonly key: string;
  readonly value: string;
  readonly effect?: string;
}

/** One reason of an event, decoded. */
export interface DecodedReason {
  readonly kind: ReasonKind;
  /** As the event has it, without the count. */
  readonly text: string;
  /** Nodes for the scheduler, and node groups for the autoscaler. */
  readonly count?: number;
  /** The Karpenter pool that it is about. */
  readonly pool?: string;
  /** Since 1.34 the scheduler names none. */
  readonly taint?: NamedTaint;
  readonly resource?: string;
  readonly meaning: string;
  readonly advice: string;
}

/** What the words of a reason say. */
type Reading = Omit<DecodedReason, 'text' | 'count' | 'pool'>;

const MORE_ROOM = "lower the pod's requests, make room, or add a node";

// Every pattern here is for squashed text.
const NAMED_TAINT = /^node\(s\)had(?:untolerated)?taint\{([^:{}]+):([^{}]*)\}/i;
const KARPENTER_TAINT =
  /didnottolerate(?:taint\(taint=)?([\w./-]+)(?:=([\w.-]*))?:(NoSchedule|PreferNoSchedule|NoExecute)/;
const RESOURCE =
  /^Insufficient((?:[a-z\d.-]+\/[\w.-]*[a-z\d])|cpu|memory|ephemeral-storage|hugepages-\d+[kmg]i?|[\w-]+)/i;

/** Drops white space and apostrophes, so that a line may have been wrapped or quoted anywhere. */
export function squash(text: string): string {
  return text.replace(/[\s']/g, '');
}

/** Undefined for a wording that we do not know. */
export function readReason(squashed: string): Reading | undefined {
  const taint = NAMED_TAINT.exec(squashed) ?? KARPENTER_TAINT.exec(squashed);
  if (taint) {
    const [, key, value = '', effect] = taint;
    return taintReading({ key, value, effect });
  }

  for (const { patterns, kind, meaning, advice } of [...KNOWN_REASONS, ...NEWER_REASONS]) {
    if (patterns.some((pattern) => pattern.test(squashed))) return { kind, meaning, advice };
  }

  const resource = RESOURCE.exec(squashed)?.[1];
  return resource === undefined ? undefined : resourceReading(resource);
}

function resourceReading(resource: string): Reading {
  const isDevice = resource.includes('/');
  if (isDevice) {
    return {
      kind: 'resource',
      resource,
      meaning: `the node has no ${resource}, or other pods hold it`,
      advice: `see that its device plugin runs there; then ${MORE_ROOM}`,
    };
  }
  return {
    kind: 'resource',
    resource,
    meaning: `the requests of other pods leave too little ${resource}, whatever they really use`,
    advice: MORE_ROOM,
  };
}

function taintReading(taint: NamedTaint): Reading {
  const setter = setterOf(taint.key);
  const origin = setter ? `, which is set by ${setter}` : '';
  return {
    kind: 'taint',
    taint,
    meaning: `the pod does not tolerate ${formatNamedTaint(taint)}${origin}`,
    advice: taintAdvice(taint),
  };
}

function formatNamedTaint({ key, value, effect }: NamedTaint): string {
  const keyAndValue = value ? `${key}=${value}` : key;
  return effect ? `${keyAndValue}:${effect}` : keyAndValue;
}

function taintAdvice({ key, value, effect }: NamedTaint): string {
  // Only the key decides, so any effect will do.
  const taint: Taint = { key, effect: 'NoSchedule' };
  if (isTransientTaint(taint) || looksLikeStartupTaint(taint)) {
    return 'wait, or repair the node: do not tolerate this';
  }
  const toleration = tolerationYaml({ key, operator: value ? 'Equal' : 'Exists', value, effect });
  return `if the pod is meant for these nodes, add the toleration ${toleration}`;
}
