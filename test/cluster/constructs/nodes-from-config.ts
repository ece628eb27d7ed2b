import { spawnSync } from 'node:child_process';
import * as path from 'node:path';
import { load, loadAll } from 'js-yaml';
import { nodeObject } from '../../support/objects';

/**
 * What the cloud, and not our output, decides: the GPUs of each instance type that the examples
 * use.
 */
const GPUS = { 'g5.xlarge': 1, 'g5.12xlarge': 4, 'p3.2xlarge': 1 };

export function objectsOf({ manifests }) {
  return Object.values<string>(manifests).flatMap((text) => loadAll(text) as any[]);
}

/**
 * Makes the nodes that Karpenter or eksctl would, from their config alone. Each is named
 * `<pool>-<n>`.
 */
export function nodesFromConfig(synthesized) {
  const karpenter = objectsOf(synthesized)
    .filter(({ kind }) => kind === 'NodePool')
    .map(({ metadata, spec: { template, limits } }) => ({
      name: metadata.name,
      labels: {
        ...template.metadata.labels,
        ...Object.fromEntries(
          template.spec.requirements
            .filter(({ operator }) => operator === 'In')
            .map(({ key, values }) => [key, values[0]]),
        ),
      },
      taints: template.spec.taints,
      most: limits?.nodes,
    }));
  const eksctl = Object.entries<string>(synthesized.poolFiles)
    .filter(([file]) => file.endsWith('.eksctl.yaml'))
    .flatMap(([, text]) => (load(text) as any).managedNodeGroups)
    .map(({ name, labels, taints, maxSize, instanceType, instanceTypes = [instanceType] }) => ({
      name,
      labels: { ...labels, 'node.kubernetes.io/instance-type': instanceTypes[0] },
      taints,
      most: maxSize,
    }));

  return [...karpenter, ...eksctl].flatMap(({ name, labels, taints, most = Infinity }) => {
    const family = labels['karpenter.k8s.aws/instance-family'];
    const gpus = GPUS[labels['node.kubernetes.io/instance-type'] ?? `${family}.12xlarge`];
    const allocatable = gpus ? { 'nvidia.com/gpu': String(gpus) } : {};
    return Array.from({ length: Math.min(most, 2) }, (_, i) =>
      nodeObject(`${name}-${i + 1}`, { labels, taints, allocatable }),
    );
  });
}

/** Runs the scripts of the kubectl provisioner. */
export function runScripts(plane, { folder, poolFiles }) {
  for (const file of Object.keys(poolFiles).filter((name) => name.endsWith('.sh'))) {
    const { status, stderr } = spawnSync('sh', [path.join(folder, 'dist-pools', file)], {
      env: plane.env,
      encoding: 'utf8',
    });
    if (status !== 0) throw new Error(`${file} failed: ${stderr}`);
  }
}
