import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { cdk8sSynth, filesIn } from './examples';
import { ROOT, scratch } from './scratch';

/**
 * The source of an app with the cluster `prod`, whose pools each have a Terraform file.
 * @param pools the `maxNodes` of each, by name
 */
export function appSource(pools, { app = 'new App()', cluster = {}, library = ROOT } = {}) {
  return `
    const { App, Chart, Testing } = require('cdk8s');
    const { Cluster, NodePool, Provisioner } = require(${JSON.stringify(`${library}/lib`)});
    const app = ${app};
    const chart = new Chart(app, 'shop');
    const provisioner = Provisioner.terraformEks({
      clusterName: 'prod',
      nodeRoleArn: 'arn:aws:iam::123456789012:role/nodes',
      subnetIds: ['subnet-1'],
    });
    const cluster = new Cluster(chart, 'prod', { provisioner, ...${JSON.stringify(cluster)} });
    for (const [name, maxNodes] of Object.entries(${JSON.stringify(pools)})) {
      new NodePool(chart, name, { cluster, maxNodes, instanceTypes: ['m6i.large'] });
    }
    app.synth();
  `;
}

/** A user's working directory. It is inside the repository, where `cdk8s` resolves. */
export function newProject() {
  const folder = scratch(path.join(ROOT, '.scratch'));
  const at = (name) => path.join(folder, name);
  const poolFile = (name) => at(path.join('dist-pools', 'prod', name));
  const write = (name, text) => {
    fs.mkdirSync(path.dirname(at(name)), { recursive: true });
    fs.writeFileSync(at(name), text);
  };
  const node = (...args) => spawnSync(process.execPath, args, { cwd: folder, encoding: 'utf8' });
  write('package.json', '{}');

  return {
    folder,
    at,
    poolFile,
    write,
    node,
    cdk8s: (command, ...args) => cdk8sSynth(folder, '--app', command, ...args),
    /** Writes an app to a script, and runs it with Node. */
    synth(script, pools, options = {}) {
      write(script, appSource(pools, options));
      return node(script);
    },
    files: () => filesIn(poolFile('.')),
    names: () => Object.keys(filesIn(poolFile('.'))),
    ledger: () => fs.readFileSync(poolFile('.cdk8s-placement'), 'utf8'),
  };
}
