import { explain } from '../../../src/operations/explain/explain';
import { times } from '../../support/dice';
import { asking } from '../../support/objects';
import { member, NOW, pending, poolsFile, running, viewOf } from '../support';

const ZONE = 'topology.kubernetes.io/zone';
const HOSTNAME = 'kubernetes.io/hostname';
const ofWeb = { owner: 'ReplicaSet/web', labels: { app: 'web' } };
const ownPods = (topologyKey) => ({ topologyKey, labelSelector: { matchLabels: ofWeb.labels } });

/** Two nodes of 8 cores each run one replica, and the others wait. */
function noteFor(waiting, spec, ...more) {
  const objects = [
    ...['a', 'b'].flatMap((zone) => [
      member(`node-${zone}`, 'general', { labels: { [ZONE]: zone } }),
      running(`web-${zone}`, `node-${zone}`, spec, ofWeb),
    ]),
    ...times(waiting, (index) => pending(`web-${index}`, spec, ofWeb)),
  ];
  const [{ notes }] = explain(viewOf([...objects, ...more]), { now: NOW });
  return notes.find((note) => note.startsWith('Adding'));
}

const large = asking({ cpu: 7 });
const apart = (key) => ({
  affinity: { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [ownPods(key)] } },
});
const spread = [{ ...ownPods(ZONE), maxSkew: 1, whenUnsatisfiable: 'DoNotSchedule' }];

test.each([
  ['room', large, '4 nodes to general in any zone'],
  ['nodes of their own', apart(HOSTNAME), '4 nodes to general in any zone'],
  [
    'room in each zone',
    { ...large, topologySpreadConstraints: spread },
    '2 nodes to general in zone a and 2 nodes to general in zone b',
  ],
])('pods that lack %s are told which nodes to add', (_, spec, nodes) => {
  expect(noteFor(4, spec)).toBe(`Adding ${nodes} would make room for the 4 pods.`);
});

test('a limit that stands in the way is named', () => {
  expect(noteFor(4, large, poolsFile([{ name: 'general', maxNodes: 3 }]))).toMatch(
    /^Adding 4 nodes .* For that, raise maxNodes on shop\/general to 6\.$/,
  );
});

test('no nodes are advised where more would not help', () => {
  expect(noteFor(2, apart(ZONE))).toBeUndefined();
});
