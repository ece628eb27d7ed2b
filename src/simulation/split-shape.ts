import { Distinctions } from './distinctions';
import { Host, twinKeys } from '../model/host';
import { isUndecided, offeredValues } from '../scheduling/filters/node-affinity';

/**
 * Divides a shape that offers several values of a label, such as three zones, into shapes that each
 * give one answer to these distinctions. Together they allow exactly the nodes that it allows.
 */
export function splitShape(shape: Host, distinctions: Distinctions): Host[] {
  let shapes = [shape];
  for (const key of distinctions.labels.keys()) {
    shapes = shapes.flatMap((each) => splitByKey(each, key, distinctions));
  }
  return shapes;
}

function splitByKey(shape: Host, key: string, { labels, exactKeys }: Distinctions): Host[] {
  if (!isUndecided(key, shape)) return [shape];
  const standsAlone = (value: string): boolean => exactKeys.has(key) || labels.get(key)!.has(value);
  if (shape.open!.machines?.decides(key)) {
    return shape.open!.machines.splitBy(key, standsAlone).map(({ value, machines }) => {
      const part = { ...shape, open: { ...shape.open!, machines } };
      return value === undefined ? part : withLabel(part, key, value);
    });
  }
  const offered = offeredValues(key, shape.open!);
  if (!offered?.length) return [shape];
  const shapes = offered.filter(standsAlone).map((value) => withLabel(shape, key, value));
  const values = offered.filter((value) => !standsAlone(value));
  if (values.length === 0) return shapes;
  const requirements = [...shape.open!.requirements, { key, operator: 'In' as const, values }];
  return [...shapes, { ...shape, open: { ...shape.open!, requirements } }];
}

/** The kubelet sets a label's deprecated twin too. */
export function withLabel(shape: Host, key: string, value: string): Host {
  const labels = new Map(shape.labels);
  for (const twin of twinKeys(key, shape.open)) labels.set(twin, value);
  return { ...shape, labels };
}
