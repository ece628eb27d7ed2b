import { readLabelSelector } from './affinity';
import { Field } from './field';
import { readName, readNamespace } from './metadata';
import { Budget } from '../budget';

export function readBudget(root: Field): Budget {
  const metadata = root.get('metadata');
  const spec = root.get('spec');
  return {
    namespace: readNamespace(metadata),
    name: readName(metadata),
    selector: readLabelSelector(spec.get('selector')),
    minAvailable: readCountOrPercentage(spec.get('minAvailable')),
    maxUnavailable: readCountOrPercentage(spec.get('maxUnavailable')),
    letsUnhealthyGo: spec.get('unhealthyPodEvictionPolicy').string() === 'AlwaysAllow',
    disruptionsAllowed: root.get('status').get('disruptionsAllowed').integer(),
    expectedPods: root.get('status').get('expectedPods').integer(),
  };
}

function readCountOrPercentage(field: Field): number | string | undefined {
  return typeof field.value === 'string' ? field.value : field.integer();
}
