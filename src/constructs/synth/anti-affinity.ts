import { fingerprint, Json } from '../../model/json';
import { REQUIRED } from '../../model/read/affinity';

/**
 * With `spread: true`, cdk8s-plus adds its anti-affinity terms again on every render, and we render
 * more often than cdk8s alone would. The returned filter, for the renders of one object, keeps each
 * term as often as the first render had it, and a later term once.
 */
export function steadyAntiAffinity(): (json: Json) => Json {
  let firstRender: string[] | undefined;
  return (json) => {
    const workload = json?.spec?.jobTemplate ?? json;
    const terms: unknown = workload?.spec?.template?.spec?.affinity?.podAntiAffinity?.[REQUIRED];
    if (!Array.isArray(terms)) return json;

    firstRender ??= terms.map(fingerprint);
    const keptPrints: string[] = [];
    for (const term of terms.splice(0)) {
      const print = fingerprint(term);
      const allowed = Math.max(timesIn(firstRender, print), 1);
      if (timesIn(keptPrints, print) >= allowed) continue;
      keptPrints.push(print);
      terms.push(term);
    }
    return json;
  };
}

function timesIn(prints: readonly string[], print: string): number {
  return prints.filter((other) => other === print).length;
}
