import { readLabelMap } from './affinity';
import { Field } from './field';
import { readName } from './metadata';
import { readToleration } from './pod';
import { RuntimeClass } from '../policies';

export function readRuntimeClass(root: Field): RuntimeClass {
  const scheduling = root.get('scheduling');
  return {
    name: readName(root.get('metadata')),
    nodeSelector: readLabelMap(scheduling.get('nodeSelector')),
    tolerations: scheduling.get('tolerations').list(readToleration),
    overhead: root.get('overhead').get('podFixed').resources(),
    mergesTolerations: scheduling.isSet,
  };
}
