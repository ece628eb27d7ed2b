/**
 * An older role or dump lacks the kinds that we came to read later. A view is called partial for
 * one of them only where it could change an answer.
 */
import { DEVICE_RESOURCES, Need, Resource, resourceName, resourcesFor } from './resources';
import {
  DRA_SERVES_RESOURCES_FROM,
  isOfferedByNone,
  servableResources,
} from '../model/device-supply';
import { Pod } from '../model/pod';
import { Gap, View } from '../model/view';

const DEVICE_KINDS = DEVICE_RESOURCES.map(({ kind }) => kind);

/** The first version in which a DeviceClass can serve an extended resource, behind a gate. */
const DRA_MAY_SERVE_RESOURCES_FROM = 34;

const NOT_DUMPED = 'not in the dump, so make it again with the command in docs/cli/README.md';

/** For each of those kinds, whether it could change an answer about a view. */
const COULD_MATTER: Record<string, (view: View) => boolean> = {
  ResourceQuota: () => true,
  PriorityClass: ({ workloads }) => workloads.some(({ pod }) => lacksPriority(pod)),
  CSINode: mountsClaims,
  CSIDriver: mountsClaims,
  Event: ({ workloads }) =>
    workloads.some(({ progress }) => progress && progress.present < progress.wanted),
  ...Object.fromEntries(DEVICE_KINDS.map((kind) => [kind, mayUseDevices])),
};

/** What files show of the cluster that they were taken from. */
export class DumpContents {
  /** The kinds of which they hold an object that a cluster has stored. */
  private readonly kinds = new Set<string>();

  public add(kind: string): void {
    this.kinds.add(kind);
  }

  /** A list leaves no trace of a kind with no object. But every cluster has PriorityClasses. */
  private get isWhole(): boolean {
    return this.kinds.has('PriorityClass');
  }

  /** The kinds of DRA of which every object is here. */
  public get completeKinds(): string[] {
    const present = DEVICE_KINDS.filter((kind) => this.kinds.has(kind));
    if (present.length > 0 && this.isWhole) return DEVICE_KINDS;
    // A dump may hold the claims of only one namespace.
    return present.filter((kind) => kind === 'DeviceClass' || kind === 'ResourceSlice');
  }

  /** What an older dump lacks. Manifests and nodes alone are not taken for a dump. */
  public gaps(needs: readonly Need[]): Gap[] {
    if (!this.kinds.has('Pod') || this.isWhole) return [];
    const isLacking = ({ kind }: Resource): boolean =>
      kind in COULD_MATTER && !this.kinds.has(kind);
    const lacking = resourcesFor(needs).filter(isLacking);
    return lacking.map((resource) => ({ resource: resourceName(resource), reason: NOT_DUMPED }));
  }
}

/** The view, without the gaps that could change no answer. */
export function withRelevantGaps(view: View, needs: readonly Need[]): View {
  const kinds = new Map(resourcesFor(needs).map((each) => [resourceName(each), each.kind]));
  const couldMatter = ({ resource }: Gap): boolean =>
    COULD_MATTER[kinds.get(resource) ?? '']?.(view) ?? true;
  return { ...view, missing: view.missing.filter(couldMatter) };
}

/** A stored pod has its priority, and the system's classes are the same everywhere. */
function lacksPriority({ priority, priorityClassName }: Pod): boolean {
  if (priority !== undefined || priorityClassName === undefined) return false;
  return !priorityClassName.startsWith('system-');
}

function mountsClaims({ workloads }: View): boolean {
  return workloads.some(({ pod }) => pod.volumeClaims.length + pod.claimTemplates.length > 0);
}

function mayUseDevices({ workloads, inventory, version }: View): boolean {
  const pods = workloads.map(({ pod }) => pod);
  if (pods.some(({ resourceClaims }) => resourceClaims.length > 0)) return true;
  const minor = version?.minor ?? 0;
  if (minor < DRA_MAY_SERVE_RESOURCES_FROM) return false;
  return servableResources(pods).some(
    (resource) => minor >= DRA_SERVES_RESOURCES_FROM || isOfferedByNone(resource, inventory),
  );
}
