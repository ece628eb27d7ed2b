import fc from 'fast-check';
import { formatPath } from '../../src/model/json';
import { readWorkloads } from '../../src/model/read/workload';
import { Dice } from '../support/dice';
import { asJson, prepared } from '../support/engine';
import { asking, podObject, requiring } from '../support/objects';
import { POD_FIELDS } from '../support/random-fields';
import { PREFERRED, REQUIRED } from '../support/random-objects';

const read = (spec) => readWorkloads(podObject('pod', spec, { labels: { app: 'web' } }))[0];
const listening = (...lists) => ({
  containers: lists.map((ports, index) => ({ name: `c${index}`, ports })),
});
const spread = {
  maxSkew: 1,
  topologyKey: 'zone',
  whenUnsatisfiable: 'DoNotSchedule',
  labelSelector: {},
};
const spreading = (...changes) => ({
  topologySpreadConstraints: changes.map((change) => ({ ...spread, ...change })),
});
const http = { containerPort: 80, hostPort: 80 };

test.each([
  [{ nodeSelector: { gpu: true } }, 'nodeSelector.gpu', 'must be a string'],
  [requiring(), 'nodeSelectorTerms', 'at least one term'],
  [requiring([{ key: 'k', operator: 'In' }]), 'matchExpressions[0]', 'at least one value'],
  [
    requiring([{ key: 'k', operator: 'Gt', values: ['-1'] }]),
    'matchExpressions[0]',
    'is not valid',
  ],
  [
    { affinity: { nodeAffinity: { [PREFERRED]: [{ weight: 101, preference: {} }] } } },
    'weight',
    'out of range',
  ],
  [
    { affinity: { podAntiAffinity: { [PREFERRED]: [{ weight: 1, podAffinityTerm: {} }] } } },
    'podAffinityTerm.topologyKey',
    'not empty',
  ],
  [asking({ 'nvidia.com/gpu': 0.5 }), 'containers[0].resources', 'whole number'],
  [asking({ gpu: 1 }), 'containers[0].resources', 'did you mean "nvidia.com/gpu"'],
  [asking({ memory: '1GB' }), 'limits.memory', 'not a quantity'],
  [asking({ 'hugepages-2Mi': '2Mi' }), 'containers[0].resources', 'cpu or memory'],
  [
    { resources: { limits: { 'nvidia.com/gpu': 1 } } },
    'spec.resources',
    'only cpu, memory and hugepages',
  ],
  [listening([http], [http]), 'containers[1].ports[0]', 'used twice'],
  [
    { ...listening([{ containerPort: 80 }], [{ containerPort: 80 }]), hostNetwork: true },
    'containers[1].ports[0]',
    'used twice',
  ],
  [
    { ...listening([{ containerPort: 80, hostPort: 81 }]), hostNetwork: true },
    'ports[0]',
    'must equal',
  ],
  [listening([{ containerPort: 80, hostPort: 65536 }]), 'hostPort', 'not a port'],
  [listening([{ ...http, protocol: 'tcp' }]), 'protocol', 'did you mean "TCP"'],
  [spreading({}, {}), 'topologySpreadConstraints[1]', 'two constraints'],
  [
    spreading({ whenUnsatisfiable: 'ScheduleAnyway', minDomains: 2 }),
    'minDomains',
    'needs whenUnsatisfiable',
  ],
  [
    spreading({ labelSelector: null, matchLabelKeys: ['app'] }),
    'topologySpreadConstraints[0]',
    'need a labelSelector',
  ],
  [
    spreading({ labelSelector: { matchLabels: { app: 'web' } }, matchLabelKeys: ['app'] }),
    'matchLabelKeys',
    'named again',
  ],
  [{ nodeName: 'a', schedulingGates: [{ name: 'wait' }] }, 'schedulingGates', 'nodeName'],
  [{ os: { name: 'Linux' } }, 'os.name', 'did you mean "linux"'],
])('%j is refused at %s', (spec, place, message) => {
  const { problems } = read(spec);
  expect(problems.map((problem) => problem.message)).toEqual([expect.stringContaining(message)]);
  expect(formatPath(problems[0].field).slice(-place.length)).toBe(place);
});

test.each([
  requiring([]),
  requiring([{ key: 'k', operator: 'Gt', values: ['x'] }]),
  asking({ 'nvidia.com/gpu': '0.9999' }),
  listening([http], [{ ...http, protocol: 'UDP' }], [{ ...http, hostIP: '0.0.0.0' }]),
  spreading({}, { whenUnsatisfiable: 'ScheduleAnyway' }, { topologyKey: 'not a key' }),
])('%j is accepted, as by the API server', (spec) => {
  expect(read(spec).problems).toEqual([]);
});

test('a sidecar holds its host ports, and an init container does not', () => {
  const initContainers = [
    { name: 'a', ports: [http] },
    { name: 'b', restartPolicy: 'Always', ports: [{ containerPort: 53, protocol: 'UDP' }] },
  ];
  expect(read({ initContainers, hostNetwork: true }).pod.hostPorts).toEqual([
    { ip: '0.0.0.0', port: 53, protocol: 'UDP' },
  ]);
});

test('matchLabelKeys is merged once, whether or not the API server has already done it', () => {
  const merged = { key: 'app', operator: 'In', values: ['web'] };
  for (const labelSelector of [{}, { matchExpressions: [merged] }]) {
    const term = { labelSelector, topologyKey: 'zone', matchLabelKeys: ['app', 'absent'] };
    const { pod, problems } = read({ affinity: { podAffinity: { [REQUIRED]: [term] } } });
    expect(pod.affinity[0].selector).toEqual([merged]);
    expect(problems).toEqual([]);
  }
});

test('any JSON at any place in a pod spec is read and admitted without a crash', () => {
  const placesIn = (value) =>
    typeof value === 'object'
      ? Object.keys(value).flatMap((key) => [[value, key], ...placesIn(value[key])])
      : [];
  fc.assert(
    fc.property(fc.nat(), fc.jsonValue({ maxDepth: 2 }), (seed, junk) => {
      const dice = new Dice(seed);
      const spec = asJson(dice.pick(Object.values(POD_FIELDS))(dice));
      const [owner, key] = dice.pick(placesIn(spec));
      owner[key] = junk;
      const { refusals } = prepared(podObject('pod', spec));
      expect(refusals.filter(({ message, fix }) => !message || !fix)).toEqual([]);
    }),
    { seed: 1, numRuns: 1000 },
  );
});
