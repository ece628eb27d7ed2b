import { execFileSync } from 'node:child_process';
import * as path from 'node:path';
import { supplyDevices } from '../../../src/model/device-supply';
import { schedulerSentence } from '../../../src/scheduling/scheduler-message';
import { dumpCommand } from '../../docs/dump-command';
import { cli, folderWith } from '../../support/cli';
import { claiming, claimTemplate, deviceClass, GPU, resourceSlice } from '../../support/devices';
import { Dice, times } from '../../support/dice';
import { inventoryOf, prepared, snapshotOf } from '../../support/engine';
import { asking, nodeObject, podObject } from '../../support/objects';
import { sampleSize } from '../../support/sample';
import { ROOT } from '../../support/scratch';
import { collectionOf } from '../support/api-client';
import { ControlPlane } from '../support/control-plane';
import { until } from '../support/wait';

const GATES = '--feature-gates=DRAExtendedResource=true,NominatedNodeNameForExpectation=true';
const PODS = '/api/v1/namespaces/default/pods';
const DEVICE_KINDS = ['DeviceClass', 'ResourceSlice', 'ResourceClaim', 'ResourceClaimTemplate'];

let plane: ControlPlane;

beforeAll(async () => {
  plane = await ControlPlane.start({
    apiServerFlags: [GATES, '--runtime-config=resource.k8s.io/v1beta1=true'],
    scheduler: false,
    controllers: 'resourceclaim-controller',
  });
  plane.startScheduler({}, [GATES]);
  await createDevices(
    deviceClass('gpu', GPU),
    claimTemplate('one', { deviceClassName: 'gpu' }),
    claimTemplate('three', { deviceClassName: 'gpu', count: 3 }),
    claimTemplate('typo', { deviceClassName: 'gpus' }),
  );
});
afterAll(() => plane?.stop());
afterEach(() => plane.api.close());

function createDevices(...objects) {
  return Promise.all(objects.map((object) => plane.api.create(object)));
}

async function listAll(apiVersion, kinds) {
  const lists = kinds.map((kind) =>
    plane.api.list(collectionOf({ apiVersion, kind, metadata: {} })),
  );
  return (await Promise.all(lists)).flat();
}

async function readCluster(version = 'v1') {
  const core = await listAll('v1', ['Node', 'Pod']);
  const devices = await listAll(`resource.k8s.io/${version}`, DEVICE_KINDS);
  const inventory = inventoryOf([...core, ...devices]);
  for (const kind of DEVICE_KINDS) inventory.completeKinds.add(kind);
  supplyDevices(inventory);
  return inventory;
}

/** Creates a pod, and gives the scheduler's message, or undefined once the pod is bound. */
async function schedule(pod) {
  await plane.api.create(pod);
  let message;
  await until(`a verdict on ${pod.metadata.name}`, async () => {
    const { spec, status } = await plane.api.request('GET', `${PODS}/${pod.metadata.name}`);
    message = status.conditions?.find(({ type }) => type === 'PodScheduled')?.message;
    return spec.nodeName || message?.startsWith('0/');
  });
  return message;
}

/** Our verdict on a pod that selects one node, which is then held against the scheduler's. */
async function compare(name, nodeName, spec) {
  const pod = podObject(name, { ...spec, nodeSelector: { 'kubernetes.io/hostname': nodeName } });
  const inventory = await readCluster();
  const admitted = prepared(pod, inventory);
  const fits = snapshotOf(inventory).fits(admitted);
  const { verdict } = fits.find(({ on }) => on.hosts.some((host) => host.name === nodeName));

  const message = await schedule(pod);
  if (message) await plane.api.request('DELETE', `${PODS}/${name}`);
  const real = message ? 'no' : 'yes';
  if (verdict !== 'unknown') {
    expect({ pod, message, verdict }).toEqual({ pod, message, verdict: real });
  }
  if (verdict === 'no') {
    const refusals = fits.map(({ on, reasons }) => ({ host: on.sample, size: on.size, reasons }));
    expect(message).toContain(schedulerSentence(admitted, refusals, { minor: 34 }));
  }
  return verdict;
}

