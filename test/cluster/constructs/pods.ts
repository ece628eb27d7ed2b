import { until } from '../support/wait';

export const PODS = '/api/v1/namespaces/default/pods';

export async function podsNamed(plane, prefix, collection = PODS) {
  return (await plane.api.list(collection)).filter(
    ({ metadata }) => metadata.name.startsWith(prefix) && !metadata.deletionTimestamp,
  );
}

/** Waits until a workload has this many pods, all bound, and gives their nodes in order. */
export function boundNodes(plane, prefix, count, collection = PODS) {
  return until(
    `${count} bound pods of ${prefix}`,
    async () => {
      const nodes = (await podsNamed(plane, prefix, collection)).map(({ spec }) => spec.nodeName);
      return nodes.length === count && nodes.every(Boolean) && nodes.sort();
    },
    60,
  );
}

/** Waits for the scheduler to give up on a pod, and gives its message. */
export function refusalOf(plane, name) {
  return until(
    `the scheduler to refuse ${name}`,
    async () => {
      const { spec, status } = await plane.api.request('GET', `${PODS}/${name}`);
      if (spec.nodeName) throw new Error(`${name} was bound to ${spec.nodeName}`);
      return status.conditions?.find(({ type }) => type === 'PodScheduled')?.message;
    },
    60,
  );
}

/**
 * Does once what kubelets would: reports bound pods as ready, and ends those that are terminating.
 */
export async function actAsKubelets(plane) {
  const gone = (error) => (error.status === 404 ? undefined : Promise.reject(error));
  for (const { metadata, spec, status } of await plane.api.list(PODS)) {
    const url = `${PODS}/${metadata.name}`;
    if (metadata.deletionTimestamp) {
      await plane.api.request('DELETE', `${url}?gracePeriodSeconds=0`).catch(gone);
    } else if (spec.nodeName && status.phase !== 'Running') {
      await plane.api
        .request('PATCH', `${url}/status`, {
          status: { phase: 'Running', conditions: [{ type: 'Ready', status: 'True' }] },
        })
        .catch(gone);
    }
  }
}
