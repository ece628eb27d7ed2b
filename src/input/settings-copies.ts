/** Of a quota, a class or a pool that several files hold, only one copy can count. */
import { formatSource, Found } from './found';
import { append, compareText, sortBy } from '../model/collections';
import { fingerprint, Json, valueAt } from '../model/json';
import { NODE_CLASS_KINDS } from '../model/karpenter';
import { quote } from '../model/text';
import { Gap } from '../model/view';

const SETTING_KINDS = new Set([
  ...['ResourceQuota', 'LimitRange', 'PodDisruptionBudget'],
  ...['HorizontalPodAutoscaler', 'ScaledObject'],
  ...['PriorityClass', 'RuntimeClass', 'StorageClass', 'DeviceClass'],
  ...['NodePool', 'NodeOverlay'],
  ...[...NODE_CLASS_KINDS.values()].map(({ kind }) => kind),
]);

/** Whether it came from a cluster, directly or in a dump. */
export function isStored(object: Json): boolean {
  return valueAt(object, ['metadata', 'uid']) !== undefined;
}

/** Holds such objects back until every file is read, so that the order of the files decides nothing. */
export class SettingsCopies {
  private readonly byIdentity = new Map<unknown, Found[]>();

  public takes({ kind }: Json): boolean {
    return SETTING_KINDS.has(kind);
  }

  public hold(identity: unknown, found: Found): void {
    append(this.byIdentity, identity, found);
  }

  /** A manifest wins over a dump, as applying it would. Among equals the file's name decides. */
  public settle(): { chosen: Found[]; gaps: Gap[] } {
    const ranked = [...this.byIdentity.values()].map((copies) => {
      const byName = [...copies].sort((a, b) => compareText(a.source.file, b.source.file));
      return sortBy(byName, ({ value }) => Number(isStored(value as Json)));
    });
    return { chosen: ranked.map(([first]) => first), gaps: ranked.flatMap(passedOver) };
  }
}

function passedOver([chosen, ...others]: readonly Found[]): Gap[] {
  const object = chosen.value as Json;
  const contradicts = (other: Json): boolean =>
    isStored(other) === isStored(object) && contentOf(other) !== contentOf(object);
  return others
    .filter(({ value }) => contradicts(value as Json))
    .map(({ source }) => ({
      resource: `the ${object.kind} ${quote(object.metadata.name)} of ${formatSource(source)}`,
      reason: `it differs from that of ${formatSource(chosen.source)}, so give only one`,
    }));
}

function contentOf(object: Json): string {
  return fingerprint({ ...object, metadata: undefined, status: undefined });
}
