import { getOrCreate } from '../model/collections';
import { Selector } from '../model/selector';
import { AdmittedPod } from '../scheduling/admission/admit';
import { Domains } from '../scheduling/neighbours';

/** The names and labels by which some pods can tell one node from another. */
export class Distinctions {
  public static of(pods: Iterable<AdmittedPod>): Distinctions {
    const distinctions = new Distinctions();
    for (const pod of pods) distinctions.addPod(pod);
    return distinctions;
  }

  public readonly nodeNames = new Set<string>();
  /** The values that are named, by key. Of any other value, only its presence matters. */
  public readonly labels = new Map<string, Set<string>>();
  /** The keys of which any two values may differ in effect, as under `Gt`. */
  public readonly exactKeys = new Set<string>();

  public addDomains(domains: Iterable<Domains>): void {
    for (const [key, values] of domains) this.addLabel(key, values);
  }

  public addExactKey(key: string): void {
    this.addLabel(key, []);
    this.exactKeys.add(key);
  }

  private addPod({ pod, volumes }: AdmittedPod): void {
    if (pod.nodeName !== undefined) this.nodeNames.add(pod.nodeName);
    this.addSelector(pod.nodeSelector);
    for (const { topologyKey } of [...pod.spread, ...pod.affinity]) this.addLabel(topologyKey, []);
    const terms = [
      ...(pod.requiredTerms ?? []),
      ...pod.preferences.map(({ term }) => term),
      ...volumes.flatMap((volume) => volume.terms),
    ];
    for (const { matchExpressions, matchFields } of terms) {
      this.addSelector(matchExpressions);
      for (const name of matchFields.flatMap(({ values = [] }) => values)) this.nodeNames.add(name);
    }
  }

  private addSelector(selector: Selector): void {
    for (const { key, operator, values = [] } of selector) {
      if (operator === 'Gt' || operator === 'Lt') this.addExactKey(key);
      else this.addLabel(key, values);
    }
  }

  private addLabel(key: string, values: Iterable<string>): void {
    const named = getOrCreate(this.labels, key, () => new Set<string>());
    for (const value of values) named.add(value);
  }
}
