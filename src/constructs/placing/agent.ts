import { poolSelector, requireAnyOf } from './affinity';
import { poolTolerations } from './tolerations';
import { Json } from '../../model/json';
import { nodeRequirements } from '../../model/pod';
import { Field } from '../../model/read/field';
import { readPod } from '../../model/read/pod';
import { NO_LABELS, Requirement, Selector } from '../../model/selector';
import { Toleration } from '../../model/toleration';
import { CONTROL_PLANE_KEYS, LABEL, SERVERLESS_LABELS, TAINT_KEY } from '../../model/well-known';
import { controllerTolerations } from '../../scheduling/daemon-set';
import { byPoolName, CoverDirective } from '../records';

const NOT_SERVERLESS = [...SERVERLESS_LABELS].map(([key, value]): Requirement => {
  return { key, operator: 'NotIn', values: [value] };
});

/**
 * The controller adds some of these itself. They are spelled out so that the manifest tells the
 * whole story.
 */
export function agentTolerations(
  spec: Json,
  { cluster, tolerateEverything, excludePools, removesStartupTaints }: CoverDirective,
): Toleration[] {
  if (tolerateEverything) return [{ operator: 'Exists' }];
  const noScheduleKeys = [...CONTROL_PLANE_KEYS];
  // A node may not be ready until the agent has run there.
  if (removesStartupTaints.length > 0) noScheduleKeys.push(TAINT_KEY.notReady);
  const coveredPools = cluster.pools.filter((pool) => !excludePools.includes(pool));
  return [
    ...controllerTolerations(spec.hostNetwork === true),
    ...noScheduleKeys.map((key) => ({ key, operator: 'Exists', effect: 'NoSchedule' })),
    { key: TAINT_KEY.criticalAddonsOnly, operator: 'Exists' },
    ...removesStartupTaints.map(({ key, effect }) => ({ key, operator: 'Exists', effect })),
    ...coveredPools.flatMap((pool) => poolTolerations(pool)),
  ];
}

/**
 * Keeps an agent to Linux unless it has chosen a system, and off serverless nodes and excluded
 * pools.
 */
export function confineAgent(place: string, spec: Json, { excludePools }: CoverDirective): void {
  requireAnyOf(place, spec, [[...osRequirements(spec), ...NOT_SERVERLESS]]);

  for (const pool of [...excludePools].sort(byPoolName)) {
    // A node is outside a pool when any one label of the pool's selector differs.
    const waysOut = poolSelector(pool).map((label): Selector => [{ ...label, operator: 'NotIn' }]);
    requireAnyOf(place, spec, waysOut);
  }
}

function osRequirements(spec: Json): Requirement[] {
  const pod = readPod(Field.root(spec, []), '', NO_LABELS);
  const selectsOs = nodeRequirements(pod).some(({ key }) => key.endsWith(LABEL.os));
  if (selectsOs) return [];
  return [{ key: LABEL.os, operator: 'In', values: [pod.os ?? 'linux'] }];
}