function tallyOf(verdicts) {
  const countOf = (wanted) => verdicts.filter((verdict) => verdict === wanted).length;
  return { yes: countOf('yes'), no: countOf('no'), unknown: countOf('unknown') };
}

test('the engine agrees with the scheduler on devices that DRA serves', async () => {
  const dice = new Dice(36);
  const pods = sampleSize(60, 300);
  const names = times(pods / 5, (index) => `gpu-${index}`);
  for (const name of names) {
    const allocatable = dice.chance(0.2) ? { [GPU]: dice.pick(['0', '2']) } : {};
    const node: any = nodeObject(name, { allocatable });
    node.status.nodeInfo = { kubeletVersion: 'v1.34.3' };
    await plane.api.create(node);
    const types = times(dice.pick([0, 3, 5, 8]), () => dice.pick(['gpu', 'gpu', 'gpu', 'mig']));
    await createDevices(
      resourceSlice(name, types),
      resourceSlice(name, ['gpu'], { driver: 'nic.example.com' }),
    );
  }

  const verdicts = [];
  for (let index = 0; index < pods; index++) {
    const spec = dice.chance(0.15)
      ? claiming(dice.pick(['one', 'three']))
      : asking({ [GPU]: dice.pick(['1', '1', '2']) });
    verdicts.push(await compare(`user-${index}`, dice.pick(names), spec));
  }
  const tally = tallyOf(verdicts);
  console.log(`devices: ${JSON.stringify(tally)}`);
  expect(Math.min(tally.yes, tally.no)).toBeGreaterThan(pods / 5);
});

test('the beta API of 1.32 and 1.33 reads as v1 does', async () => {
  const [beta, stable] = [await readCluster('v1beta1'), await readCluster()];
  expect(stable.deviceClaims.size).toBeGreaterThan(3);
  for (const kind of ['deviceClasses', 'deviceSlices', 'deviceClaims', 'nodes']) {
    expect(beta[kind]).toEqual(stable[kind]);
  }
});

test('the engine agrees with the scheduler on the room that a resize holds', async () => {
  const dice = new Dice(35);
  const cpu = () => ({ cpu: dice.pick(['1', '3', '5', '7']) });
  const count = sampleSize(24, 120);
  for (let index = 0; index < count; index++) {
    const name = `resized-${index}`;
    await plane.api.create(nodeObject(name));
    await plane.api.create(podObject(name, { ...asking(cpu()), nodeName: name }));
    const reason = dice.pick(['Infeasible', 'Deferred']);
    const reported = { allocatedResources: cpu(), resources: { requests: cpu() } };
    const status = {
      phase: 'Running',
      conditions: [{ type: 'PodResizePending', status: 'True', reason }],
      containerStatuses: [{ name: 'main', image: 'a', imageID: 'a', ...reported }],
    };
    await plane.api.request('PATCH', `${PODS}/${name}/status`, { status });
  }

  const verdicts = [];
  for (let index = 0; index < count; index++) {
    const spec = asking({ cpu: dice.pick(['2', '3', '4']) });
    verdicts.push(await compare(`beside-${index}`, `resized-${index}`, spec));
  }
  const tally = tallyOf(verdicts);
  console.log(`resize: ${JSON.stringify(tally)}`);
  expect(tally.unknown).toBe(0);
  expect(Math.min(tally.yes, tally.no)).toBeGreaterThan(count / 6);
});

const explain = (args, env = plane.env) => cli(['explain', ...args], { env });

test('a missing DeviceClass is named, from the cluster and from the event alone', async () => {
  const message = await schedule(podObject('typo', claiming('typo')));
  expect(explain(['typo'])).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^claim: .*needs the DeviceClass gpus, which does not exist/),
  });
  expect(explain(['--message', message]).stdout).toContain('a DeviceClass that does not exist');
});

