import { formatPath } from '../../src/model/json';
import { PREFERRED, REQUIRED } from '../../src/model/read/affinity';
import { readWorkloads } from '../../src/model/read/workload';
import { podObject, requiring, workloadObject } from '../support/objects';

const misspellings = (object) =>
  readWorkloads(object)[0]
    .problems.filter(({ message }) => message.includes('is not a field'))
    .map(({ field, message }) => `${formatPath(field)} ${/did you mean "(.*)"/.exec(message)[1]}`);
const container = (fields) => ({ containers: [{ name: 'main', image: 'a', ...fields }] });

test.each([
  [{ nodeselector: { a: 'b' } }, 'spec.nodeselector nodeSelector'],
  [{ node_selector: { a: 'b' } }, 'spec.node_selector nodeSelector'],
  [{ toleration: [] }, 'spec.toleration tolerations'],
  [{ runtimeClass: 'a' }, 'spec.runtimeClass runtimeClassName'],
  [
    { tolerations: [{ operator: 'Exists' }, { key: 'a', efect: 'NoSchedule' }] },
    'spec.tolerations[1].efect effect',
  ],
  [{ affinity: { nodeAfinity: {} } }, 'spec.affinity.nodeAfinity nodeAffinity'],
  [
    { affinity: { nodeAffinity: { requiredDuringSchedulingIgnoreDuringExecution: {} } } },
    `IgnoreDuringExecution ${REQUIRED}`,
  ],
  [
    {
      affinity: {
        nodeAffinity: { [PREFERRED]: [{ weight: 1, preference: { matchExpression: [] } }] },
      },
    },
    'matchExpression matchExpressions',
  ],
  [
    {
      affinity: {
        podAntiAffinity: { [REQUIRED]: [{ topologyKey: 'a', labelSelector: { matchLabel: {} } }] },
      },
    },
    'matchLabel matchLabels',
  ],
  [requiring([{ key: 'a', operator: 'Exists', value: 'b' }]), 'matchExpressions[0].value values'],
  [{ topologySpreadConstraints: [{ maxskew: 1 }] }, 'maxskew maxSkew'],
  [
    container({ resources: { request: { cpu: 1 } } }),
    'spec.containers[0].resources.request requests',
  ],
  [container({ resource: {} }), 'spec.containers[0].resource resources'],
])('%j is a misspelling', (spec, expected) => {
  expect(misspellings(podObject('p', spec))).toEqual([expect.stringContaining(expected)]);
});

test('a real field, or one that a newer version may add, is none', () => {
  const real = {
    resourceClaims: [],
    hostnameOverride: 'a',
    hostname: 'a',
    priority: 1,
    ...container({ resources: { claims: [] }, resizePolicy: [] }),
  };
  const newer = { schedulingGroup: {}, tolerationsPolicy: 'a', nodeSelector: { nodename: 'a' } };
  expect(misspellings(podObject('p', { ...real, ...newer }))).toEqual([]);
});

test('an object that a cluster has stored has none', () => {
  const manifest = workloadObject('Deployment', 'web', { nodeSelectors: {} });
  const stored = { ...manifest, metadata: { name: 'web', uid: '1' } };
  expect(misspellings(manifest)).toHaveLength(1);
  expect(misspellings(stored)).toEqual([]);
});
