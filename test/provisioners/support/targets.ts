import { load } from 'js-yaml';
import { KubeadmApiVersion, Provisioner } from '../../../src/provisioners';

export const AKS_ID =
  '/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/rg' +
  '/providers/Microsoft.ContainerService/managedClusters/prod';
export const ROLE = 'arn:aws:iam::111122223333:role/node';

/** Each cloud's words for the same machines. */
const aws = {
  small: 'm6i.large',
  gpu: 'g5.12xlarge',
  arm: 'm7g.large',
  zones: ['eu-west-1a', 'eu-west-1b'],
};
const google = {
  small: 'e2-standard-4',
  gpu: 'g2-standard-48',
  gpuType: 'nvidia-l4',
  arm: 't2a-standard-4',
  zones: ['europe-west4-a', 'europe-west4-b'],
};
const azure = {
  small: 'Standard_D4s_v5',
  gpu: 'Standard_NC64as_T4_v3',
  arm: 'Standard_D4ps_v5',
  zones: ['westeurope-1', 'westeurope-2'],
};
const alibaba = {
  small: 'ecs.g7.xlarge',
  gpu: 'ecs.gn7i-c32g1.32xlarge',
  arm: 'ecs.g8y.xlarge',
  zones: ['cn-hangzhou-h', 'cn-hangzhou-i'],
};
const ownMachines = { ...aws, zones: ['rack-1'] };

const subnets = { subnetIdsByZone: { 'eu-west-1a': 'subnet-0a', 'eu-west-1b': 'subnet-0b' } };
const vswitches = { vswitchIdsByZone: { 'cn-hangzhou-h': 'vsw-h', 'cn-hangzhou-i': 'vsw-i' } };

function fromWords(text = '') {
  const words = text.split(',').filter(Boolean);
  return Object.fromEntries(words.map((word) => word.split('=')));
}
const fromPairs = (pairs = []) => Object.fromEntries(pairs.map(({ key, value }) => [key, value]));
const object = (output) => output.objects[0];
const file = (output): any => load(Object.values<string>(output.files)[0]);
const resource = (output): any => Object.values(Object.values(file(output).resource)[0])[0];

/**
 * How each family of formats must spell `dedicated=gpu:NoSchedule`, `batch:PreferNoSchedule` and
 * `example.com/drain=on:NoExecute`.
 */
const SPELLINGS = {
  kubernetes: [
    { key: 'dedicated', value: 'gpu', effect: 'NoSchedule' },
    { key: 'batch', effect: 'PreferNoSchedule' },
    { key: 'example.com/drain', value: 'on', effect: 'NoExecute' },
  ],
  eks: [
    { key: 'dedicated', value: 'gpu', effect: 'NO_SCHEDULE' },
    { key: 'batch', effect: 'PREFER_NO_SCHEDULE' },
    { key: 'example.com/drain', value: 'on', effect: 'NO_EXECUTE' },
  ],
  cloudFormation: [
    { Key: 'dedicated', Value: 'gpu', Effect: 'NO_SCHEDULE' },
    { Key: 'batch', Effect: 'PREFER_NO_SCHEDULE' },
    { Key: 'example.com/drain', Value: 'on', Effect: 'NO_EXECUTE' },
  ],
  gke: [
    { key: 'dedicated', value: 'gpu', effect: 'NO_SCHEDULE' },
    { key: 'batch', value: '', effect: 'PREFER_NO_SCHEDULE' },
    { key: 'example.com/drain', value: 'on', effect: 'NO_EXECUTE' },
  ],
  words: ['dedicated=gpu:NoSchedule', 'batch:PreferNoSchedule', 'example.com/drain=on:NoExecute'],
};

function karpenter(factory, machines) {
  return {
    make: (options = {}) => Provisioner[factory](options),
    machines,
    spelling: SPELLINGS.kubernetes,
    config: object,
    taints: (config) => config.spec.template.spec.taints,
    labels: (config) => config.spec.template.metadata.labels,
  };
}

function kubeadm(apiVersion, labelsFlag) {
  return {
    make: (options = {}) => Provisioner.kubeadm({ apiVersion, ...options }),
    machines: ownMachines,
    spelling: SPELLINGS.kubernetes,
    config: file,
    taints: (config) => config.nodeRegistration.taints,
    labels: (config) => fromWords(labelsFlag(config.nodeRegistration.kubeletExtraArgs)),
  };
}

const registration = (config) =>
  config.kubeadmConfigTemplate.spec.template.spec.joinConfiguration.nodeRegistration;

/**
 * Every provisioner, and how to read its output: `config` finds what overrides merge into, and
 * `taints` and `labels` look in that.
 */
