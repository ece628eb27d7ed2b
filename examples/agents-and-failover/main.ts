import { App, Chart, Duration } from 'cdk8s';
import * as kplus from 'cdk8s-plus-28';
import {
  Cluster,
  ClusterWideDaemonSet,
  DedicatedNodePool,
  NodePool,
  Placement,
  Provisioner,
  Taint,
  Toleration,
} from 'cdk8s-placement';

const app = new App();
const chart = new Chart(app, 'site');
const cluster = new Cluster(chart, 'on-prem');

NodePool.fromAttributes(chart, 'control-plane', {
  cluster,
  selector: { 'node-role.kubernetes.io/control-plane': '' },
  taints: [Taint.CONTROL_PLANE],
});
const general = new NodePool(chart, 'general', {
  cluster,
  provisioner: Provisioner.kubectl({ nodes: ['worker-1', 'worker-2'] }),
});
const storage = new DedicatedNodePool(chart, 'storage', {
  cluster,
  provisioner: Provisioner.kubectl({ nodeSelector: { disk: 'nvme' } }),
});

// Reaches the control plane, nodes under pressure, and every pool.
new ClusterWideDaemonSet(chart, 'monitor', {
  cluster,
  containers: [{ image: 'site/monitor:2.3' }],
});

// Has five minutes to hand over once its node is tainted for maintenance. See README.md beside this
// file.
const database = new kplus.StatefulSet(chart, 'database', {
  containers: [{ image: 'site/database:16.4', portNumber: 5432 }],
});
storage.place(database);
Placement.of(database).tolerate(
  Toleration.of(Taint.noExecute('maintenance', 'true'), { evictAfter: Duration.seconds(300) }),
);

// Leaves a failed node after one minute, where Kubernetes would wait five.
const web = new kplus.Deployment(chart, 'web', { containers: [{ image: 'site/web:9.1' }] });
general.place(web);
Placement.of(web).failoverAfter(Duration.seconds(60));

app.synth();
