import { ANNOTATION, parseAcknowledgement, splitAnnotation } from '../annotations';
import { Field } from './field';
import { DeclaredPool } from '../pool';
import { ONE, parseQuantity } from '../quantity';
import { readRequirement } from './affinity';
import { readTaint } from './node';
import { readName } from './workload';
import { parseInt64, Requirement, requirementFault } from '../selector';
import { KARPENTER_POOL_LABEL, LABEL } from '../well-known';

/** Karpenter sets these on every node, whether or not the pool constrains them. */
const ALWAYS_SET = [LABEL.os, LABEL.arch];

/** What a Karpenter `NodePool` says of the nodes that it will make. Their size stays open. */
export function readKarpenterPool(root: Field): DeclaredPool {
  const name = readName(root.get('metadata'));
  const template = root.get('spec').get('template');
  const spec = template.get('spec');
  const requirements = spec.get('requirements').list(readPoolRequirement);
  const labels = new Map(template.get('metadata').get('labels').labels()).set(
    KARPENTER_POOL_LABEL,
    name,
  );
  for (const { key, operator, values = [] } of requirements) {
    if (operator === 'In' && values.length === 1) labels.set(key, values[0]);
  }
  const mostNodes = parseQuantity(root.get('spec').get('limits').get('nodes').value);
  return {
    name,
    path: `NodePool/${name}`,
    selector: { [KARPENTER_POOL_LABEL]: name },
    labels: Object.fromEntries(labels),
    requirements: [
      ...requirements,
      ...ALWAYS_SET.map((key): Requirement => ({ key, operator: 'Exists' })),
    ].filter(({ key }) => !labels.has(key)),
    taints: spec.get('taints').list(readTaint),
    startupTaints: spec.get('startupTaints').list(readTaint),
    allocatable: {},
    maxNodes: mostNodes === undefined ? undefined : Number(mostNodes / ONE),
    unsupported: [],
    acknowledgements: splitAnnotation(
      root.get('metadata').get('annotations').get(ANNOTATION.acknowledged).string(),
    ).map(parseAcknowledgement),
  };
}

// Karpenter adds Gte and Lte to Kubernetes' operators.
function readPoolRequirement(field: Field): Requirement {
  let requirement = readRequirement(field);
  const [operator, bound] = [String(requirement.operator), parseInt64(requirement.values?.[0])];
  if (operator === 'Gte' && bound !== undefined) {
    requirement = { ...requirement, operator: 'Gt', values: [`${bound - 1n}`] };
  }
  if (operator === 'Lte' && bound !== undefined) {
    requirement = { ...requirement, operator: 'Lt', values: [`${bound + 1n}`] };
  }
  field.report(requirementFault(requirement));
  return requirement;
}
