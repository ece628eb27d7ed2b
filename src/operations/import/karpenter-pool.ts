/** A Karpenter NodePool as the props that would write it again. */
import { isWritable } from './node-selectors';
import { platformOfNodeClass, PlatformName } from '../../machines';
import { isJson, Json, valueAt } from '../../model/json';
import { DeclaredRequirement } from '../../model/pool';
import { parseInt64, satisfies } from '../../model/selector';
import { LABEL } from '../../model/well-known';
import { Label } from '../node-labels';

export interface KarpenterProps {
  readonly platform: PlatformName;
  readonly labels: readonly Label[];
  readonly os: string;
  readonly architectures: readonly string[];
  readonly capacityTypes: readonly string[];
  readonly instanceTypes: readonly string[];
  readonly zones: readonly string[];
  readonly instanceCategories: readonly string[];
  readonly instanceFamilies: readonly string[];
  readonly minInstanceGeneration?: number;
  /** Those that no other prop says. */
  readonly requirements: readonly DeclaredRequirement[];
  readonly nodeClass?: string;
  /** These are as the NodePool spells them. */
  readonly limits: Json;
  readonly weight?: number;
  readonly disruption: Json;
  readonly expireAfter?: string;
  readonly terminationGracePeriod?: string;
  /** The fields that no prop writes. */
  readonly leftOut: readonly string[];
}

const CAPACITY_LABEL = 'karpenter.sh/capacity-type';
const SPEC_FIELDS = ['template', 'limits', 'weight', 'disruption'];
const TEMPLATE_FIELDS = [
  'nodeClassRef',
  'requirements',
  'taints',
  'startupTaints',
  'expireAfter',
  'terminationGracePeriod',
];

/** The keys of `instanceCategories`, `instanceFamilies` and `minInstanceGeneration`. */
const MACHINE_KEYS: Partial<Record<PlatformName, readonly string[]>> = {
  'eks-karpenter': under('karpenter.k8s.aws/instance-', ['category', 'family', 'generation']),
  'eks-auto-mode': under('eks.amazonaws.com/instance-', ['category', 'family', 'generation']),
  'aks-karpenter': under('karpenter.azure.com/sku-', ['family', 'series', 'version']),
};

/** Undefined for a product that no provisioner writes. */
export function karpenterProps(spec: Json | undefined): KarpenterProps | undefined {
  const template = mapping(valueAt(spec, ['template', 'spec']));
  const platform = platformOfNodeClass(template.nodeClassRef?.group);
  if (!spec || !platform) return undefined;

  const all: DeclaredRequirement[] = (template.requirements ?? []).map(withStrictBound);
  const unsaid = new Set(all);
  /** Takes the values of a requirement that a prop can say. */
  const take = (key: string, operator: string = 'In'): readonly string[] => {
    const found = all.find(
      (each) => each.key === key && each.operator === operator && !each.minValues,
    );
    if (found) unsaid.delete(found);
    return found?.values ?? [];
  };
  /** The values of a label with few that the pool allows. */
  const allowed = (key: string, values: readonly string[]): string[] => {
    const onKey = all.filter((each) => each.key === key);
    const left = values.filter((value) => onKey.every((each) => satisfies(each, value)));
    // With none left, the requirements stay as they are, for the check to report.
    if (left.length > 0) take(key);
    return left;
  };

  const [categoryKey, familyKey, generationKey] = MACHINE_KEYS[platform]!;
  const [olderGeneration] = take(generationKey, 'Gt');
  const capacityTypes = [
    'spot',
    'on-demand',
    ...(platform === 'aks-karpenter' ? [] : ['reserved']),
  ];
  const labels = Object.entries<string>(mapping(valueAt(spec, ['template', 'metadata', 'labels'])));
  const chosen = {
    os: allowed(LABEL.os, ['linux', 'windows'])[0] ?? 'linux',
    architectures: allowed(LABEL.arch, ['amd64', 'arm64']),
    capacityTypes: allowed(CAPACITY_LABEL, capacityTypes),
    instanceTypes: take(LABEL.instanceType),
    zones: take(LABEL.zone),
    instanceCategories: take(categoryKey),
    instanceFamilies: take(familyKey),
  };
  return {
    platform,
    labels,
    ...chosen,
    minInstanceGeneration: olderGeneration === undefined ? undefined : Number(olderGeneration) + 1,
    requirements: [...unsaid].filter(isWritableRequirement),
    nodeClass: template.nodeClassRef.name,
    limits: mapping(spec.limits),
    weight: spec.weight,
    disruption: mapping(spec.disruption),
    expireAfter: template.expireAfter,
    terminationGracePeriod: template.terminationGracePeriod,
    leftOut: [
      ...under('spec.', otherKeys(spec, SPEC_FIELDS)),
      ...under('spec.template.metadata.', otherKeys(mapping(spec.template.metadata), ['labels'])),
      ...under('spec.template.spec.', otherKeys(template, TEMPLATE_FIELDS)),
      ...[...unsaid]
        .filter((each) => !isWritableRequirement(each))
        .map(({ key }) => `the requirement on ${key}`),
    ],
  };
}

/** On whole numbers, Gt and Lt can say Gte and Lte. */
function withStrictBound(requirement: Json): Json {
  const { operator, values } = requirement;
  const bound = parseInt64(values?.[0]);
  if (bound === undefined) return requirement;
  if (operator === 'Lte') return { ...requirement, operator: 'Lt', values: [`${bound + 1n}`] };
  if (operator !== 'Gte') return requirement;
  // Karpenter takes no negative bound, and no label is below zero.
  if (bound === 0n) return { ...requirement, operator: 'Exists', values: undefined };
  return { ...requirement, operator: 'Gt', values: [`${bound - 1n}`] };
}

function isWritableRequirement({ key, values = [] }: DeclaredRequirement): boolean {
  return isWritable(key, ...values);
}

function mapping(value: unknown): Json {
  return isJson(value) ? value : {};
}

function otherKeys(json: Json, known: readonly string[]): string[] {
  return Object.keys(json).filter((key) => !known.includes(key));
}

function under(prefix: string, names: readonly string[]): string[] {
  return names.map((name) => prefix + name);
}
