import { Cloud, MachineType } from './machine-type';

/** `Standard_<family><vCPUs>[-<active vCPUs>]<features>[_<more>]`. */
const AZURE_NAME = /^(?:standard|basic)_([a-z]+)(\d+)(?:-(\d+))?([a-z]*)(_.*)?$/i;

export interface AzureName {
  /** `NC` of `Standard_NC24ads_A100_v4`. */
  readonly letters: string;
  /** Present for a constrained size. */
  readonly activeCpu?: number;
  /** `ads`. */
  readonly features: string;
  /** `A100`. */
  readonly accelerator?: string;
  /** `4`. The first version has none in its name. */
  readonly version?: string;
}

/** The only cloud that could have a type of this name. */
export function cloudOfName(name: string): Cloud {
  if (name.startsWith('ecs.')) return 'alibaba';
  if (/^(standard|basic)_/i.test(name)) return 'azure';
  return name.includes('.') ? 'aws' : 'google';
}

export function parseAzureName(name: string): AzureName | undefined {
  const match = AZURE_NAME.exec(name);
  if (!match) return undefined;
  const [, letters, , active, features, rest = ''] = match;
  return {
    letters,
    activeCpu: active === undefined ? undefined : Number(active),
    features,
    accelerator: /_([A-Z]+\d+[A-Z]*)(_|$)/.exec(rest)?.[1],
    version: /_v(\d+)/.exec(rest)?.[1],
  };
}

export function familyOf(cloud: Cloud, name: string): string {
  switch (cloud) {
    case 'aws':
      return name.split('.')[0];
    case 'google':
      return name.startsWith('custom-') ? 'n1' : name.split('-')[0];
    case 'alibaba':
      return name.split('.', 2).join('.').split('-')[0];
    case 'azure':
      return azureSeries(name);
  }
}

function azureSeries(name: string): string {
  const parts = parseAzureName(name);
  if (!parts) return name;
  const suffix = parts.version ? `_v${parts.version}` : '';
  return `${parts.letters}${parts.features}${suffix}`;
}

const ARM_NAMES: Readonly<Record<Cloud, RegExp>> = {
  aws: /^(a1|[a-z]+\d+g[a-z]*)[.-]/,
  google: /^([a-z]\d+a|a\dx)-/,
  azure: /^standard_[a-z]+[\d-]+[a-z]*p[a-z]*_v\d|_GB\d00_/i,
  alibaba: /^ecs\.(ebm)?[cgr](\dy|6r)\./,
};

/** What the cloud's naming rules say, for a source that does not give the architecture. */
export function architectureOf(cloud: Cloud, name: string): MachineType['architecture'] {
  return ARM_NAMES[cloud].test(name) ? 'arm64' : 'amd64';
}

/** The facts that a name alone gives. */
export function namedType(cloud: Cloud, name: string): Omit<MachineType, 'cpu' | 'memoryMiB'> {
  return { name, cloud, family: familyOf(cloud, name), architecture: architectureOf(cloud, name) };
}
