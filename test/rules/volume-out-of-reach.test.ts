import { checkView } from '../../src/cli/check-view';
import { declared, poolsFile, viewOf } from '../support/input';
import { nodeObject, workloadObject } from '../support/objects';

const ZONE = 'topology.kubernetes.io/zone';

const bound = (ordinal, zone, key = ZONE) => [
  {
    apiVersion: 'v1',
    kind: 'PersistentVolumeClaim',
    metadata: { name: `data-pg-${ordinal}` },
    spec: { volumeName: `pv-${ordinal}` },
  },
  {
    apiVersion: 'v1',
    kind: 'PersistentVolume',
    metadata: { name: `pv-${ordinal}` },
    spec: {
      nodeAffinity: {
        required: {
          nodeSelectorTerms: [{ matchExpressions: [{ key, operator: 'In', values: [zone] }] }],
        },
      },
    },
  },
];

function check(zones, spec = {}) {
  const nodes = zones.map((zone) => nodeObject(zone, { labels: { [ZONE]: zone } }));
  const volumeClaimTemplates = [{ metadata: { name: 'data' } }];
  const pg = workloadObject(
    'StatefulSet',
    'pg',
    {},
    { replicas: 2, volumeClaimTemplates, ...spec },
  );
  return checkView(viewOf({ in: [...nodes, pg, ...bound(0, 'a'), ...bound(1, 'b')] }));
}

test('a StatefulSet whose claims are all bound within reach is fully judged', () => {
  expect(check(['a', 'b'])).toMatchObject({ findings: [], unjudged: [] });
});

test('one ordinal that cannot reach its volume is an error', () => {
  const { findings } = check(['a', 'c']);
  expect(findings).toMatchObject([{ rule: 'volume-out-of-reach', severity: 'error' }]);
  expect(findings[0].message).toMatch(/pg-1 Pending.*data-pg-1 needs .*zone=b/);
});

test('a StatefulSet that can reach none of its volumes is unschedulable', () => {
  expect(check(['c']).findings).toMatchObject([{ rule: 'unschedulable' }]);
});

test('the claim of an ordinal that is not run does not count', () => {
  expect(check(['a'], { replicas: 1 }).findings).toEqual([]);
  expect(check(['b'], { replicas: 1, ordinals: { start: 1 } }).findings).toEqual([]);
});

test('an ordinal with no claim yet stays unknown, and hides no error of the others', () => {
  expect(check(['a', 'b'], { replicas: 3 })).toMatchObject({ findings: [], unjudged: [{}] });
  expect(check(['a'], { replicas: 3 }).findings).toMatchObject([{ rule: 'volume-out-of-reach' }]);
});

test.each([
  ['eks.amazonaws.com/nodegroup', 'topology.ebs.csi.aws.com/zone'],
  ['cloud.google.com/gke-nodepool', 'topology.gke.io/zone'],
  ['kubernetes.azure.com/agentpool', 'topology.disk.csi.azure.com/zone'],
])('on a pool with %s and no node yet, %s is read as the zone', (poolLabel, key) => {
  const volumeClaimTemplates = [{ metadata: { name: 'data' } }];
  const pg = workloadObject('StatefulSet', 'pg', {}, { replicas: 1, volumeClaimTemplates });
  const checkIn = (zone) => {
    const requirements = [{ key: ZONE, operator: 'In', values: [zone] }];
    const pool = declared('next', { labels: { [poolLabel]: 'next' }, requirements, taints: [] });
    return checkView(viewOf({ pools: poolsFile([pool]), in: [pg, ...bound(0, 'a', key)] }));
  };
  expect(checkIn('a')).toMatchObject({ findings: [], unjudged: [] });
  expect(checkIn('b').findings).toMatchObject([{ severity: 'error' }]);
});
