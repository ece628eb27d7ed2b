import { Answer, Kubectl } from './kubectl';
import { Need, Resource, resourceName, RESOURCES } from './resources';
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
  readonly progress: (status: string) => void;
}

export interface ClusterFacts {
  readonly gitVersion?: string;
  readonly missing: Gap[];
  /** The kinds of which every object was read. */
  readonly completeKinds: string[];
}

/** The first page of a collection, in every namespace or in one. */
interface Opened {
  readonly first: Answer;
  readonly namespace?: string;
  /** Only one namespace was allowed, where all were wanted. */
  readonly narrowed?: boolean;
}

/** Hands over every object that a command needs, one page in memory at a time. */
export async function readCluster(
  kubectl: Kubectl,
  request: ClusterRequest,
  take: (object: Json) => void,
): Promise<ClusterFacts> {
  const { needs, namespace, ofContext, progress } = request;
  progress('asking the cluster for its version');
  // Alone, so that a login is asked for once.
  const version = await kubectl.get('/version');
  const facts: ClusterFacts = {
    gitVersion: isJson(version) ? String(version.gitVersion) : undefined,
    missing: [],
    completeKinds: [],
  };

  const open = async (resource: Resource): Promise<Opened> => {
    const only = resource.kind === 'Pod' && !needs.includes('pods') ? namespace : undefined;
    const first = await kubectl.get(pathOf(resource, only));
    if (first !== 'forbidden' || !resource.namespaced || only) return { first, namespace: only };
    const own = namespace ?? ofContext;
    return { first: await kubectl.get(pathOf(resource, own)), namespace: own, narrowed: true };
  };
  const wanted = RESOURCES.filter(
    ({ neededFor }) => !neededFor || neededFor.some((need) => needs.includes(need)),
  );
  const ahead: Promise<Opened>[] = [];
  for (const [index, resource] of wanted.entries()) {
    for (const next of wanted.slice(index + ahead.length, index + LOOKAHEAD)) {
      ahead.push(started(open(next)));
    }
    const opened = await ahead.shift()!;
    await readPages(kubectl, resource, opened, progress, take);
    const gap = await gapOf(kubectl, resource, opened);
    if (gap) {
      facts.missing.push({ resource: resourceName(resource), reason: gap });
    } else if (!opened.namespace && isJson(opened.first) && resource.kind !== 'ConfigMap') {
      facts.completeKinds.push(resource.kind);
    }
  }
  return facts;
}

async function readPages(
  kubectl: Kubectl,
  resource: Resource,
  opened: Opened,
  progress: (status: string) => void,
  take: (object: Json) => void,
): Promise<void> {
  const { apiVersion, kind, plural } = resource;
  let read = 0;
  for (let page: Answer | undefined = opened.first; isJson(page);) {
    const token: string | undefined = page.metadata?.continue;
    const next: Promise<Answer> | undefined = token
      ? started(kubectl.get(pathOf(resource, opened.namespace, token)))
      : undefined;
    for (const item of page.items ?? []) take(Object.assign(item, { apiVersion, kind }));
    read += page.items?.length ?? 0;
    progress(`reading ${plural}: ${read}`);
    page = await next;
    if (typeof page === 'string') {
      throw UserError.at('kubectl', {
        message: `the list of ${plural} broke off (${page})`,
        fix: 'try again',
      });
    }
  }
}

async function gapOf(
  kubectl: Kubectl,
  resource: Resource,
  { first, namespace, narrowed }: Opened,
): Promise<string | undefined> {
  // The catalog only adds names to the answer.
  if (resource.kind === 'ConfigMap') return undefined;
  // RBAC answers before routing does, so a forbidden custom resource may not exist at all.
  if (
    resource.kind === 'NodePool' &&
    (first !== 'forbidden' || (await kubectl.get(`/apis/${resource.apiVersion}`)) === 'not-found')
  ) {
    return undefined;
  }
  if (first === 'forbidden') return 'forbidden';
  if (first === 'not-found') return 'not served by this cluster';
  return narrowed ? `forbidden outside the namespace ${namespace}` : undefined;
}

function pathOf(
  { apiVersion, kind, plural }: Resource,
  namespace?: string,
  token?: string,
): string {
  const query = new URLSearchParams({ limit: String(PAGE_SIZE) });
  if (kind === 'ConfigMap') query.set('labelSelector', `${CATALOG_LABEL}=true`);
  if (token) query.set('continue', token);
  return `/${apiVersion === 'v1' ? 'api' : 'apis'}/${apiVersion}${namespace ? `/namespaces/${encodeURIComponent(namespace)}` : ''}/${plural}?${query}`;
}

// A failure is met where the promise is awaited, and must not count as unhandled before then.
function started<T>(promise: Promise<T>): Promise<T> {
  promise.catch(() => undefined);
  return promise;
}
