import { buildView } from '../../../src/input/build-view';
import { Collector } from '../../../src/input/collector';
import { KARPENTER_RESOURCES, RESOURCES, SCALED_OBJECTS } from '../../../src/input/resources';
import { pasteAndWait, setStatus } from '../plan/support';
import { collectionOf } from '../support/api-client';
import { until } from '../support/wait';

/** On a pod that the stand-in kubelet never reports ready. */
export const CRASHES = { 'example.com/crashes': 'true' };

/** On a pod that the stand-in kubelet removes once its grace period is over. */
export const STOPS = { 'example.com/stops': 'true' };

const NOT_INSTALLED = [...KARPENTER_RESOURCES, SCALED_OBJECTS];
const KINDS = RESOURCES.filter(
  (resource) => !NOT_INSTALLED.includes(resource) && resource.kind !== 'ConfigMap',
);

/**
 * A small cluster of its own, within a shared control plane: one namespace, and the nodes that its
 * pods select. In an object, `$` stands for the scene's name, which makes a name unique.
 */
export class Scene {
  constructor(
    private readonly plane,
    public readonly name: string,
  ) {}

  public async open() {
    await this.create({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: this.name } });
  }

  public named(text) {
    return text.replaceAll('$', this.name);
  }

  public async create(template) {
    const object = JSON.parse(this.named(JSON.stringify(template)));
    const { kind, metadata, spec } = object;
    metadata.namespace = this.name;
    metadata.labels = { ...metadata.labels, scene: this.name };
    const pod = kind === 'Pod' ? spec : (spec?.jobTemplate?.spec ?? spec)?.template?.spec;
    if (pod) pod.nodeSelector = { ...pod.nodeSelector, scene: this.name };
    const collection = collectionOf(object);
    if (!collection.includes('/namespaces/')) delete metadata.namespace;
    await this.plane.api.create(object);

    const url = `${collection}/${metadata.name}`;
    // A quota admits any pod until its controller has written its status.
    if (kind === 'ResourceQuota') {
      await this.until('the quota', async () => (await this.get(url)).status.used);
    }
  }

  /** Runs kubectl in the scene's namespace. */
  public kubectl(words) {
    return this.paste([`kubectl -n ${this.name} ${this.named(words)}`]);
  }

  public paste(commands) {
    return pasteAndWait(this.plane, commands);
  }

  public get(url) {
    return this.plane.api.request('GET', url);
  }

  public list(plural, group = '/api/v1') {
    return this.plane.api.list(`${group}/namespaces/${this.name}/${plural}`);
  }

  /** The pods of the workload that is in trouble, which is always named `app`. */
  public async pods(app = 'app') {
    const pods = await this.list('pods');
    return pods.filter(
      ({ metadata }) => metadata.labels.app === app && !metadata.deletionTimestamp,
    );
  }

  public until(what, probe) {
    return until(`${what} in ${this.name}`, probe, 90, 1000);
  }

  /** What the command line would read, were there nothing else in the cluster. */
  public async view() {
    const collector = new Collector(this.name);
    for (const { apiVersion, kind, plural, namespaced, fieldSelector = '' } of KINDS) {
      const group = apiVersion === 'v1' ? '/api/v1' : `/apis/${apiVersion}`;
      const url = namespaced
        ? `${group}/namespaces/${this.name}/${plural}?fieldSelector=${fieldSelector}`
        : `${group}/${plural}?labelSelector=${kind === 'PriorityClass' ? '' : `scene=${this.name}`}`;
      const isOwn = ({ metadata }) => (metadata.labels?.scene ?? this.name) === this.name;
      for (const object of await this.plane.api.list(url)) {
        if (isOwn(object)) collector.addLive(object);
      }
      collector.inventory.completeKinds.add(kind);
    }
    return buildView(collector, {
      scope: { namespace: this.name, selector: [] },
      defaultNamespace: this.name,
      live: { gitVersion: `v${this.plane.version}`, missing: [], onlyFiles: false },
    });
  }
}

export function isRunning({ status }) {
  return status.phase === 'Running';
}

export function isRefused({ spec, status }) {
  return !spec.nodeName && status.conditions?.some(({ reason }) => reason === 'Unschedulable');
}

/** Stands in for every kubelet, by starting each pod that is bound. Call the result to stop it. */
export function startKubelets(plane) {
  let isOn = true;
  const startPods = async () => {
    const bound = '/api/v1/pods?fieldSelector=status.phase=Pending,spec.nodeName!=';
    for (const pod of await plane.api.list(bound)) {
      const crashes = Object.keys(CRASHES).some((key) => key in pod.metadata.labels);
      const conditions = [{ type: 'Ready', status: crashes ? 'False' : 'True' }];
      await setStatus(plane, pod, { phase: 'Running', conditions });
    }
  };
  const stopPods = async () => {
    const stopping = await plane.api.list(`/api/v1/pods?labelSelector=${Object.keys(STOPS)}`);
    for (const { metadata } of stopping) {
      const { namespace, name, deletionTimestamp } = metadata;
      if (!deletionTimestamp || Date.now() < Date.parse(deletionTimestamp)) continue;
      const url = `/api/v1/namespaces/${namespace}/pods/${name}`;
      await plane.api.request('DELETE', `${url}?gracePeriodSeconds=0`);
    }
  };
  const tend = async () => {
    await startPods();
    await stopPods();
    return !isOn;
  };
  const ended = until('the kubelets to stop', tend, Infinity, 250);
  return () => {
    isOn = false;
    return ended;
  };
}
