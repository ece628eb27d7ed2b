import * as path from 'node:path';
import { folderWith } from './cli';
import { loadFileView } from '../../src/input/load-view';
import { formatPoolsFile } from '../../src/model/pools-file';
import { UserError } from '../../src/model/problem';
import { DEFAULT_SETTINGS } from '../../src/model/settings';

/** The view of these files, each named as with `-f`. */
export function viewOf(files, options = {}) {
  const folder = folderWith(files);
  return loadFileView({
    files: Object.keys(files).map((name) => path.join(folder, name)),
    ...options,
  });
}

/** The message with which a file named `in` is refused, without its folder. */
export function refusalOf(content, others = {}) {
  try {
    viewOf({ ...others, in: content });
  } catch (error) {
    if (!UserError.is(error)) throw error;
    return error.message.replace(/\S*placement-\w{6}[/\\]/g, '');
  }
  throw new Error('the input was accepted');
}

/** A dedicated pool, as `pools.json` holds it. */
export function declared(name, rest = {}) {
  const labels = { dedicated: name };
  const taints = [{ key: 'dedicated', value: name, effect: 'NoSchedule' }];
  const empty = {
    requirements: [],
    startupTaints: [],
    allocatable: {},
    unsupported: [],
    acknowledgements: [],
  };
  return { name, path: `shop/${name}`, selector: labels, labels, taints, ...empty, ...rest };
}

/** The content of a `pools.json`. */
export function poolsFile(pools, settings = {}, cluster = 'prod') {
  return JSON.parse(
    formatPoolsFile({ cluster, settings: { ...DEFAULT_SETTINGS, ...settings }, pools }),
  );
}

export function karpenterPool(name, spec = {}, labels = undefined) {
  return {
    apiVersion: 'karpenter.sh/v1',
    kind: 'NodePool',
    metadata: { name },
    spec: { template: { metadata: { labels }, spec } },
  };
}

/** Spread into `nodeObject`'s options: the label and taint of a dedicated pool. */
export function dedicatedTo(name) {
  return {
    labels: { dedicated: name },
    taints: [{ key: 'dedicated', value: name, effect: 'NoSchedule' }],
  };
}

/** Spread into a pod spec: the selector and toleration of a dedicated pool. */
export function placedOn(name) {
  return {
    nodeSelector: { dedicated: name },
    tolerations: [{ key: 'dedicated', value: name, effect: 'NoSchedule' }],
  };
}
