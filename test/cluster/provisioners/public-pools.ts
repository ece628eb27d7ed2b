import * as fs from 'node:fs';
import * as path from 'node:path';
import * as cdk8s from 'cdk8s';
import { loadAll } from 'js-yaml';
import * as ts from 'typescript';
import * as library from '../../../src';
import { importCluster } from '../../../src/operations/import/import';
import { importProgram } from '../../../src/report/import-program';
import { viewOf } from '../../operations/support';
import { outsideFile } from '../../support/tools';

export const FACTORIES = {
  'karpenter.k8s.aws': 'karpenter',
  'eks.amazonaws.com': 'eksAutoMode',
  'karpenter.azure.com': 'aksKarpenter',
};

/** NodePools that other projects publish, each with its file's name. */
export function publicPools() {
  const folder = path.dirname(outsideFile('data', 'nodepools/SOURCES.md'));
  return fs
    .readdirSync(folder)
    .filter((file) => file.endsWith('.yaml'))
    .flatMap((file) =>
      (loadAll(fs.readFileSync(path.join(folder, file), 'utf8')) as any[])
        .filter((object) => object?.kind === 'NodePool')
        .map((object) => [file, object]),
    );
}

/** Imports a NodePool, takes it over as the docs say, and returns what its props alone emit. */
export function rebuilt(nodePool) {
  // Some of the names are kept for a product's own pools.
  const renamed = { ...structuredClone(nodePool), metadata: { name: 'rebuilt' } };
  const factory = FACTORIES[nodePool.spec.template.spec.nodeClassRef.group];
  const program = importProgram(importCluster(viewOf([renamed])), [])
    .join('\n')
    .replace('= NodePool.fromAttributes(', '= new NodePool(')
    .replace(/platform: .*/, `provisioner: require('cdk8s-placement').Provisioner.${factory}(),`)
    .replace('app.synth();', '');
  const exported: any = {};
  const modules = { cdk8s, 'cdk8s-placement': library };
  new Function('require', 'exports', ts.transpile(program, { module: ts.ModuleKind.CommonJS }))(
    (name) => modules[name],
    exported,
  );
  return cdk8s.ApiObject.of(exported.rebuiltPool).toJson();
}
