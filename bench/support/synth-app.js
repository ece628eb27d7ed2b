// node synth-app.js FOLDER DEPLOYMENTS alike|unlike MODE
//
// The mode `plain` declares no Cluster, `checked` adds it and its pools, and `placed` uses place() too.
// `tight` has pools with few nodes to spare. `machines` has one Karpenter pool, which allows every
// AWS type, and `limited` gives that a CPU limit.
// All these write the same workloads. `mistaken` is `checked` with one toleration left out.
const { App, Chart, Size } = require('cdk8s');
const kplus = require('cdk8s-plus-28');
const {
  Architecture,
  Cluster,
  DedicatedNodePool,
  NodePool,
  Provisioner,
  Requirement,
} = require('../../lib');

const POOLS = 20;
const [folder, deployments, sizes, mode] = process.argv.slice(2);
const app = new App({ outdir: `${folder}/${mode}` });
const chart = new Chart(app, 'chart');

function declarePools() {
  const cluster = new Cluster(app, 'prod', { poolsOutdir: `${folder}/${mode}-pools` });
  if (mode === 'machines' || mode === 'limited') return [declareEveryMachine(cluster)];
  const maxNodes = mode === 'tight' ? 6 : 500;
  const props = { cluster, allocatable: { cpu: 16, memory: Size.gibibytes(64) }, maxNodes };
  return Array.from({ length: POOLS }, (_, i) => new DedicatedNodePool(app, `pool-${i}`, props));
}

function declareEveryMachine(cluster) {
  const names = Array.from({ length: POOLS }, (_, i) => `pool-${i}`);
  return new NodePool(new Chart(app, 'pools'), 'any', {
    cluster,
    provisioner: Provisioner.karpenter(),
    architectures: [Architecture.AMD64, Architecture.ARM64],
    requirements: [Requirement.in('dedicated', names)],
    limits: mode === 'limited' ? { cpu: 2000 } : undefined,
  });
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
