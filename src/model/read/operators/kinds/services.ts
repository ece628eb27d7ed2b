import { argoSurge, cloneSetSurge } from './surge';
import { isJson, Json } from '../../../json';
import { Component, Count, countOr, Kinds, mappingsIn, Row, scaled, template } from '../row';

const LIKE_A_DEPLOYMENT = template('spec.template', {
  replicas: 'spec.replicas',
  addsNoLabels: true,
});

function leaderWorkerSet(key: string, podsInGroup: (own: Json) => number): Row {
  return template(`spec.leaderWorkerTemplate.${key}`, {
    needsNoAnnotation: true,
    count: ({ spec, own }) => ({ replicas: countOr(spec.replicas, 1) * podsInGroup(own) }),
  });
}

/** The size counts the leader, which is made from the workers' template if it has none. */
function workersInGroup({ size, leaderTemplate }: Json): number {
  return Math.max(countOr(size, 1) - (leaderTemplate ? 1 : 0), 0);
}

/** Knative adds it to every pod, with this request unless its settings differ. */
const QUEUE_PROXY = { name: 'queue-proxy', resources: { requests: { cpu: '25m' } } };

function knativeCount({ spec }: Component): Count {
  const annotations = spec.template.metadata?.annotations;
  const bound = (side: string): number =>
    countOr(
      annotations?.[`autoscaling.knative.dev/${side}-scale`] ??
        annotations?.[`autoscaling.knative.dev/${side}Scale`],
      0,
    );
  return scaled(bound('min'), bound('max') || undefined);
}

const MODEL_KEYS = [
  ...['model', 'huggingface', 'lightgbm', 'onnx', 'paddle', 'pmml', 'pytorch', 'sklearn'],
  ...['tensorflow', 'triton', 'xgboost', 'art'],
];

function kserve(path: string, rest: Partial<Row> = {}): Row {
  const modeOf = ({ object }: Component): string =>
    String(object.metadata?.annotations?.['serving.kserve.io/deploymentMode']);
  return {
    path,
    component: path,
    isPodSpec: true,
    resourcesAt: ({ own }) => {
      const key = MODEL_KEYS.find((each) => isJson(own[each]));
      return key && `${path}.${key}.resources`;
    },
    labels: ({ name, own }) => ({ ...own.labels, 'serving.kserve.io/inferenceservice': name }),
    count: ({ own }) =>
      scaled(countOr(own.minReplicas, 1), countOr(own.maxReplicas, 0) || undefined),
    isKnative: (component) => ['Knative', 'Serverless'].includes(modeOf(component)),
    unknown: (component) => {
      const runtime = "KServe's runtime and settings add to the pod, and were not judged";
      const hasMode = modeOf(component) !== 'undefined';
      return hasMode ? runtime : `${runtime}; in Knative mode, Knative's feature flags must be on`;
    },
    ...rest,
  };
}

/** The least that the launcher pod asks for. */
function machineSize({ own }: Component): Json {
  const { resources, memory, cpu, devices } = own.spec?.domain ?? {};
  const { requests, limits } = resources ?? {};
  const cores = countOr(cpu?.cores, 1) * countOr(cpu?.sockets, 1) * countOr(cpu?.threads, 1);
  const amounts = {
    cpu: requests?.cpu ?? limits?.cpu ?? (cpu?.dedicatedCpuPlacement ? cores : undefined),
    memory: requests?.memory ?? memory?.guest ?? limits?.memory,
  };
  const names = mappingsIn(devices?.gpus).map(({ deviceName }) => deviceName);
  const timesNamed = (name: string): number => names.filter((other) => other === name).length;
  return {
    requests: Object.fromEntries(Object.entries(amounts).filter(([, amount]) => amount)),
    limits: Object.fromEntries(names.filter(Boolean).map((name) => [name, timesNamed(name)])),
  };
}

export const SERVICES: Kinds = {
  'argoproj.io/Rollout': [{ ...LIKE_A_DEPLOYMENT, surge: argoSurge }],
  'apps.kruise.io/CloneSet': [{ ...LIKE_A_DEPLOYMENT, surge: cloneSetSurge }],
  'apps.kruise.io/DaemonSet': [template('spec.template', { agent: true, addsNoLabels: true })],
  'leaderworkerset.x-k8s.io/LeaderWorkerSet': [
    leaderWorkerSet('leaderTemplate', () => 1),
    leaderWorkerSet('workerTemplate', workersInGroup),
  ],
  'serving.knative.dev/Service': [
    template('spec.template', {
      count: knativeCount,
      // The old revision serves until the new one has its minimum.
      surge: () => '100%',
      otherContainers: () => [QUEUE_PROXY],
      labels: ({ name }) => ({ 'serving.knative.dev/service': name }),
      isKnative: () => true,
    }),
  ],
  'serving.kserve.io/InferenceService': [
    kserve('spec.predictor'),
    kserve('spec.predictor.workerSpec', {
      container: 'worker-container',
      count: ({ own }) => ({ replicas: Math.max(countOr(own.pipelineParallelSize, 2) - 1, 1) }),
    }),
    kserve('spec.canary.*.predictor'),
    kserve('spec.transformer'),
    kserve('spec.explainer'),
  ],
  'kubevirt.io/VirtualMachine': [
    {
      path: 'spec.template.spec',
      component: 'spec.template',
      container: 'compute',
      size: machineSize,
      gpus: 'none',
      labels: ({ own }) => ({ ...own.metadata?.labels }),
      count: ({ spec }) => {
        const isStopped = spec.running === false || ['Halted', 'Manual'].includes(spec.runStrategy);
        return { replicas: isStopped ? 0 : 1, maxReplicas: 1 };
      },
      unknown: () => 'KubeVirt adds CPU, memory and its devices to the pod, which were not judged',
    },
  ],
};
