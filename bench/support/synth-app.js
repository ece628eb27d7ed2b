// node synth-app.js FOLDER DEPLOYMENTS CHARTS alike|unlike plain|checked|placed
// Each mode writes the same manifests. `plain` declares no Cluster, `checked` adds it and its
// pools, and `placed` uses place() too.
const { App, Chart, Size } = require('cdk8s');
const kplus = require('cdk8s-plus-28');
const { Cluster, DedicatedNodePool } = require('../../lib');

const POOLS = 20;
const [folder, deployments, chartCount, sizes, mode] = process.argv.slice(2);
const app = new App({ outdir: `${folder}/${mode}` });
const charts = Array.from({ length: Number(chartCount) }, (_, i) => new Chart(app, `chart-${i}`));

let pools;
if (mode !== 'plain') {
  const cluster = new Cluster(app, 'prod', { poolsOutdir: `${folder}/pools` });
  const allocatable = { cpu: 16, memory: Size.gibibytes(64) };
  pools = Array.from(
    { length: POOLS },
    (_, i) => new DedicatedNodePool(app, `pool-${i}`, { cluster, allocatable, maxNodes: 500 }),
  );
}

for (let i = 0; i < Number(deployments); i++) {
  const resources = sizes === 'alike' ? undefined : { cpu: { request: kplus.Cpu.millis(100 + i) } };
  const deployment = new kplus.Deployment(charts[i % charts.length], `app-${i}`, {
    containers: [{ image: `example.com/app-${i}:1`, resources }],
  });
  const name = `pool-${i % POOLS}`;
  if (mode === 'placed') {
    pools[i % POOLS].place(deployment);
  } else {
    deployment.scheduling.tolerate(
      kplus.Node.tainted(
        kplus.NodeTaintQuery.is('dedicated', name, { effect: kplus.TaintEffect.NO_SCHEDULE }),
      ),
    );
    deployment.scheduling.attract(kplus.Node.labeled(kplus.NodeLabelQuery.is('dedicated', name)));
  }
}
app.synth();
