import { Field } from './field';
import { Node } from '../host';
import { Source } from '../problem';
import { readName } from './metadata';
import { Effect, plainTaint, Taint, taintFault } from '../taint';

export function readNode(root: Field, source?: Source): Node {
  const metadata = root.get('metadata');
  const spec = root.get('spec');
  const status = root.get('status');
  const conditions = new Map(status.get('conditions').list(readCondition));
  const allocatable = status.get('allocatable');
  const features = status.get('declaredFeatures');
  return {
    name: readName(metadata),
    labels: metadata.get('labels').labels(),
    taints: spec.get('taints').list(readTaint),
    unschedulable: spec.get('unschedulable').boolean() ?? false,
    allocatable: (allocatable.isSet ? allocatable : status.get('capacity')).resources(),
    declaredFeatures: features.isSet ? features.strings() : undefined,
    source,
    providerId: spec.get('providerID').string(),
    kubeletVersion: status.get('nodeInfo').get('kubeletVersion').string(),
    createdAt: metadata.get('creationTimestamp').string(),
    conditions,
  };
}

function readCondition(field: Field): [type: string, status: string] {
  return [field.get('type').string() ?? '', field.get('status').string() ?? ''];
}

export function readTaint(field: Field): Taint {
  const taint = {
    key: field.get('key').string() ?? '',
    value: field.get('value').string(),
    effect: field.get('effect').string() as Effect,
  };
  field.report(taintFault(taint));
  return plainTaint(taint);
}
