import * as fc from 'fast-check';
import { Inventory } from '../../src/model/inventory';

const pod = (name, spec, labels) => ({
  apiVersion: 'v1',
  kind: 'Pod',
  metadata: { name, namespace: 'shop', labels },
  spec: { containers: [{ name: 'main', image: 'app' }], ...spec },
  status: { phase: 'Running' },
});
const main = (fields) => ({ containers: [{ name: 'main', image: 'app', ...fields }] });

function read(objects) {
  const inventory = new Inventory();
  const problems = objects.map((object) => inventory.add(structuredClone(object)));
  return [...inventory.pods.values()].map((each, i) => ({ ...each, problems: problems[i] }));
}

test('pods that differ only in their node and token share their containers and labels', () => {
  const podOn = (node) => {
    const spec = { nodeName: node, ...main({ volumeMounts: [{ name: `token-${node}` }] }) };
    return pod(`web-${node}`, spec, { app: 'web' });
  };
  const [a, b] = read([podOn('a'), podOn('b')]);
  expect(b.pod.containers).toBe(a.pod.containers);
  expect(b.pod.labels).toBe(a.pod.labels);
  expect([a.node, b.node]).toEqual(['a', 'b']);
});

test('a pod reads the same after any other as it does alone', () => {
  const port = { ports: [{ containerPort: 80 }] };
  const specs = fc.constantFrom<object>(
    {},
    main({ image: 'other' }),
    main({ volumeMounts: [] }),
    main(port),
    { ...main(port), hostNetwork: true },
    main({ resources: { requests: { cpu: 1 } } }),
    main({ resources: { requests: { cpu: 2 } } }),
    main({ resources: { limits: { cpu: 1 } } }),
    { initContainers: main({}).containers },
    { initContainers: main({ restartPolicy: 'Always' }).containers },
    { tolerations: [{ operator: 'Exists' }] },
    { tolerations: [{ operator: 'Maybe' }] },
    { tolerations: [] },
    { tolerations: {} },
    { tolerations: null },
    { nodeSelector: { volumeMounts: 'a' } },
    { nodeSelector: { volumeMounts: 'b' } },
    { nodeSelector: { volumeMounts: true } },
    { volumes: [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }] },
    { nodeName: 'a' },
    { priority: 5 },
  );
  const labels = fc.constantFrom<unknown>(
    undefined,
    { app: 'a' },
    { app: 'b' },
    { app: 1 },
    { app: 'a', tier: 'web' },
  );

  fc.assert(
    fc.property(fc.array(fc.tuple(specs, labels), { minLength: 40, maxLength: 60 }), (parts) => {
      const objects = parts.map(([spec, own], i) => pod(`pod-${i}`, spec, own));
      expect(read(objects)).toEqual(objects.flatMap((object) => read([object])));
    }),
    { seed: 5, numRuns: 80 },
  );
});
