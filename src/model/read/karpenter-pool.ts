import { Acknowledgement, ANNOTATION, parseAcknowledgement, splitAnnotation } from '../annotations';
import { Field } from './field';
import { KarpenterPool, NODE_CLASS_KINDS, NodeOverlay } from '../karpenter';
import { DeclaredPool, DeclaredRequirement } from '../pool';
import { ONE } from '../quantity';
import { readRequirement } from './affinity';
import { readName } from './metadata';
import { readTaint } from './node';
import { Labels, parseInt64, Requirement, requirementFault, satisfies } from '../selector';
import { KARPENTER_POOL_LABEL, LABEL } from '../well-known';

/** Karpenter sets these on every node, whether or not the pool constrains them. */
const ALWAYS_SET: readonly Requirement[] = [
  { key: LABEL.os, operator: 'Exists' },
  { key: LABEL.arch, operator: 'Exists' },
];

/** What a Karpenter `NodePool` says of the nodes that it will make. */
export function readKarpenterPool(root: Field): DeclaredPool {
  return readKarpenterObject(root).declared;
}

/** The same, with the state that the pool is in. */
export function readKarpenterObject(root: Field): KarpenterPool {
  const spec = root.get('spec');
  const requirements = spec.at(['template', 'spec', 'requirements']).list(readPoolRequirement);
  const status = Field.root(root.get('status').value, []);
  return {
    declared: readDeclaration(root, requirements),
    requirements,
    isStatic: spec.get('replicas').isSet,
    halt: readHalt(root.get('metadata'), status),
    used: status.get('resources').resources(),
  };
}

export function readNodeOverlay(root: Field): NodeOverlay {
  const spec = root.get('spec');
  return {
    requirements: spec.get('requirements').list(readPoolRequirement),
    capacity: spec.get('capacity').resources(),
    weight: spec.get('weight').integer() ?? 0,
  };
}

function readDeclaration(root: Field, requirements: readonly DeclaredRequirement[]): DeclaredPool {
  const name = readName(root.get('metadata'));
  const poolSpec = root.get('spec');
  const template = poolSpec.get('template');
  const spec = template.get('spec');
  const labels = new Map(template.get('metadata').get('labels').labels());
  labels.set(KARPENTER_POOL_LABEL, name);
  // A requirement that allows one value is as good as a label.
  for (const { key, operator, values = [] } of requirements) {
    if (operator === 'In' && values.length === 1 && !labels.has(key)) labels.set(key, values[0]);
  }
  return {
    name,
    path: `NodePool/${name}`,
    selector: { [KARPENTER_POOL_LABEL]: name },
    labels: Object.fromEntries(labels),
    requirements: [...requirements, ...ALWAYS_SET].filter((each) => !followsFrom(labels, each)),
    taints: spec.get('taints').list(readTaint),
    startupTaints: spec.get('startupTaints').list(readTaint),
    allocatable: {},
    ...readLimits(poolSpec),
    weight: poolSpec.get('weight').integer(),
    ...readNodeClassRef(spec.get('nodeClassRef')),
    nodePoolSpec: poolSpec.value as DeclaredPool['nodePoolSpec'],
    unsupported: [],
    acknowledgements: readAcknowledgements(root.get('metadata')),
  };
}

function followsFrom(labels: Labels, requirement: DeclaredRequirement): boolean {
  const { key, minValues = 1 } = requirement;
  return labels.has(key) && satisfies(requirement, labels.get(key)) && minValues <= 1;
}

function readLimits(spec: Field): Pick<DeclaredPool, 'limits' | 'maxNodes'> {
  const field = spec.get('limits');
  const amounts = field.resources();
  const written = [...amounts.keys()]
    .filter((resource) => resource !== 'nodes')
    .map((resource) => [resource, String(field.get(resource).value)]);
  const mostNodes = amounts.has('nodes') ? Number(amounts.get('nodes')! / ONE) : Infinity;
  const maxNodes = Math.min(mostNodes, spec.get('replicas').integer() ?? Infinity);
  return {
    limits: written.length > 0 ? Object.fromEntries(written) : undefined,
    maxNodes: maxNodes < Infinity ? maxNodes : undefined,
  };
}

function readNodeClassRef(field: Field): Pick<DeclaredPool, 'nodeClass' | 'platform'> {
  const name = field.get('name').string();
  const writtenKind = field.get('kind').string();
  const group = field.get('group').string();
  // Before v1, a reference could leave out its group or its kind.
  const product = group
    ? NODE_CLASS_KINDS.get(group)
    : [...NODE_CLASS_KINDS.values()].find(({ kind }) => kind === writtenKind);
  const kind = writtenKind ?? product?.kind;
  return { nodeClass: kind && name ? { kind, name } : undefined, platform: product?.platform };
}

function readHalt(metadata: Field, status: Field): string | undefined {
  if (metadata.get('deletionTimestamp').isSet) return 'it is being deleted';
  const conditions = status.get('conditions').items();
  const ready = conditions.find((condition) => condition.get('type').string() === 'Ready');
  if (!ready || ready.get('status').string() === 'True') return undefined;
  const reason = ready.get('reason').string();
  return reason ? `it is not ready (${reason})` : 'it is not ready';
}

function readAcknowledgements(metadata: Field): Acknowledgement[] {
  const text = metadata.get('annotations').get(ANNOTATION.acknowledged).string();
  return splitAnnotation(text).map(parseAcknowledgement);
}

function readPoolRequirement(field: Field): DeclaredRequirement {
  const requirement = withKubernetesOperator(readRequirement(field));
  field.report(requirementFault(requirement));
  const minValues = field.get('minValues').integer();
  return minValues === undefined ? requirement : { ...requirement, minValues };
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
