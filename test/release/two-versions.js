// An app made with up to three copies of the library, whose paths are its arguments. It writes what
// its own rules saw and found to seen.json.
const fs = require('node:fs');
const { App, Chart, Size, Testing } = require('cdk8s');
const kplus = require('cdk8s-plus-28');

const [first, owner, guest] = process.argv.slice(2).map((library) => require(library));
const containers = [{ image: 'example.com/app:1' }];

const app = new App();
const chart = new Chart(app, 'shop');
const api = new kplus.Deployment(chart, 'api', { containers });
const batch = new kplus.Job(chart, 'batch', { containers });
first.Placement.of(api).tolerate(guest.Toleration.exists('example.com/maintenance'));

const provisioner = guest.Provisioner.terraformEks({
  clusterName: 'prod',
  nodeRoleArn: 'arn:aws:iam::123456789012:role/nodes',
  subnetIds: ['subnet-1'],
});
const cluster = new owner.Cluster(chart, 'prod', { provisioner });
const allocatable = { cpu: 16, memory: Size.gibibytes(60) };
const props = { cluster, instanceTypes: ['m6i.4xlarge'], allocatable, maxNodes: 4 };
new owner.NodePool(chart, 'general', props);
const billing = new guest.DedicatedNodePool(chart, 'billing', {
  ...props,
  reservedFor: ['default'],
});
const gpu = new owner.DedicatedNodePool(chart, 'gpu', {
  ...props,
  instanceTypes: ['g5.12xlarge'],
  allocatable: { ...allocatable, gpus: 4 },
  reservedFor: ['default'],
});

billing.place(api);
guest.Placement.of(batch).anyOf(billing);
new owner.GpuWorkload(chart, 'ranker', { pool: gpu, containers });
new guest.GpuWorkload(chart, 'embedder', { pool: gpu, gpus: 2, containers });
new guest.ClusterWideDaemonSet(chart, 'logs', { cluster, containers });
owner.Placement.of(batch).acknowledge({ rule: 'acme-first', pool: billing, reason: 'audited' });

const subjects = {};
function rule(id, paths) {
  return {
    id,
    severity: 'warning',
    check(subject) {
      const pools = subject.pools.map(({ reasons, ...row }) => ({
        ...row,
        hasReasons: reasons.length > 0,
      }));
      subjects[`${id} ${subject.path}`] = { ...subject, pools };
      if (!paths.includes(subject.path)) return [];
      return [{ message: 'is near card data', fix: 'ask the auditors', pool: 'billing' }];
    },
  };
}
cluster.addRule(rule('acme-first', ['shop/api', 'shop/batch']));
guest.Cluster.prototype.addRule.call(cluster, rule('acme-second', ['shop/api']));

// Each copy runs the check in turn: `first` for Testing.synth, and the other two by name.
Testing.synth(chart);
const summary = (findings) =>
  findings
    .filter((finding) => /^(acme|unused)-/.test(finding.rule))
    .map((finding) => `${finding.rule} ${finding.path} ${finding.pool}`);
const [ownerSaw, guestSaw] = [owner, guest].map((library) => {
  const { findings, acknowledged } = library.Cluster.prototype.check.call(cluster);
  return {
    findings: summary(findings),
    acknowledged: summary(acknowledged),
    subjects: { ...subjects },
  };
});
fs.writeFileSync('seen.json', JSON.stringify({ ...ownerSaw, guestSaw }));
app.synth();
