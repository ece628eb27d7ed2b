import { Answer, Kubectl } from './kubectl';
import { Progress } from './read-files';
import {
  DEVICE_GROUP,
  DEVICE_RESOURCES,
  DEVICE_VERSIONS,
  isEssential,
  KARPENTER_RESOURCES,
  Need,
  Resource,
  resourceName,
  resourcesFor,
  SCALED_OBJECTS,
} from './resources';
import { isJson, Json } from '../model/json';
import { UserError } from '../model/problem';
import { CATALOG_LABEL } from '../model/taint-catalog';
import { Gap } from '../model/view';

const PAGE_SIZE = 500;
/** How many collections are asked for ahead of the one being read. */
const LOOKAHEAD = 4;

export interface ClusterRequest {
  readonly needs: readonly Need[];
  /** The namespace in scope. Absent for all of them. */
  readonly namespace?: string;
  /** The context's namespace, which a user who may not list them all can often still read. */
  readonly ofContext: string;
  readonly progress: Progress;
}

export interface ClusterFacts {
  readonly gitVersion?: string;
  readonly missing: Gap[];
  /** The kinds of which every object was read. */
  readonly completeKinds: string[];
  /** The kinds that are `missing`. */
  readonly hiddenKinds: string[];
}

/** A collection whose first page has come, from every namespace or from one. */
interface Listing {
  readonly resource: Resource;
  readonly firstPage: Answer;
  readonly namespace?: string;
  /** Only one namespace was allowed, where all were wanted. */
  readonly narrowed?: boolean;
}

/** A collection that has been asked for. It has no listing if its API group is not served. */
interface Pending {
  readonly resource: Resource;
  readonly opening: Promise<Listing | undefined>;
}

/** Hands over every object that a command needs, one page in memory at a time. */
export async function readCluster(
  kubectl: Kubectl,
  request: ClusterRequest,
  take: (object: Json) => void,
): Promise<ClusterFacts> {
  request.progress('asking the cluster for its version');
  // Alone, so that a login is asked for once.
  const version = await kubectl.get('/version');
  const facts: ClusterFacts = {
    gitVersion: isJson(version) ? String(version.gitVersion) : undefined,
    missing: [],
    completeKinds: [],
    hiddenKinds: [],
  };

  for (const { resource, opening } of listings(kubectl, request)) {
    const read = async (): Promise<string | undefined> => {
      const listing = await opening;
      if (!listing) return undefined;
      await readPages(kubectl, listing, request.progress, take);
      if (!listing.namespace && isJson(listing.firstPage)) facts.completeKinds.push(resource.kind);
      return whyIncomplete(kubectl, listing);
    };
    const reason = await read().catch((error) => reasonOfFailure(error, resource));
    // The catalog only adds names to the answer.
    if (reason === undefined || resource.kind === 'ConfigMap') continue;
    facts.missing.push({ resource: resourceName(resource), reason });
    facts.hiddenKinds.push(resource.kind);
  }
  return facts;
}

/** Only the failure of an essential kind ends the command. */
function reasonOfFailure(error: unknown, resource: Resource): string {
  if (!UserError.is(error) || isEssential(resource)) throw error;
  const [complaint] = error.message.split('\n');
  return complaint;
}

/** The collections that are needed, in order. The next few are asked for while one is read. */
function* listings(kubectl: Kubectl, request: ClusterRequest): Generator<Pending> {
  let deviceVersion: Promise<string | undefined> | undefined;
  const open = async (resource: Resource): Promise<Listing | undefined> => {
    if (!DEVICE_RESOURCES.includes(resource)) return openListing(kubectl, resource, request);
    deviceVersion ??= servedDeviceVersion(kubectl);
    const apiVersion = await deviceVersion;
    return apiVersion ? openListing(kubectl, { ...resource, apiVersion }, request) : undefined;
  };

  const underWay: Pending[] = [];
  for (const resource of resourcesFor(request.needs)) {
    underWay.push({ resource, opening: started(open(resource)) });
    if (underWay.length === LOOKAHEAD) yield underWay.shift()!;
  }
  yield* underWay;
}

