// node synth-app.js FOLDER DEPLOYMENTS alike|unlike plain|checked|placed|mistaken
//
// `plain` declares no Cluster, `checked` adds it and its pools, and `placed` uses place() too.
// These three write the same manifests. `mistaken` is `checked` with one toleration left out.
const { App, Chart, Size } = require('cdk8s');
const kplus = require('cdk8s-plus-28');
const { Cluster, DedicatedNodePool } = require('../../lib');

const POOLS = 20;
const [folder, deployments, sizes, mode] = process.argv.slice(2);
const app = new App({ outdir: `${folder}/${mode}` });
const chart = new Chart(app, 'chart');

function declarePools() {
  const cluster = new Cluster(app, 'prod', { poolsOutdir: `${folder}/${mode}-pools` });
  const props = { cluster, allocatable: { cpu: 16, memory: Size.gibibytes(64) }, maxNodes: 500 };
  return Array.from({ length: POOLS }, (_, i) => new DedicatedNodePool(app, `pool-${i}`, props));
}

function tolerate(deployment, pool) {
  const effect = kplus.TaintEffect.NO_SCHEDULE;
  const taint = kplus.NodeTaintQuery.is('dedicated', pool, { effect });
  deployment.scheduling.tolerate(kplus.Node.tainted(taint));
}

function attract(deployment, pool) {
  deployment.scheduling.attract(kplus.Node.labeled(kplus.NodeLabelQuery.is('dedicated', pool)));
}

const pools = mode === 'plain' ? [] : declarePools();
for (let i = 0; i < Number(deployments); i++) {
  const resources = sizes === 'alike' ? undefined : { cpu: { request: kplus.Cpu.millis(100 + i) } };
  const deployment = new kplus.Deployment(chart, `app-${i}`, {
    containers: [{ image: `example.com/app-${i}:1`, resources }],
  });
  if (mode === 'placed') {
    pools[i % POOLS].place(deployment);
    continue;
  }
  const isMistake = mode === 'mistaken' && i === Number(deployments) - 1;
  if (!isMistake) tolerate(deployment, `pool-${i % POOLS}`);
  attract(deployment, `pool-${i % POOLS}`);
}
app.synth();
