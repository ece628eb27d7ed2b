import { SchemaMapping, schemaMappings, unreachedMapping } from './crd-schema';
import { findSites, PodSite } from './sites';
import { OPERATORS } from './table';
import { findUnreached, podFieldPaths, podFieldsFor, Unreached } from './unreached';
import { ANNOTATION } from '../../annotations';
import { formatPath, Json } from '../../json';
import { children } from '../path-pattern';
import { apiGroup, isCustomResource, typeOf } from '../pod-templates';

/** An object that has a sign of an unread pod, or whose CRD may give one. */
interface Suspect<T> {
  readonly id: T;
  readonly object: Json;
  readonly sites: readonly PodSite[];
  readonly sign?: Unreached;
}

/**
 * What objects say of each other's pods, in whatever order they come: a CRD of its kind's fields,
 * and Knative's settings of its services.
 * @typeParam T how the caller knows an object
 */
export class CustomResources<T> {
  /** The feature flags that the input turns on in Knative. */
  public readonly knativeFlags = new Set<string>();
  private readonly schemas = new Map<string, SchemaMapping[]>();
  private readonly suspects: Suspect<T>[] = [];

  /** Those that may run a pod which we cannot read, each with the sign of it. */
  public get unreached(): [T, Unreached][] {
    return this.suspects.flatMap(({ id, object, sites, sign }) => {
      const mappings = this.schemas.get(typeOf(object)) ?? [];
      // A schema shows where the fields go, which a container's size does not.
      const isVague = sign === undefined || sign.kind === 'resources';
      const best = isVague ? (unreachedMapping(object, sites, mappings) ?? sign) : sign;
      return best ? [[id, best] as [T, Unreached]] : [];
    });
  }

  public add(object: Json, identify: () => T): void {
    const type = typeOf(object);
    this.noteSettings(type, object);
    if (!apiGroup(object).includes('.')) return;
    const sites = findSites(object);
    const sign = findUnreached(object, sites);
    const awaitsSchema = isCustomResource(object) && !OPERATORS.has(type);
    if (sign || awaitsSchema) this.suspects.push({ id: identify(), object, sites, sign });
  }

  private noteSettings(type: string, object: Json): void {
    if (type === 'apiextensions.k8s.io/CustomResourceDefinition') {
      const found = schemaMappings(object);
      if (found) this.schemas.set(...found);
    } else if (type === '/ConfigMap' && object.metadata?.name === 'config-features') {
      this.noteFlags(object.data);
    } else if (type === 'operator.knative.dev/KnativeServing') {
      this.noteFlags(object.spec?.config?.features ?? object.spec?.config?.['config-features']);
    }
  }

  private noteFlags(flags: unknown): void {
    for (const [flag, state] of children(flags)) {
      if (/^(enabled|allowed)$/i.test(String(state))) this.knativeFlags.add(String(flag));
    }
  }
}

/**
 * Why an object was not judged, and how to have it judged.
 * @param isInCode a construct made it, so that the advice may name methods
 */
export function describeUnreached(sign: Unreached, isInCode: boolean): string {
  const field = formatPath(sign.field);
  const name = `name its fields ${howToNameFields(sign, isInCode)}`;
  switch (sign.kind) {
    case 'pod-spec': {
      const call = isInCode ? 'with Placement.addPodTemplatePath, or ' : '';
      const annotation = `in the annotation ${ANNOTATION.podTemplates}`;
      return `it seems to hold a pod at ${field}; name that path ${call}${annotation}`;
    }
    case 'field':
      return `it has ${field}, so it may run pods; ${name}`;
    case 'known-kind':
      return `its kind runs pods; ${name}`;
    case 'resources':
      return `it has ${field}, so it may run pods; ${name}, with the path at which its operator takes tolerations`;
    case 'schema':
      return `its CRD has ${field}, so it may run pods; ${name}`;
    case 'partial-schema':
      return `its CRD has ${field}, but not both tolerations and a node affinity; write what it takes, such as a nodeSelector, and ${name}`;
    case 'values':
      return `its pods exist only once it is rendered; for a Helm chart, ${name}`;
    case 'elsewhere':
      return `its pods are defined by ${sign.where}; ${sign.fix}`;
  }
}

function howToNameFields(sign: Unreached, isInCode: boolean): string {
  const annotation = `in the annotation ${ANNOTATION.podFields}`;
  if (isInCode) return `with Placement.addPodFields(${podFieldsFor(sign)}), or ${annotation}`;
  return `${annotation}, as ${JSON.stringify([podFieldPaths(sign)])}`;
}
