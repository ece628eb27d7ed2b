import * as fs from 'node:fs';
import { Size } from 'cdk8s';
import { load } from 'js-yaml';
import { publicPools, rebuilt } from './public-pools';
import { Ec2NodeClass } from '../../../src';
import { acceptedOutputs, poolFor, problems, render } from '../../provisioners/support/pools';
import { AKS_ID, TARGETS } from '../../provisioners/support/targets';
import { manifestOf, newApp } from '../../support/app';
import { outsideFile } from '../../support/tools';
import { ControlPlane } from '../support/control-plane';
import { until } from '../support/wait';

let plane: ControlPlane;
beforeAll(async () => {
  plane = await ControlPlane.start({ scheduler: false, controllers: false });
});
afterAll(() => plane?.stop());

const CRDS = '/apis/apiextensions.k8s.io/v1/customresourcedefinitions';
const installed = new Map();

/**
 * Karpenter's three files define one CRD, so each goes in under a group of its own. Its rules do
 * not depend on the group.
 */
async function install(file) {
  const crd: any = load(fs.readFileSync(outsideFile('schemas', `${file}.crd.yaml`), 'utf8'));
  const group =
    crd.spec.group === 'karpenter.sh' ? `${file.replace(/\W/g, '-')}.example.com` : crd.spec.group;
  const { plural, kind } = crd.spec.names;
  // The vendors' conversion webhooks do not run here.
  await plane.api.request('POST', CRDS, {
    ...crd,
    metadata: { name: `${plural}.${group}` },
    spec: { ...crd.spec, group, conversion: undefined },
  });
  await until(file, async () =>
    (await plane.api.request('GET', `${CRDS}/${plural}.${group}`)).status.conditions?.some(
      ({ type, status }) => type === 'Established' && status === 'True',
    ),
  );
  return {
    kind,
    plural,
    group,
    vendorGroup: crd.spec.group,
    namespaced: crd.spec.scope === 'Namespaced',
  };
}

/** The server's reason for refusing an object under strict validation, or undefined. */
async function refusal(files, object) {
  for (const file of files.filter((name) => !installed.has(name))) {
    installed.set(file, await install(file));
  }
  const { plural, group, vendorGroup, namespaced } = files
    .map((file) => installed.get(file))
    .find(({ kind }) => kind === object.kind);
  const apiVersion = object.apiVersion.replace(`${vendorGroup}/`, `${group}/`);
  const url = `/apis/${apiVersion}${namespaced ? '/namespaces/default' : ''}/${plural}?dryRun=All&fieldValidation=Strict`;
  return plane.api.request('POST', url, { ...object, apiVersion }).then(
    () => undefined,
    (error) => {
      if (![400, 422].includes(error.status)) throw error;
      return error.message;
    },
  );
}

describe.each([
  ['karpenter', ['karpenter-aws.nodepools'], 11, {}],
  ['karpenter', ['karpenter-aws-1.7.nodepools'], 11, {}],
  // AWS publishes no CRD for Auto Mode.
  ['eksAutoMode', ['karpenter-aws.nodepools'], 10, {}],
  ['aksKarpenter', ['karpenter-azure.nodepools'], 11, {}],
  ['configConnector', ['config-connector.containernodepools'], 11, { projectId: 'shop' }],
  ['azureServiceOperator', ['aso.managedclustersagentpools'], 9, { clusterId: AKS_ID }],
  [
    'clusterApi',
    ['cluster-api.kubeadmconfigtemplates', 'cluster-api.machinedeployments'],
    11,
    { machineTemplateName: 'shared' },
  ],
])('%s against %j', (target, files, pools, options) => {
  test('every pool passes strict validation', async () => {
    const outputs = acceptedOutputs(target);
    expect(outputs).toHaveLength(pools);
    const open = render(
      target,
      { instanceTypes: [], ...(files[0].startsWith('karpenter') && { gpus: 2, gpuType: 't4' }) },
      options,
    );
    for (const object of [...outputs, open].flatMap((output) => output.objects)) {
      expect([object.metadata.name, await refusal(files, object)]).toEqual([
        object.metadata.name,
        undefined,
      ]);
    }
  });

  test('a disk size and a pod limit pass strict validation', async () => {
    for (const object of render(target, { diskSizeGiB: 200, maxPods: 64 }).objects) {
      expect(await refusal(files, object)).toBeUndefined();
    }
  });

  test('a pool that is wound down passes strict validation', async () => {
    for (const object of render(target, { minNodes: undefined, maxNodes: 0 }).objects) {
      expect(await refusal(files, object)).toBeUndefined();
    }
  });

  test('a field that the vendor does not know is refused', async () => {
    for (const object of render(target).objects) {
      expect(await refusal(files, { ...object, spec: { ...object.spec, taintz: [] } })).toMatch(
        /unknown field "spec.taintz"/,
      );
    }
  });

  test('an object stays out of the namespace exactly when its CRD says so', async () => {
    const { objects, clusterScopedKinds = [] } = render(target);
    await refusal(files, objects[0]);
    expect(
      files
        .map((file) => installed.get(file))
        .filter(({ namespaced }) => !namespaced)
        .map(({ kind }) => kind),
    ).toEqual(clusterScopedKinds);
  });
});

