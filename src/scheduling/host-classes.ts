import { AdmittedPod } from './admission/admit';
import { groupBy } from '../model/collections';
import { Host } from '../model/host';
import { Quantity } from '../model/quantity';
import { addResources, Resources } from '../model/resources';
import { Selector } from '../model/selector';
import { formatTaint } from '../model/taint';

/**
 * Returns a function that groups hosts on which each of these pods gets the same answer, so that a
 * thousand nodes cost as much as the few kinds of node among them.
 */
export function hostClassifier(
  candidates: readonly AdmittedPod[],
): (hosts: readonly Host[]) => Host[][] {
  const sort = hostSorter(candidates, new Map());
  return (hosts) => sort(hosts).flat();
}

/**
 * Like `hostClassifier`, and puts those groups together that differ only in a size that decides no
 * fit.
 * @param agents the most that DaemonSets may take from a host
 */
export function hostSorter(
  candidates: readonly AdmittedPod[],
  agents: Resources,
): (hosts: readonly Host[]) => Host[][][] {
  const names = new Set<string>();
  const largest = new Map<string, Quantity>();
  /** The values that some pod names, by key. Null when any two values may differ in effect. */
  const labels = new Map<string, Set<string> | null>();
  const note = (selector: Selector): void => {
    for (const { key, operator, values = [] } of selector) {
      const known = labels.has(key) ? labels.get(key) : new Set<string>();
      values.forEach((value) => known?.add(value));
      labels.set(key, known && operator !== 'Gt' && operator !== 'Lt' ? known : null);
    }
  };

  for (const { pod, requests, volumes } of candidates) {
    if (pod.nodeName !== undefined) names.add(pod.nodeName);
    requests.forEach(
      (amount, name) => amount >= (largest.get(name) ?? 0n) && largest.set(name, amount),
    );
    note(pod.nodeSelector);
    note(
      [...pod.spread, ...pod.affinity].map(({ topologyKey }) => ({
        key: topologyKey,
        operator: 'Exists',
      })),
    );
    for (const term of [
      ...(pod.requiredTerms ?? []),
      ...pod.preferences.map((p) => p.term),
      ...volumes.flatMap((volume) => volume.terms),
    ]) {
      note(term.matchExpressions);
      for (const { values = [] } of term.matchFields) values.forEach((name) => names.add(name));
    }
  }

  const ample = addResources(largest, agents);
  const resources = [...ample.keys()];
  const size = ({ allocatable }: Host): string =>
    resources.map((name) => allocatable.get(name)).join();
  const signature = (host: Host): string => {
    let text = `${names.has(host.name) || host.open ? host.name : ''} ${host.unschedulable} ${host.taints.map(formatTaint)}`;
    text += ` ${host.allocatable.get('pods')}`;
    // Nodes of one type differ by a few kilobytes, which no pod notices while there is enough for
    // the largest.
    ample.forEach(
      (enough, name) =>
        (text +=
          (host.allocatable.get(name) ?? -1n) >= enough
            ? ' ample'
            : ` ${host.allocatable.get(name)}`),
    );
    host.labels.forEach((value, key) => {
      const known = labels.get(key);
      if (known !== undefined) {
        text += `\n${key}${known === null || known.has(value) ? `=${value}` : ''}`;
      }
    });
    return text;
  };
  return (hosts) =>
    [...groupBy(hosts, signature).values()].map((alike) => [...groupBy(alike, size).values()]);
}
