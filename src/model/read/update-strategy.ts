import { Field } from './field';
import { UpdateStrategy } from '../workload';

/** Undefined for a kind that has none. */
export function readUpdateStrategy(kind: string, root: Field): UpdateStrategy | undefined {
  if (kind !== 'StatefulSet' && kind !== 'DaemonSet') return undefined;
  const spec = root.get('spec');
  const strategy = spec.get('updateStrategy');
  const type = strategy.get('type').value;
  const onDelete = type === 'OnDelete';
  if (kind === 'DaemonSet') return { onDelete, partition: 0, firstOrdinal: 0, isOrdered: false };

  // The API server adds a rollingUpdate only along with the type.
  const rollingUpdate = strategy.get('rollingUpdate');
  const lacksPartition = type === 'RollingUpdate' && !rollingUpdate.isSet;
  return {
    onDelete,
    partition: lacksPartition ? undefined : (rollingUpdate.get('partition').integer() ?? 0),
    firstOrdinal: spec.get('ordinals').get('start').integer() ?? 0,
    isOrdered: spec.get('podManagementPolicy').value !== 'Parallel',
  };
}