test.each(publicPools())('the pool of %s, rebuilt from props, is accepted', async (file, pool) => {
  const crd = file.startsWith('azure') ? 'karpenter-azure.nodepools' : 'karpenter-aws.nodepools';
  expect(await refusal([crd], rebuilt(pool))).toBeUndefined();
});

test.each([
  { amiAlias: 'al2023@latest', role: 'nodes' },
  { amiAlias: 'bottlerocket@v1.39.0', role: 'nodes', diskSize: Size.tebibytes(1), maxPods: 58 },
  {
    amiAlias: 'windows2022@latest',
    instanceProfile: 'nodes',
    diskSize: Size.gibibytes(80),
    subnetIds: ['subnet-0a'],
    securityGroupIds: ['sg-0a'],
    tags: { team: 'ml' },
  },
])('an Ec2NodeClass for $amiAlias is accepted', async (props) => {
  const { chart, cluster } = newApp();
  const object = manifestOf(new Ec2NodeClass(chart, 'default', { cluster, ...props }));
  expect(await refusal(['karpenter-aws.ec2nodeclasses'], object)).toBeUndefined();
});

test.each([
  [
    'configConnector',
    'config-connector.containernodepools',
    { minNodes: 3 },
    { autoscaling: false },
  ],
  [
    'azureServiceOperator',
    'aso.managedclustersagentpools',
    { labels: { 'kubernetes.azure.com/mode': 'system' }, taints: [] },
    {},
  ],
])("%s's fixed or system pool is accepted", async (target, file, fields, options) => {
  expect(await refusal([file], render(target, fields, options).objects[0])).toBeUndefined();
});

const LABEL_KEYS = [
  'kubernetes.azure.com/mode',
  'kubernetes.azure.com/ebpf-dataplane',
  'karpenter.azure.com/sku-family',
  'team',
  'example.com/team',
  'accelerator',
  'agentpool',
  'storageprofile',
  'storagetier',
  'kubernetes.io/hostname',
  'kubernetes.io/role',
  'topology.kubernetes.io/region',
  'notkarpenter.sh/a',
  'karpenter.sh/nodepool',
  'karpenter.sh.example.com/a',
  'node.cluster.x-k8s.io/a',
  ...[
    'kubernetes.io',
    'k8s.io',
    'karpenter.sh',
    'karpenter.k8s.aws',
    'karpenter.azure.com',
    'kubernetes.azure.com',
    'node.kubernetes.io',
    'node-role.kubernetes.io',
    'node-restriction.kubernetes.io',
    'kubelet.kubernetes.io',
    'kops.k8s.io',
  ].flatMap((domain) => [`${domain}/a`, `sub.${domain}/a`, domain]),
];

test.each([
  ['karpenter', 'karpenter-aws-1.7.nodepools', false],
  ['karpenter', 'karpenter-aws.nodepools', true],
  ['aksKarpenter', 'karpenter-azure.nodepools', true],
])('%s refuses the labels that %s refuses', async (target, file, allowKubernetesLabels) => {
  const theirs = [];
  for (const key of LABEL_KEYS) {
    const [object] = TARGETS[target]
      .make()
      .render(poolFor(target, { labels: { [key]: 'x' } })).objects;
    if (await refusal([file], object)) theirs.push(key);
  }
  expect(theirs.length).toBeGreaterThan(5);
  expect(
    LABEL_KEYS.filter(
      (key) => problems(target, { labels: { [key]: 'x' } }, { allowKubernetesLabels }).length > 0,
    ),
  ).toEqual(theirs);
});
