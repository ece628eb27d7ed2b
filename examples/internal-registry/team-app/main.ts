import { AcmeCluster, ModelServer } from '@acme/platform';
import { App, Chart } from 'cdk8s';
import { ClusterWideDaemonSet, Placement } from 'cdk8s-placement';
import * as kplus from 'cdk8s-plus-34';

const app = new App();
const chart = new Chart(app, 'search', { namespace: 'search' });
const cluster = new AcmeCluster(chart, 'acme');

new ModelServer(chart, 'ranker', { cluster, image: 'search/ranker:2.0', gpus: 2 });
Placement.of(
  new kplus.Deployment(chart, 'api', { containers: [{ image: 'search/api:1.4' }] }),
).anyOf(cluster.general);
new ClusterWideDaemonSet(chart, 'cache', {
  cluster,
  excludePools: [cluster.payments],
  containers: [{ image: 'search/cache:3.1' }],
});

app.synth();
