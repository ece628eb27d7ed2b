import { Taint } from './taint';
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
