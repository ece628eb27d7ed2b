import * as fs from 'node:fs';
import {
  MachineCatalog,
  machineLabels,
  nodeSize,
  typeLabelKeys,
  wellKnownKeys,
} from '../../../src/machines';
import { parseQuantity } from '../../../src/model/quantity';
import { outsideFile } from '../../support/tools';

const catalog = MachineCatalog.BUILT_IN;

function readTable(name) {
  const text = fs.readFileSync(outsideFile('data/machines', name), 'utf8');
  const [header, ...rows] = text
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split(','));
  return rows.map((cells) => Object.fromEntries(header.map((key, i) => [key, cells[i]])));
}

/** The resources whose amounts lie outside a size's range. */
function outside(size, amounts) {
  return Object.entries(amounts)
    .filter(([resource, text]) => {
      const amount = parseQuantity(text);
      return amount < size.lower.get(resource) || amount > (size.upper.get(resource) ?? amount);
    })
    .map(([resource]) => resource);
}

describe('real nodes', () => {
  const nodes = readTable('real-nodes.csv');

  test('are all there', () => expect(nodes.length).toBeGreaterThanOrEqual(60));

  test.each(nodes)('a $type on $cloud lies inside our range', (node) => {
    const type = catalog.find(node.type);
    // These are settings of a node's pool, which no machine type tells.
    const cpu = Number(node.capacity_cpu) || Math.ceil(Number(node.allocatable_cpu_m) / 1000);
    const settings = { threadsPerCore: cpu === type.cpu / 2 ? 1 : undefined };
    const pods = Number(node.allocatable_pods) || undefined;
    const amounts = {
      cpu: `${node.allocatable_cpu_m}m`,
      memory: `${node.allocatable_memory_ki}Ki`,
      ...(pods && { pods }),
      ...(node.gpus && { 'nvidia.com/gpu': node.gpus }),
    };
    const platform = node.cloud.toLowerCase() as any;

    expect(outside(nodeSize(type, platform, settings), amounts)).toEqual([]);
    expect(outside(nodeSize(type, platform, { ...settings, maxPods: pods }), amounts)).toEqual([]);
    expect(outside(nodeSize(type, 'self-managed', settings), amounts)).toEqual([]);
  });
});

describe("Karpenter's table of AWS's types", () => {
  const rows = readTable('aws-karpenter.csv');
  const nameOf = (row) => row['node.kubernetes.io/instance-type'];

  test('has no type that we lack', () => {
    expect(rows.length).toBeGreaterThan(1300);
    expect(rows.map(nameOf).filter((name) => !catalog.find(name))).toEqual([]);
  });

  test('has every label that we claim to know, and lacks those that we say are absent', () => {
    const keys = typeLabelKeys('eks-karpenter').filter((key) => key in rows[0]);
    const differences = rows.flatMap((row) => {
      const { labels, unknownKeys } = machineLabels(catalog.find(nameOf(row)), 'eks-karpenter');
      return keys
        .filter((key) => !unknownKeys.has(key) && (labels.get(key) ?? '') !== row[key])
        .map((key) => `${nameOf(row)} ${key}`);
    });
    expect(keys).toHaveLength(23);
    expect(differences).toEqual([]);
  });

  test('estimates sizes that lie inside our range', () => {
    const resources = Object.keys(rows[0]).filter((key) => !/kubernetes\.io|karpenter/.test(key));
    const differences = rows.flatMap((row) => {
      const settings = { maxPods: 'default', diskGiB: 20 } as const;
      const size = nodeSize(catalog.find(nameOf(row)), 'eks-karpenter', settings);
      const amounts = Object.fromEntries(resources.map((name) => [name, row[name] || '0']));
      return outside(size, amounts).map((resource) => `${nameOf(row)} ${resource}`);
    });
    expect(resources).toEqual(expect.arrayContaining(['cpu', 'memory', 'pods', 'nvidia.com/gpu']));
    expect(differences).toEqual([]);
  });
});

test("we know 90% of Google's types, and agree on their sizes", () => {
  const rows = readTable('google.csv');
  const known = rows.filter(({ name }) => catalog.find(name));
  const differing = known.filter(({ name, vcpus, memoryGiB }) => {
    const { cpu, memoryMiB } = catalog.find(name);
    // The table has two decimals.
    return cpu !== Number(vcpus) || Math.abs(memoryMiB / 1024 - Number(memoryGiB)) > 0.011;
  });
  expect(known.length / rows.length).toBeGreaterThanOrEqual(0.9);
  expect(differing).toEqual([]);
});

test("we know 70% of Azure's sizes, and agree on them", () => {
  const rows = readTable('azure.csv');
  const known = rows.filter(({ name }) => catalog.find(name));
  const differing = known.filter((row) => {
    const { cpu, memoryMiB, architecture, gpu } = catalog.find(row.name);
    // The table rounds down to whole GiB, and misses AMD's GPUs on sizes whose names have them.
    const wholeGiB = Math.floor(memoryMiB / 1024) * 1024;
    const gpus = gpu?.manufacturer === 'amd' ? row.gpus : (gpu?.count ?? 0);
    const ours = [cpu, wholeGiB, architecture, gpus];
    return String(ours) !== String([row.vcpus, row.memoryMiB, row.architecture, row.gpus]);
  });
  expect(known.length / rows.length).toBeGreaterThanOrEqual(0.7);
  // We follow Azure's docs, which give this size 1,900 GiB. The table has 1,800.
  expect(differing.map(({ name }) => name)).toEqual(['Standard_ND96amsr_A100_v4']);
});

test.each([
  ['eks-karpenter', 'karpenter-aws', /"(karpenter\.k8s\.aws\/[\w-]+)"/g],
  ['aks-karpenter', 'karpenter-azure', /"(karpenter\.azure\.com\/[\w-]+)"/g],
] as const)(
  'every key that the CRD of %s allows in its domain is well known',
  (platform, crd, pattern) => {
    const text = fs.readFileSync(outsideFile('schemas', `${crd}.nodepools.crd.yaml`), 'utf8');
    const keys = [...text.matchAll(pattern)].map(([, key]) => key);
    expect(keys.length).toBeGreaterThan(10);
    expect(wellKnownKeys(platform)).toEqual(expect.arrayContaining(keys));
  },
);
