import { Field } from './field';
import { readToleration } from './pod';
import { formatPath, Json, valueAt } from '../json';
import { Problem } from '../problem';
import { parseTaint } from '../taint';
import { CATALOG_FORMAT_VERSION, CATALOG_KEY, CATALOG_LABEL, CatalogEntry } from '../taint-catalog';

export function isCatalog(object: Json): boolean {
  if (object.kind !== 'ConfigMap') return false;
  return valueAt(object, ['metadata', 'labels', CATALOG_LABEL]) === 'true';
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
  const version = root.get('formatVersion');
  if (version.integer() !== CATALOG_FORMAT_VERSION) {
    version.report({
      message: `only version ${CATALOG_FORMAT_VERSION} is known`,
      fix: 'upgrade cdk8s-placement',
    });
    return [];
  }
  const entries = root.get('taints').list(readEntry);
  return entries.filter((entry) => entry !== undefined);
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
