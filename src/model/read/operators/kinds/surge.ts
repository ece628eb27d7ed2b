/** The extra pods that an operator runs during an update. */
import { maxOf } from '../../../collections';
import { Json } from '../../../json';
import { Surge } from '../../../workload';
import { Component } from '../row';

export function argoSurge({ object }: Component): Surge {
  const { blueGreen, canary } = object.spec?.strategy ?? {};
  if (blueGreen) return '100%';
  if (!canary?.trafficRouting) return surgeOr(canary?.maxSurge, '25%');
  // Behind a traffic router maxSurge is ignored, and the old pods stay until the end.
  if (!canary.dynamicStableScale) return '100%';

  // Here they go after each step, so the largest step counts.
  const steps: Json[] = Array.isArray(canary.steps) ? canary.steps : [];
  const whole = canary.trafficRouting.maxTrafficWeight ?? 100;
  const weights = [0, ...steps.map((step) => step?.setWeight), whole].filter(Number.isInteger);
  const rises = weights.slice(1).map((weight, index) => weight - weights[index]);
  return `${Math.ceil((100 * maxOf(rises, Number)) / whole)}%`;
}

export function cloneSetSurge({ object }: Component): Surge {
  return surgeOr(object.spec?.updateStrategy?.maxSurge, 0);
}

function surgeOr(value: unknown, fallback: Surge): Surge {
  return typeof value === 'number' || typeof value === 'string' ? value : fallback;
}
