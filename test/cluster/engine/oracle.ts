import * as http from 'node:http';
import { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { asAdmitted } from '../../../src/scheduling/admission/admit';
import { schedulerSentence } from '../../../src/scheduling/scheduler-message';
import { fitsByNode, inventoryOf, prepared, snapshotOf } from '../../support/engine';
import { claimObject } from '../../support/storage';
import { ControlPlane } from '../support/control-plane';
import { inParallel, until } from '../support/wait';

export interface World {
  /** Nodes, namespaces, policies, volumes and claims. */
  readonly objects: any[];
  /** Pods with a `nodeName`, and what becomes of each. */
  readonly residents: { pod: any; fate: 'running' | 'terminating' | 'Succeeded' | 'Failed' }[];
  /** The pods to judge. */
  readonly pods: any[];
}

/**
 * Has the real scheduler filter every pod against every node, and compares the engine with it: the
 * refusal by the API server, the verdict on each node and the first sentence of the message. The
 * engine judges each pod twice, as submitted and as stored.
 */
export async function compareWithScheduler(version, world: World) {
  const plane = await ControlPlane.start({ version, scheduler: false, controllers: false });
  const { refusals, feasible, stored, release } = await observe(plane, world).finally(() =>
    plane.stop(),
  );
  return compare(
    world.pods,
    refusals,
    feasible,
    inventoryOf([...world.objects, ...stored]),
    release,
  );
}

async function observe(plane, world: World) {
  await populate(plane.api, world);
  const refusals = await inParallel(world.pods, (pod) =>
    plane.api.create(pod).then(() => undefined, refusalOf),
  );
  const [, minor, patch] = (await plane.api.request('GET', '/version')).gitVersion
    .split('.')
    .map((part) => parseInt(part));
  return { refusals, release: { minor, patch }, ...(await askScheduler(plane)) };
}

/** Namespaces first. */
export async function createAll(api, objects) {
  await inParallel(
    objects.filter(({ kind }) => kind === 'Namespace'),
    (object) => api.create(object),
  );
  await inParallel(
    objects.filter(({ kind }) => kind !== 'Namespace'),
    (object) => api.create(object),
  );
}

function refusalOf(error) {
  if (![403, 422].includes(error.status)) throw error;
  return error.message;
}

async function populate(api, { objects, residents }: World) {
  await createAll(api, objects);
  await inParallel(residents, async ({ pod, fate }) => {
    const url = `/api/v1/namespaces/${pod.metadata.namespace}/pods/${pod.metadata.name}`;
    await createEphemeralClaims(api, await api.create(pod));
    if (fate === 'terminating') {
      await api.request('DELETE', `${url}?gracePeriodSeconds=3600`);
    } else if (fate !== 'running') {
      await api.request('PATCH', `${url}/status`, { status: { phase: fate } });
    }
  });
}

/** As the controller would, which does not run here. */
async function createEphemeralClaims(api, { metadata, spec }) {
  const { name, namespace, uid } = metadata;
  const ownerReferences = [{ apiVersion: 'v1', kind: 'Pod', name, uid, controller: true }];
  for (const volume of spec.volumes?.filter(({ ephemeral }) => ephemeral) ?? []) {
    const claim = volume.ephemeral.volumeClaimTemplate.spec;
    await api.create(claimObject(`${name}-${volume.name}`, claim, { namespace, ownerReferences }));
  }
}

/**
 * An extender is shown the nodes that passed every built-in filter. Ours notes them and refuses
 * them all, so nothing is bound.
 */
async function askScheduler(plane) {
  const feasible = new Map<string, Set<string>>();
  const extender = http.createServer((request, response) => {
    void json(request).then(
      ({ Pod, NodeNames }: any) => {
        feasible.set(Pod.metadata.name, new Set(NodeNames));
        response.end(
          JSON.stringify({
            NodeNames: [],
            FailedAndUnresolvableNodes: Object.fromEntries(
              NodeNames.map((name) => [name, 'feasible']),
            ),
          }),
        );
      },
      () => response.destroy(),
    );
  });
  // On a busy machine, closing an idle connection can race with the scheduler's next call.
  extender.keepAliveTimeout = 0;
  await new Promise<void>((resolve) => extender.listen(0, '127.0.0.1', resolve));
  try {
    const urlPrefix = `http://127.0.0.1:${(extender.address() as AddressInfo).port}`;
    plane.startScheduler({
      percentageOfNodesToScore: 100,
      podInitialBackoffSeconds: 3600,
      podMaxBackoffSeconds: 3600,
      extenders: [{ urlPrefix, filterVerb: 'filter', nodeCacheCapable: true, httpTimeout: '120s' }],
    });
    await until(
      'the scheduler to judge every pod',
      async () => {
        const pending = await plane.api.list(
          '/api/v1/pods?fieldSelector=spec.nodeName%3D&resourceVersion=0',
        );
        return pending.every(({ status }) =>
          status.conditions?.some(({ type }) => type === 'PodScheduled'),
        );
      },
      600,
      3000,
    );
    // Read while the extender still answers, or a retry would replace a pod's message with a
    // connection error.
    const claims = await plane.api.list('/api/v1/persistentvolumeclaims');
    return { feasible, stored: [...claims, ...(await plane.api.list('/api/v1/pods'))] };
  } finally {
    extender.close().closeAllConnections();
  }
}

function compare(pods, refusals, feasible, inventory, version) {
  const state = snapshotOf(inventory);
  const [judged, wrongRefusals, wrongVerdicts, wrongSentences] = [[], [], [], []];
  pods.forEach((pod, index) => {
    const { name, namespace } = pod.metadata;
    const submitted = prepared(pod, inventory);
    if (submitted.refusals.length > 0 !== (refusals[index] !== undefined)) {
      wrongRefusals.push(JSON.stringify({ ours: submitted.refusals, real: refusals[index], pod }));
    }
    if (submitted.refusals.length > 0 || refusals[index]) return;

    const stored = inventory.pods.get(`${namespace}/${name}`);
    const real = firstSentence(stored.schedulerMessage);
    for (const [form, candidate] of [
      ['submitted', submitted],
      ['stored', asAdmitted(stored.pod, inventory)],
    ] as const) {
      for (const { node, verdict } of fitsByNode(state, candidate)) {
        if (verdict !== (feasible.get(name)?.has(node.name) ? 'yes' : 'no')) {
          wrongVerdicts.push(`${form} ${name} on ${node.name}: we say ${verdict}`);
        }
      }
      const classes = state
        .fits(candidate)
        .map(({ on, reasons }) => ({ host: on.sample, size: on.size, reasons }));
      const ours = schedulerSentence(candidate, classes, version);
      if (ours !== real) wrongSentences.push(JSON.stringify({ form, ours, real, pod }));
    }
    judged.push(pod);
  });
  const summary = (wrong) => ({ count: wrong.length, first: wrong.slice(0, 3) });
  const disagreements = Object.fromEntries(
    Object.entries({ wrongRefusals, wrongVerdicts, wrongSentences })
      .filter(([, wrong]) => wrong.length > 0)
      .map(([kind, wrong]) => [kind, summary(wrong)]),
  );
  return { disagreements, judged, state, inventory };
}

/** Without the count of nodes that only our extender refused. */
function firstSentence(message) {
  const [, start, list] =
    /^(0\/\d+ nodes are available:)(.*?)(?:\. |\.$| preemption:| no new claims)/.exec(message) ??
    [];
  if (!start) return message;
  const parts = list
    .trim()
    .split(/, (?=\d+ )/)
    .filter((part) => part !== '' && !/^\d+ feasible$/.test(part));
  return parts.length === 0 ? start : `${start} ${parts.join(', ')}.`;
}
