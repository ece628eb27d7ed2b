import fc from 'fast-check';
import { Placement } from '../../../src';
import { Inventory } from '../../../src/model/inventory';
import { children } from '../../../src/model/read/path-pattern';
import {
  edited,
  errorsOf,
  example,
  EXAMPLE_NAMES,
  HUNDRED_PODS,
  operatorApp,
  placedExample,
  refusalOf,
  withWrongTolerations,
} from '../../support/operators';

describe.each(EXAMPLE_NAMES)('%s', (name) => {
  test('is placed, so that every pod of it has a pool', () => {
    const { cluster, resource } = placedExample(name, example(name));
    expect(errorsOf(cluster)).toEqual([]);
    expect(cluster.check().workloadCount).toBeGreaterThan(0);
    expect(JSON.stringify(resource.toJson())).toContain('"values":["data"]');
  });

  test('fails the check with a toleration for another pool', () => {
    const placed = placedExample(name, example(name)).resource.toJson();
    const { cluster, add } = operatorApp();
    add(withWrongTolerations(placed));
    expect(cluster.check().findings).toContainEqual(expect.objectContaining(refusalOf(name)));
  });

  test('does not change when it is placed again', () => {
    const placed = placedExample(name, example(name)).resource.toJson();
    const { data, add } = operatorApp();
    const again = add(placed);
    data.place(again);
    expect(again.toJson()).toEqual(placed);
  });
});

test.each(Object.keys(HUNDRED_PODS))('100 pods of a %s do not fit a small pool', (name) => {
  const { cluster } = placedExample(name, example(name, HUNDRED_PODS[name]));
  const messages = errorsOf(cluster).map(({ message }) => message);
  expect(messages).toContainEqual(expect.stringContaining('wants 100 replicas'));
});

test.each(['Prometheus', 'CnpgCluster', 'SparkApplication', 'Workflow', 'PipelineRun'])(
  'anyOf lets a %s onto both pools, and allow adds no affinity',
  (name) => {
    const { cluster, data, pool, add } = operatorApp();
    const either = add(example(name));
    const allowed = add(example(name, { 'metadata.name': 'y' }), 'y');
    Placement.of(either).anyOf(data, pool('spare'));
    data.allow(allowed);
    expect(JSON.stringify(either.toJson())).toContain('"values":["data","spare"]');
    expect(JSON.stringify(allowed.toJson())).not.toContain('nodeAffinity');
    expect(cluster.check().findings).toEqual([]);
  },
);

test('no value anywhere in an object makes its reader throw', () => {
  const pathsIn = (value, path) => [
    path,
    ...children(value).flatMap(([step, child]) => pathsIn(child, `${path}.${step}`)),
  ];
  const spots = EXAMPLE_NAMES.flatMap((name) => {
    const placed = placedExample(name, example(name)).resource.toJson();
    return pathsIn(placed.spec, 'spec').map((path) => ({ placed, path }));
  });
  const odd = fc.constantFrom<any>(null, 'text', -1, true, [], [null], [[]], {}, { a: null });
  fc.assert(
    fc.property(fc.constantFrom(...spots), odd, ({ placed, path }, value) => {
      const inventory = new Inventory();
      inventory.add(edited(placed, { [path]: value }));
      return inventory.workloads.every(({ replicas }) => Number.isInteger(replicas));
    }),
    { seed: 1, numRuns: 3000 },
  );
});
