import { spawn } from 'node:child_process';
import { loadView } from '../../../src/input/load-view';
import { inParallel } from '../support/wait';

/**
 * Each node's taints, labels and cordon, by name. The order of taints means nothing, so they are
 * sorted.
 */
export async function nodeStates(plane) {
  return Object.fromEntries(
    (await plane.api.list('/api/v1/nodes')).map(({ metadata, spec }) => [
      metadata.name,
      stateOf(spec.taints ?? [], metadata.labels ?? {}, spec.unschedulable ?? false),
    ]),
  );
}

export function stateOf(taints, labels, cordoned) {
  // No node lifecycle controller runs here to mirror a cordon as a taint.
  const own = taints.filter(({ key }) => key !== 'node.kubernetes.io/unschedulable');
  return {
    taints: own.map(({ key, value, effect }) => `${key}=${value ?? ''}:${effect}`).sort(),
    labels,
    cordoned,
  };
}

/** Runs printed commands as a user would: pasted into a shell. */
export function paste(plane, lines) {
  const script = lines
    .map((line, index) => (index === lines.length - 1 ? `exec ${line}` : line))
    .join('\n');
  const child = spawn('sh', ['-ec', script], {
    env: plane.env,
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  let stderr = '';
  child.stderr.on('data', (chunk) => {
    stderr += chunk;
  });
  return {
    child,
    done: new Promise<any>((resolve) => child.on('close', (status) => resolve({ status, stderr }))),
  };
}

export async function pasteAndWait(plane, lines) {
  const { status, stderr } = await paste(plane, lines).done;
  if (status !== 0) throw new Error(`${lines.join('; ')} failed: ${stderr}`);
}

/** Reads the cluster once, as `plan` does. */
export async function liveView(plane) {
  const { PATH } = process.env;
  process.env.PATH = plane.env.PATH;
  try {
    return await loadView({
      files: [],
      cluster: { kubeconfig: plane.kubeconfig },
      needs: ['workloads', 'pods', 'storage', 'budgets'],
      allNamespaces: true,
    });
  } finally {
    process.env.PATH = PATH;
  }
}

export function setStatus(plane, { metadata }, status) {
  return plane.api
    .request('PATCH', `/api/v1/namespaces/${metadata.namespace}/pods/${metadata.name}/status`, {
      status,
    })
    .catch((error) => {
      if (error.status !== 404) throw error;
    });
}

/**
 * Lists the pods, and does the one thing that budgets need of a kubelet: it reports the bound ones
 * ready.
 */
export async function tendPods(plane) {
  const pods = await plane.api.list('/api/v1/pods');
  await inParallel(
    pods.filter(({ spec, status }) => spec.nodeName && status.phase === 'Pending'),
    (pod) =>
      setStatus(plane, pod, { phase: 'Running', conditions: [{ type: 'Ready', status: 'True' }] }),
  );
  return pods;
}

/** Whether the scheduler has refused a pod, or it runs. */
export function isSettled({ spec, status }) {
  return spec.nodeName
    ? status.phase !== 'Pending'
    : status.conditions?.some(({ reason }) => reason === 'Unschedulable') === true;
}
