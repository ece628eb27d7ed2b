import { readCluster } from '../../src/input/read-cluster';
import { UserError } from '../../src/model/problem';

const DOWN = UserError.at('kubectl', { message: 'Error (ServiceUnavailable)', fix: 'try again' });

/** Reads a cluster whose lists are empty, but for the paths that end in one of these keys. */
async function read(answers) {
  const asked = [];
  const get = async (url) => {
    const [path, query = ''] = url.split('?');
    asked.push(path);
    if (query.includes('continue')) return 'not-found';
    const key = Object.keys(answers).find((each) => path.endsWith(each));
    if (answers[key] instanceof Error) throw answers[key];
    return answers[key] ?? { items: [] };
  };
  const request = { needs: ['workloads'], ofContext: 'default', progress: () => undefined };
  return { asked, ...(await readCluster({ get } as any, request as any, () => undefined)) };
}

test.each([
  ['an error', DOWN, 'ServiceUnavailable'],
  ['an answer that is no list', { kind: 'Status' }, 'not a list'],
  ['a list that breaks off', { items: [], metadata: { continue: 'a' } }, 'broke off'],
])('%s leaves an optional kind unseen, and ends the reading of pods', async (_, answer, words) => {
  const { missing, completeKinds } = await read({ resourcequotas: answer });
  expect(missing).toEqual([{ resource: 'resourcequotas', reason: expect.stringContaining(words) }]);
  expect(completeKinds).not.toContain('ResourceQuota');
  await expect(read({ pods: answer })).rejects.toThrow(words);
});

test('devices are read in the newest version that the cluster serves', async () => {
  const versions = [{ version: 'v1beta1' }, { version: 'v1beta2' }, { version: 'v1alpha3' }];
  const { asked, completeKinds } = await read({ '/apis/resource.k8s.io': { versions } });
  expect(asked).toContain('/apis/resource.k8s.io/v1beta2/resourceslices');
  expect(completeKinds).toContain('DeviceClass');
});

test('a cluster that serves no devices lacks nothing, and shows no class to be missing', async () => {
  const { missing, completeKinds } = await read({ '/apis/resource.k8s.io': 'not-found' });
  expect(missing).toEqual([]);
  expect(completeKinds).not.toContain('DeviceClass');
});
