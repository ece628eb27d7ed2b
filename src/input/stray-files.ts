/**
 * A folder of manifests often holds other YAML and JSON. A broken manifest must never be taken for
 * that, so a file is stray only if nothing in it points to Kubernetes.
 */
import * as path from 'node:path';
import { findLookalike, STRAY_COMMENT } from './not-manifests';
import { isJson } from '../model/json';
import { POOLS_FILE_KIND } from '../model/pools-file';

const MANIFEST_MARK = /apiVersion|\bkind\W*:/i;
const BODY_MARKS = [/\bmetadata\W*:/, /\bspec\W*:/];

/** Helm's own name for them says more than their keys, or the templates in their strings, do. */
export function isChartValues(file: string, text: string): boolean {
  const hasTheName = /^values([-._].*)?\.ya?ml$/.test(path.basename(file));
  return hasTheName && text.trim() !== '' && !text.includes('apiVersion');
}

/** Whether a text that could not be read was meant to hold objects. */
export function isMeantAsManifest(text: string): boolean {
  if (MANIFEST_MARK.test(text) || BODY_MARKS.every((mark) => mark.test(text))) return true;
  const lookalike = findLookalike(text, 0, text.length);
  return lookalike !== undefined && lookalike.fault.message !== STRAY_COMMENT.message;
}

/** A chart's values may have a `kind` or a `spec`, but not the several keys of an object. */
export function isSettings(value: unknown): boolean {
  if (!isJson(value) || value.kind === POOLS_FILE_KIND) return false;
  const keys = Object.keys(value).map((key) => key.trim().toLowerCase());
  const objectKeys = keys.filter((key) => ['kind', 'metadata', 'spec'].includes(key));
  return !keys.includes('apiversion') && objectKeys.length < 2;
}
