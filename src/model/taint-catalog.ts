import { formatPath, Json, valueAt } from './json';
import { Problem } from './problem';
import { Field } from './read/field';
import { readToleration } from './read/pod';
import { parseTaint, Taint } from './taint';
import { Toleration } from './toleration';

/** A ConfigMap is a catalog when this label is `"true"`. */
export const CATALOG_LABEL = 'cdk8s-placement/catalog';
export const CATALOG_KEY = 'catalog.json';
export const CATALOG_FORMAT_VERSION = 1;

/** Whose a taint is, and how a pod gets past it. */
export interface CatalogEntry {
  readonly taint: Taint;
  readonly pool: string;
  readonly purpose?: string;
  readonly owner?: string;
  readonly toleration: Toleration;
  readonly nodeSelector: Readonly<Record<string, string>>;
}

export function isCatalog(object: Json): boolean {
  return (
    object.kind === 'ConfigMap' && valueAt(object, ['metadata', 'labels', CATALOG_LABEL]) === 'true'
  );
}

export function readCatalog(configMap: Field): CatalogEntry[] {
  const data = configMap.get('data').get(CATALOG_KEY);
  let content: unknown;
  try {
    content = JSON.parse(data.string() ?? '');
  } catch {
    data.report({ message: 'is missing or is not JSON', fix: 'synthesize the catalog again' });
    return [];
  }
  const problems: Problem[] = [];
  const entries = readEntries(Field.root(content, problems));
  for (const { field, message, fix } of problems) {
    data.report({ message: `${formatPath(field)}: ${message}`, fix });
  }
  return problems.length === 0 ? entries : [];
}

function readEntries(root: Field): CatalogEntry[] {
  if (root.get('formatVersion').integer() !== CATALOG_FORMAT_VERSION) {
    root.get('formatVersion').report({
      message: `only version ${CATALOG_FORMAT_VERSION} is known`,
      fix: 'upgrade cdk8s-placement',
    });
    return [];
  }
  return root
    .get('taints')
    .list(readEntry)
    .filter((entry) => entry !== undefined);
}

function readEntry(field: Field): CatalogEntry | undefined {
  const taint = parseTaint(field.get('taint').string());
  if ('message' in taint) {
    field.get('taint').report(taint);
    return undefined;
  }
  return {
    taint,
    pool: field.get('pool').string() ?? '',
    purpose: field.get('purpose').string(),
    owner: field.get('owner').string(),
    toleration: readToleration(field.get('toleration')),
    nodeSelector: Object.fromEntries(field.get('nodeSelector').labels()),
  };
}
