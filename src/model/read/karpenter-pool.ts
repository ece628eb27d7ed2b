import { Acknowledgement, ANNOTATION, parseAcknowledgement, splitAnnotation } from '../annotations';
import { Field } from './field';
import { DeclaredPool } from '../pool';
import { ONE, parseQuantity } from '../quantity';
import { readRequirement } from './affinity';
import { readName } from './metadata';
import { readTaint } from './node';
import { parseInt64, Requirement, requirementFault } from '../selector';
import { KARPENTER_POOL_LABEL, LABEL } from '../well-known';

/** Karpenter sets these on every node, whether or not the pool constrains them. */
const ALWAYS_SET: readonly Requirement[] = [
  { key: LABEL.os, operator: 'Exists' },
  { key: LABEL.arch, operator: 'Exists' },
];

/** What a Karpenter `NodePool` says of the nodes that it will make. Their size stays open. */
export function readKarpenterPool(root: Field): DeclaredPool {
  const name = readName(root.get('metadata'));
  const template = root.get('spec').get('template');
  const spec = template.get('spec');
  const requirements = spec.get('requirements').list(readPoolRequirement);
  const labels = new Map(template.get('metadata').get('labels').labels());
  labels.set(KARPENTER_POOL_LABEL, name);
  // A requirement that allows one value is as good as a label.
  for (const { key, operator, values = [] } of requirements) {
    if (operator === 'In' && values.length === 1) labels.set(key, values[0]);
  }
  const mostNodes = parseQuantity(root.get('spec').get('limits').get('nodes').value);
  return {
    name,
    path: `NodePool/${name}`,
    selector: { [KARPENTER_POOL_LABEL]: name },
    labels: Object.fromEntries(labels),
    requirements: [...requirements, ...ALWAYS_SET].filter(({ key }) => !labels.has(key)),
    taints: spec.get('taints').list(readTaint),
    startupTaints: spec.get('startupTaints').list(readTaint),
    allocatable: {},
    maxNodes: mostNodes === undefined ? undefined : Number(mostNodes / ONE),
    unsupported: [],
    acknowledgements: readAcknowledgements(root.get('metadata')),
  };
}

function readAcknowledgements(metadata: Field): Acknowledgement[] {
  const text = metadata.get('annotations').get(ANNOTATION.acknowledged).string();
  return splitAnnotation(text).map(parseAcknowledgement);
}

function readPoolRequirement(field: Field): Requirement {
  const requirement = withKubernetesOperator(readRequirement(field));
  field.report(requirementFault(requirement));
  return requirement;
}

/**
 * Karpenter adds Gte and Lte to Kubernetes' operators. On whole numbers, Gt and Lt can say both.
 */
function withKubernetesOperator(requirement: Requirement): Requirement {
  const operator: string = requirement.operator;
  const bound = parseInt64(requirement.values?.[0]);
  if (bound === undefined) return requirement;
  if (operator === 'Gte') return { ...requirement, operator: 'Gt', values: [`${bound - 1n}`] };
  if (operator === 'Lte') return { ...requirement, operator: 'Lt', values: [`${bound + 1n}`] };
  return requirement;
}