export const TARGETS: Record<string, any> = {
  karpenter: karpenter('karpenter', aws),
  eksAutoMode: karpenter('eksAutoMode', aws),
  aksKarpenter: karpenter('aksKarpenter', azure),
  eksctl: {
    make: (options = {}) => Provisioner.eksctl({ region: 'eu-west-1', ...options }),
    machines: aws,
    spelling: SPELLINGS.kubernetes,
    config: (output) => file(output).managedNodeGroups[0],
    taints: (config) => config.taints,
    labels: (config) => config.labels,
  },
  cloudFormation: {
    make: (options = {}) =>
      Provisioner.cloudFormation({ nodeRoleArn: ROLE, ...subnets, ...options }),
    machines: aws,
    spelling: SPELLINGS.cloudFormation,
    config: (output) => file(output).Resources.Nodegroup.Properties,
    taints: (config) => config.Taints,
    labels: (config) => config.Labels,
  },
  terraformEks: {
    make: (options = {}) => Provisioner.terraformEks({ nodeRoleArn: ROLE, ...subnets, ...options }),
    machines: aws,
    spelling: SPELLINGS.eks,
    config: resource,
    taints: (config) => config.taint,
    labels: (config) => config.labels,
  },
  configConnector: {
    make: (options = {}) => Provisioner.configConnector({ location: 'europe-west4', ...options }),
    machines: google,
    spelling: SPELLINGS.gke,
    config: object,
    taints: (config) => config.spec.nodeConfig.taint,
    labels: (config) => config.spec.nodeConfig.labels,
  },
  terraformGke: {
    make: (options = {}) => Provisioner.terraformGke({ location: 'europe-west4', ...options }),
    machines: google,
    spelling: SPELLINGS.gke,
    config: resource,
    taints: (config) => config.node_config.taint,
    labels: (config) => config.node_config.labels,
  },
  azureServiceOperator: {
    make: (options = {}) => Provisioner.azureServiceOperator(options),
    machines: azure,
    spelling: SPELLINGS.words,
    needsTaintValue: true,
    config: object,
    taints: (config) => config.spec.nodeTaints,
    labels: (config) => config.spec.nodeLabels,
  },
  terraformAks: {
    make: (options = {}) => Provisioner.terraformAks({ clusterId: AKS_ID, ...options }),
    machines: azure,
    spelling: SPELLINGS.words,
    needsTaintValue: true,
    config: resource,
    taints: (config) => config.node_taints,
    labels: (config) => config.node_labels,
  },
  alibabaAck: {
    make: (options = {}) => Provisioner.alibabaAck({ ...vswitches, ...options }),
    machines: alibaba,
    spelling: SPELLINGS.kubernetes,
    config: file,
    taints: (config) => config.kubernetes_config.taints,
    labels: (config) => fromPairs(config.kubernetes_config.labels),
  },
  terraformAck: {
    make: (options = {}) =>
      Provisioner.terraformAck({ clusterId: 'c0123456789', ...vswitches, ...options }),
    machines: alibaba,
    spelling: SPELLINGS.kubernetes,
    config: resource,
    taints: (config) => config.taints,
    labels: (config) => fromPairs(config.labels),
  },
  clusterApi: {
    make: (options = {}) =>
      Provisioner.clusterApi({
        kubernetesVersion: 'v1.34.0',
        machineTemplateKind: 'AWSMachineTemplate',
        ...options,
      }),
    machines: ownMachines,
    spelling: SPELLINGS.kubernetes,
    config: ({ objects }) => ({ kubeadmConfigTemplate: objects[0], machineDeployment: objects[1] }),
    taints: (config) => registration(config).taints,
    labels: (config) =>
      fromWords(
        registration(config).kubeletExtraArgs?.find(({ name }) => name === 'node-labels').value,
      ),
  },
  kubeadm: kubeadm(
    KubeadmApiVersion.V1BETA4,
    (args) => args.find(({ name }) => name === 'node-labels').value,
  ),
  kubeadmV1beta3: kubeadm(KubeadmApiVersion.V1BETA3, (args) => args['node-labels']),
  kubectl: {
    make: (options = {}) => Provisioner.kubectl({ nodes: ['node-1', 'node-2'], ...options }),
    machines: ownMachines,
    spelling: SPELLINGS.words,
    config: (output) =>
      /^marks='?([^'\n]*)/m.exec(Object.values<string>(output.files)[0])[1].split(' '),
    taints: (marks) => marks.filter((mark) => mark.includes(':')),
    labels: (marks) => fromWords(marks.filter((mark) => !mark.includes(':')).join(',')),
  },
};
