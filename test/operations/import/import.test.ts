import * as fs from 'node:fs';
import * as path from 'node:path';
import * as cdk8s from 'cdk8s';
import * as ts from 'typescript';
import { CLUSTERS, randomCluster } from './clusters';
import * as library from '../../../src';
import { audit } from '../../../src/operations/audit/audit';
import { importCluster } from '../../../src/operations/import/import';
import { importProgram } from '../../../src/report/import-program';
import { times } from '../../support/dice';
import { nodeObject } from '../../support/objects';
import { ROOT, scratch } from '../../support/scratch';
import { NOW, viewOf } from '../support';

const programOf = (objects) => importProgram(importCluster(viewOf(objects)), []).join('\n');

/** Runs the program, synth included, and returns the pools.json that it wrote. */
function synthesize(program) {
  const folder = scratch();
  const modules = {
    cdk8s: {
      ...cdk8s,
      App: class extends cdk8s.App {
        constructor() {
          super({ outdir: path.join(folder, 'dist') });
        }
      },
    },
    'cdk8s-placement': {
      ...library,
      Cluster: class extends library.Cluster {
        constructor(scope, id, props) {
          super(scope, id, { ...props, poolsOutdir: path.join(folder, 'pools') });
        }
      },
    },
  };
  const quiet = jest.spyOn(process.stderr, 'write').mockReturnValue(true);
  try {
    new Function(
      'require',
      'exports',
      ts.transpile(program, { module: ts.ModuleKind.CommonJS, target: ts.ScriptTarget.ES2022 }),
    )((name) => modules[name], {});
  } finally {
    quiet.mockRestore();
  }
  return JSON.parse(fs.readFileSync(path.join(folder, 'pools/pools.json'), 'utf8'));
}

function driftOf(objects) {
  const { findings, pools } = audit(viewOf([...objects, synthesize(programOf(objects))]), {
    taints: [],
    now: NOW,
  });
  const drift = findings.filter(
    ({ rule, path: at }) =>
      /^drift-|^nodes-without-pool$/.test(rule) ||
      (rule === 'pool-without-nodes' && at !== 'pools/idle'),
  );
  return [...drift, ...pools.filter(({ declared }) => !declared)];
}

test.each(Object.keys(CLUSTERS))('the %s cluster synthesizes, and audits with no drift', (name) => {
  expect(driftOf(CLUSTERS[name])).toEqual([]);
});

test('so do 100 random clusters', () => {
  for (let seed = 0; seed < 100; seed++) {
    expect({ seed, drift: driftOf(randomCluster(seed)) }).toEqual({ seed, drift: [] });
  }
}, 120_000);

test('the programs pass strict tsc', () => {
  // Inside the repository, where the package can import itself by name.
  const folder = scratch(path.join(ROOT, 'node_modules/.cache'));
  const files = [...Object.values(CLUSTERS), ...times(30, randomCluster)].map((objects, i) => {
    fs.writeFileSync(path.join(folder, `${i}.ts`), programOf(objects));
    return path.join(folder, `${i}.ts`);
  });
  const program = ts.createProgram(files, {
    strict: true,
    noUnusedLocals: true,
    noEmit: true,
    skipLibCheck: true,
    types: [],
    module: ts.ModuleKind.Node16,
    paths: { 'cdk8s-placement': [path.join(ROOT, 'lib/index.d.ts')] },
  });
  expect(
    ts
      .getPreEmitDiagnostics(program)
      .map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, '\n')),
  ).toEqual([]);
}, 120_000);

test('passing taints and the labels of single nodes are left out', () => {
  expect(programOf(CLUSTERS.eks)).not.toMatch(/rack|hostname|unschedulable|ToBeDeleted/);
});

test('a pool has the size of its largest node, its zones and its devices', () => {
  const pools = Object.fromEntries(
    synthesize(programOf(CLUSTERS.eks)).pools.map((pool) => [pool.name, pool]),
  );
  expect(pools.general).toMatchObject({
    external: true,
    allocatable: { cpu: '8', memory: '32Gi' },
    requirements: [
      { values: ['us-east-1a', 'us-east-1b'] },
      { values: ['m6i.large', 'm6i.xlarge'] },
    ],
  });
  expect(pools.gpu.allocatable).toMatchObject({
    'nvidia.com/gpu': '4',
    'vpc.amazonaws.com/efa': '1',
  });
});

test('a Karpenter pool is as its NodePool allows, with or without nodes', () => {
  expect(synthesize(programOf(CLUSTERS.karpenter)).pools).toMatchObject([
    {
      name: 'default',
      startupTaints: [{ key: 'warming' }],
      taints: [],
      requirements: [{ values: ['a', 'b'] }],
    },
    { name: 'default-arm64' },
    { name: 'idle', minNodes: 0, labels: { team: 'ml' }, taints: [{ key: 'nvidia.com/gpu' }] },
  ]);
});

test('a node that was tainted by hand gets a pool of its own, and a remark', () => {
  expect(importCluster(viewOf(CLUSTERS.handmade)).pools).toMatchObject([
    { name: 'general-rest', taints: [] },
    {
      name: 'general-c',
      taints: [{ key: 'hold' }],
      remarks: expect.arrayContaining([expect.stringContaining('Only its hostname')]),
    },
  ]);
});

test('what the constructs cannot take is left out, and said to be', () => {
  const bare = { ...nodeObject('bare'), metadata: { name: 'bare' } };
  const program = programOf([bare, nodeObject('n', { labels: { agentpool: 'p', mode: '0o17' } })]);
  expect(program).toMatch(/No label tells bare[^]*Left out, .*mode=0o17/);
  expect(synthesize(program).settings.hasUndeclaredNodes).toBe(true);
});