/** Undefined for a cluster without dynamic resource allocation, which lacks nothing. */
async function servedDeviceVersion(kubectl: Kubectl): Promise<string | undefined> {
  const group = await kubectl.get(`/apis/${DEVICE_GROUP}`);
  const served: Json[] = isJson(group) ? (group.versions ?? []) : [];
  const newest = DEVICE_VERSIONS.find((known) => served.some(({ version }) => version === known));
  return newest && `${DEVICE_GROUP}/${newest}`;
}

async function openListing(
  kubectl: Kubectl,
  resource: Resource,
  request: ClusterRequest,
): Promise<Listing> {
  const onlyInScope = resource.kind === 'Pod' && !request.needs.includes('pods');
  const namespace = onlyInScope ? request.namespace : undefined;
  const firstPage = await kubectl.get(pathOf(resource, namespace));
  const canNarrow = resource.namespaced && !namespace;
  if (firstPage !== 'forbidden' || !canNarrow) return { resource, firstPage, namespace };

  const own = request.namespace ?? request.ofContext;
  const ownPage = await kubectl.get(pathOf(resource, own));
  return { resource, firstPage: ownPage, namespace: own, narrowed: true };
}

async function readPages(
  kubectl: Kubectl,
  { resource, firstPage, namespace }: Listing,
  progress: Progress,
  take: (object: Json) => void,
): Promise<void> {
  const { apiVersion, kind, plural } = resource;
  let read = 0;
  let page: Answer | undefined = firstPage;
  while (isJson(page)) {
    const token: string | undefined = page.metadata?.continue;
    const next: Promise<Answer> | undefined = token
      ? started(kubectl.get(pathOf(resource, namespace, token)))
      : undefined;
    // A status or a proxy's page in its place must not pass for an empty list.
    const items: unknown = page.items === null ? [] : page.items;
    if (!Array.isArray(items) || !items.every(isJson)) throw brokenList(plural, 'not a list');
    for (const item of items) take(Object.assign(item, { apiVersion, kind }));
    read += items.length;
    progress(`reading ${plural}: ${read}`);

    page = await next;
    if (typeof page === 'string') throw brokenList(plural, page);
  }
}

function brokenList(plural: string, answer: string): UserError {
  const message = `the list of ${plural} broke off (${answer})`;
  return UserError.at('kubectl', { message, fix: 'try again' });
}

async function whyIncomplete(
  kubectl: Kubectl,
  { resource, firstPage, namespace, narrowed }: Listing,
): Promise<string | undefined> {
  // A cluster without Karpenter or KEDA lacks nothing.
  if (KARPENTER_RESOURCES.includes(resource) || resource === SCALED_OBJECTS) {
    if (firstPage !== 'forbidden') return undefined;
    // RBAC answers before routing does, so a forbidden custom resource may not exist at all.
    const group = await kubectl.get(`/apis/${resource.apiVersion}`);
    if (group === 'not-found') return undefined;
  }
  if (firstPage === 'forbidden') return 'forbidden';
  if (firstPage === 'not-found') return 'not served by this cluster';
  return narrowed ? `forbidden outside the namespace ${namespace}` : undefined;
}

function pathOf(resource: Resource, namespace?: string, token?: string): string {
  const { apiVersion, kind, plural, fieldSelector } = resource;
  const query = new URLSearchParams({ limit: String(PAGE_SIZE) });
  if (kind === 'ConfigMap') query.set('labelSelector', `${CATALOG_LABEL}=true`);
  if (fieldSelector) query.set('fieldSelector', fieldSelector);
  if (token) query.set('continue', token);
  const group = apiVersion === 'v1' ? '/api/v1' : `/apis/${apiVersion}`;
  const scope = namespace ? `/namespaces/${encodeURIComponent(namespace)}` : '';
  return `${group}${scope}/${plural}?${query}`;
}

// A failure is met where the promise is awaited, and must not count as unhandled before then.
function started<T>(promise: Promise<T>): Promise<T> {
  promise.catch(() => undefined);
  return promise;
}
