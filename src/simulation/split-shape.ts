import { Distinctions } from './distinctions';
import { Host } from '../model/host';
import { LABEL_ALIASES } from '../model/well-known';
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
  const offered = isUndecided(key, shape) ? offeredValues(key, shape.open!) : undefined;
  if (!offered?.length) return [shape];
  const standsAlone = (value: string): boolean => exactKeys.has(key) || labels.get(key)!.has(value);
  const shapes = offered.filter(standsAlone).map((value) => withLabel(shape, key, value));
  const values = offered.filter((value) => !standsAlone(value));
  if (values.length === 0) return shapes;
  const requirements = [...shape.open!.requirements, { key, operator: 'In' as const, values }];
  return [...shapes, { ...shape, open: { ...shape.open!, requirements } }];
}

// The kubelet sets a label's deprecated twin too.
function withLabel(shape: Host, key: string, value: string): Host {
  const labels = new Map(shape.labels).set(key, value);
  for (const twins of LABEL_ALIASES) {
    if (twins.includes(key)) twins.forEach((twin) => labels.set(twin, value));
  }
  return { ...shape, labels };
}
