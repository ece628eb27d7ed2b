import { poolSelector, requireAnyOf } from './affinity';
import { poolTolerations } from './tolerations';
import { compareText } from '../../model/collections';
import { Json } from '../../model/json';
import { nodeRequirements } from '../../model/pod';
import { Field } from '../../model/read/field';
import { readPod } from '../../model/read/pod';
import { NO_LABELS, Requirement } from '../../model/selector';
import { Toleration } from '../../model/toleration';
import { LABEL, SERVERLESS_LABELS, TAINT_KEY } from '../../model/well-known';
import { controllerTolerations } from '../../scheduling/daemon-set';
import { CoverDirective } from '../records';

/**
 * The controller adds some of these itself. They are spelled out so that the manifest tells the
 * whole story.
 */
export function agentTolerations(
  spec: Json,
  { cluster, tolerateEverything, excludePools, removesStartupTaints }: CoverDirective,
): Toleration[] {
  if (tolerateEverything) return [{ operator: 'Exists' }];
  const blocking = [
    TAINT_KEY.controlPlane,
    TAINT_KEY.master,
    ...(removesStartupTaints.length > 0 ? [TAINT_KEY.notReady] : []),
  ];
  return [
    ...controllerTolerations(spec.hostNetwork === true),
    ...blocking.map((key) => ({ key, operator: 'Exists', effect: 'NoSchedule' })),
    { key: TAINT_KEY.criticalAddonsOnly, operator: 'Exists' },
    ...removesStartupTaints.map(({ key, effect }) => ({ key, operator: 'Exists', effect })),
    ...cluster.pools
      .filter((pool) => !excludePools.includes(pool))
      .flatMap((pool) => poolTolerations(pool)),
  ];
}

/**
 * Keeps an agent to Linux unless it has chosen a system, and off serverless nodes and excluded
 * pools.
 */
export function confineAgent(place: string, spec: Json, { excludePools }: CoverDirective): void {
  const pod = readPod(Field.root(spec, []), '', NO_LABELS);
  const selectsOs = nodeRequirements(pod).some(({ key }) => key.endsWith(LABEL.os));
  const os: Requirement[] = selectsOs
    ? []
    : [{ key: LABEL.os, operator: 'In', values: [pod.os ?? 'linux'] }];
  const notServerless = [...SERVERLESS_LABELS].map(([key, value]): Requirement => ({
    key,
    operator: 'NotIn',
    values: [value],
  }));
  requireAnyOf(place, spec, [[...os, ...notServerless]]);

  // A node is outside a pool when any one label of the pool's selector differs.
  for (const pool of [...excludePools].sort((a, b) =>
    compareText(a.declared.name, b.declared.name),
  )) {
    requireAnyOf(
      place,
      spec,
      poolSelector(pool).map((requirement) => [{ ...requirement, operator: 'NotIn' }]),
    );
  }
}