test('a node that is nominated while a volume is made is not blamed on preemption', async () => {
  await plane.api.request('POST', '/apis/storage.k8s.io/v1/storageclasses', {
    metadata: { name: 'slow' },
    provisioner: 'example.com/slow',
    volumeBindingMode: 'WaitForFirstConsumer',
  });
  await plane.api.request('POST', '/api/v1/namespaces/default/persistentvolumeclaims', {
    metadata: { name: 'data' },
    spec: {
      storageClassName: 'slow',
      accessModes: ['ReadWriteOnce'],
      resources: { requests: { storage: '1Gi' } },
    },
  });
  const volumes = [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }];
  await plane.api.create(podObject('slow', { volumes }));
  await until('the nomination', async () => {
    return (await plane.api.request('GET', `${PODS}/slow`)).status.nominatedNodeName;
  });
  const { stdout } = explain(['slow']);
  expect(stdout).toMatch(/^nominated: [^]*its volumes or devices are made ready/);
});

describe('with less than the whole cluster', () => {
  const as = (user) => {
    const config = JSON.parse(plane.kubectl(['config', 'view', '--raw', '-o', 'json']));
    config.users[0].user.as = user;
    return `--kubeconfig=${path.join(folderWith({ config }), 'config')}`;
  };
  const partialOf = ({ stdout }) => (JSON.parse(stdout).partial ?? []).map((gap) => gap.resource);
  const RELEASED_KINDS =
    'nodes,namespaces,pods,deployments,replicasets,statefulsets,daemonsets,jobs,cronjobs,' +
    'replicationcontrollers,horizontalpodautoscalers,poddisruptionbudgets,limitranges,' +
    'runtimeclasses,persistentvolumeclaims,persistentvolumes,storageclasses';

  beforeAll(async () => {
    await schedule(podObject('huge', asking({ cpu: '100' })));
    for (const command of [
      'create rolebinding tenant --clusterrole=cdk8s-placement --user=tenant',
      `create clusterrole released --verb=list --resource=${RELEASED_KINDS}`,
      'create clusterrolebinding released --clusterrole=released --user=released',
    ]) {
      plane.kubectl(command.split(' '));
    }
    plane.kubectl(['apply', '-f', path.join(ROOT, 'docs/rbac.yaml')]);
  });

  test("someone who may read only a namespace gets the scheduler's message, decoded", () => {
    expect(explain(['huge', as('tenant')])).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/^partial view[^]*Insufficient cpu" means that the requests/),
    });
  });

  test('an older role or dump keeps working, and is told what it did not show', () => {
    const dump = plane.kubectl(['get', RELEASED_KINDS, '-A', '-o', 'json']);
    const folder = folderWith({ 'cluster.json': dump });
    for (const source of [[as('released')], ['-f', folder]]) {
      const result = explain(['huge', '-o', 'json', ...source]);
      expect(JSON.parse(result.stdout).explanations[0].state).toBe('unschedulable');
      expect(partialOf(result)).toEqual(
        expect.arrayContaining(['resourcequotas', 'deviceclasses.resource.k8s.io']),
      );
      expect(partialOf(result)).not.toContain('priorityclasses.scheduling.k8s.io');
    }
  });

  test('the dump command works without Karpenter, and lacks nothing though it has no quota', () => {
    const cwd = folderWith({});
    execFileSync('sh', ['-ec', dumpCommand()], { cwd, env: plane.env });
    const where = (...args) => cli(['where', '-o', 'json', ...args], { env: plane.env });
    const fromDump = where('-f', cwd);
    expect(partialOf(fromDump)).toEqual([]);
    expect(JSON.parse(fromDump.stdout)).toEqual(JSON.parse(where('-A').stdout));
  });
});
