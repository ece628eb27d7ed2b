import { Field } from './field';
import { readName } from './metadata';
import { readNeverPreempts } from './pod';
import { PriorityClass } from '../policies';

export function readPriorityClass(root: Field): PriorityClass {
  return {
    name: readName(root.get('metadata')),
    value: root.get('value').integer() ?? 0,
    isDefault: root.get('globalDefault').boolean() ?? false,
    neverPreempts: readNeverPreempts(root) ?? false,
  };
}
