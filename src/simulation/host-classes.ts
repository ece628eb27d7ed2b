/**
 * Judging one host of each class gives what judging every host gives, because the filters read
 * only a host's taints, cordon, features and supplies of devices, and the names and labels in the
 * pod's `Distinctions`.
 *
 * The classes are cheap too. Pods read the same few keys, so the division by those is made once. A
 * key with many values, such as the hostname, would give each host a class. There the few hosts
 * that the pod names are looked up and taken out, and the rest stay together.
 */
import { Distinctions } from './distinctions';
import { getOrCreate, groupBy, sumBy } from '../model/collections';
import { Host } from '../model/host';
import { formatTaint } from '../model/taint';
import { AdmittedPod } from '../scheduling/admission/admit';

/** Up to so many values of a key, each gets a class. */
const FEW_VALUES = 8;

const NO_HOSTS: ReadonlySet<Host> = new Set();

/** Hosts that one pod cannot tell apart. */
export class HostClass {
  /** Those of the groups that hold a host beside the exceptions. */
  public static allOf(
    groups: Iterable<readonly Host[]>,
    except: ReadonlySet<Host> = NO_HOSTS,
  ): HostClass[] {
    const occupied = [...groups].filter((group) => group.some((host) => !except.has(host)));
    return occupied.map((group) => new HostClass(group, except));
  }

  /** The one that is judged for them all. */
  public readonly sample: Host;

  /** Its hosts are those of `group` that are not in `except`. Many pods share one group. */
  constructor(
    public readonly group: readonly Host[],
    public readonly except: ReadonlySet<Host> = NO_HOSTS,
  ) {
    this.sample = group.find((host) => !except.has(host))!;
  }

  public get hosts(): readonly Host[] {
    return this.except.size === 0
      ? this.group
      : this.group.filter((host) => !this.except.has(host));
  }

  public get size(): number {
    if (this.except.size === 0) return this.group.length;
    return sumBy(this.group, (host) => Number(!this.except.has(host)));
  }

  public first(count: number): Host[] {
    const enough = this.group.slice(0, count + this.except.size);
    return enough.filter((host) => !this.except.has(host)).slice(0, count);
  }
}

/** The real nodes of one pool, ready to be divided into classes. */
export class HostClassifier {
  private readonly byName: ReadonlyMap<string, Host>;
  private readonly byLabel = new Map<string, Map<string | undefined, Host[]>>();
  private readonly divisions = new Map<string, Host[][]>();

  constructor(private readonly hosts: readonly Host[]) {
    this.byName = new Map(hosts.map((host) => [host.name, host]));
  }

  public classesBy(distinctions: Distinctions): HostClass[] {
    const { nodeNames, labels, exactKeys } = distinctions;
    const singledOut = new Set([...nodeNames].flatMap((name) => this.byName.get(name) ?? []));
    const byValue: string[] = [];
    const byPresence: string[] = [];
    for (const [key, values] of labels) {
      const carriers = this.carriersOf(key);
      if (carriers.size === 1) continue;
      if (carriers.size <= FEW_VALUES || exactKeys.has(key)) {
        byValue.push(key);
        continue;
      }
      byPresence.push(key);
      for (const host of [...values].flatMap((value) => carriers.get(value) ?? [])) {
        singledOut.add(host);
      }
    }

    const named = groupBy(singledOut, (host) =>
      nodeNames.has(host.name) ? host : signature(host, [...byValue, ...byPresence], []),
    );
    const rest = this.divide(byValue.sort(), byPresence.sort());
    return [...HostClass.allOf(named.values()), ...HostClass.allOf(rest, singledOut)];
  }

  private carriersOf(key: string): ReadonlyMap<string | undefined, Host[]> {
    return getOrCreate(this.byLabel, key, () =>
      groupBy(this.hosts, ({ labels }) => labels.get(key)),
    );
  }

  private divide(byValue: readonly string[], byPresence: readonly string[]): Host[][] {
    return getOrCreate(this.divisions, `${byValue} ${byPresence}`, () => [
      ...groupBy(this.hosts, (host) => signature(host, byValue, byPresence)).values(),
    ]);
  }
}

/** Groups real nodes whose names, labels and taints none of these pods can tell apart. */
export function hostClassifier(
  pods: readonly AdmittedPod[],
): (hosts: readonly Host[]) => (readonly Host[])[] {
  const distinctions = Distinctions.of(pods);
  return (hosts) => new HostClassifier(hosts).classesBy(distinctions).map((each) => each.hosts);
}

function signature(host: Host, byValue: readonly string[], byPresence: readonly string[]): string {
  return JSON.stringify([
    host.unschedulable,
    host.taints.map(formatTaint),
    host.declaredFeatures,
    host.deviceSupplies && [...host.deviceSupplies],
    byValue.map((key) => host.labels.get(key)),
    byPresence.map((key) => host.labels.has(key)),
  ]);
}
