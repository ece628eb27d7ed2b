import { MachineCatalog, MachineType, readStoredType } from '../../src/machines';
import { CLOUDS } from '../../src/machines/machine-type';
import { builtInTypes } from '../../src/machines/tables';
import { formatAwsRow, parseAwsRow } from '../../src/machines/tables/aws-row';
import { Field } from '../../src/model/read/field';

const catalog = MachineCatalog.BUILT_IN;

test.each([
  ['r6i.xlarge', 'aws', 'r6i', 4, 32, 'amd64', undefined],
  ['g5.12xlarge', 'aws', 'g5', 48, 192, 'amd64', 4],
  ['m9gd.large', 'aws', 'm9gd', 2, 8, 'arm64', undefined],
  ['n2-highmem-128', 'google', 'n2', 128, 864, 'amd64', undefined],
  ['c4a-standard-4', 'google', 'c4a', 4, 16, 'arm64', undefined],
  ['a2-highgpu-8g', 'google', 'a2', 96, 680, 'amd64', 8],
  ['custom-6-23040', 'google', 'n1', 6, 22.5, 'amd64', undefined],
  ['n2-custom-8-131072-ext', 'google', 'n2', 8, 128, 'amd64', undefined],
  ['e2-custom-small-2304', 'google', 'e2', 2, 2.25, 'amd64', undefined],
  ['Standard_D3_v2', 'azure', 'D_v2', 4, 14, 'amd64', undefined],
  ['standard_e32-8s_v5', 'azure', 'Es_v5', 8, 256, 'amd64', undefined],
  ['Standard_D4pls_v6', 'azure', 'Dpls_v6', 4, 8, 'arm64', undefined],
  ['Standard_NC48ads_A100_v4', 'azure', 'NCads_v4', 48, 440, 'amd64', 2],
  ['ecs.g6.13xlarge', 'alibaba', 'ecs.g6', 52, 192, 'amd64', undefined],
  ['ecs.c8y.small', 'alibaba', 'ecs.c8y', 1, 2, 'arm64', undefined],
])('%s is known', (name, cloud, family, cpu, gib, architecture, gpus) => {
  const type = catalog.find(name);
  expect(type).toMatchObject({ cloud, family, cpu, memoryMiB: gib * 1024, architecture });
  expect(type.gpu?.count).toBe(gpus);
});

test.each(['', 'constructor', 'M5.large', 'm5.3xlarge', 'custom-0-1024', 'c3-custom-4-8192'])(
  '%j is not known',
  (name) => expect(catalog.find(name)).toBeUndefined(),
);

test.each([
  ['m6i.xlarg', 'm6i.xlarge'],
  ['M5.large', 'm5.large'],
  ['n2-standrad-4', 'n2-standard-4'],
  ['Standard_D4sv5', 'Standard_D4s_v5'],
  ['mainframe', undefined],
])('%s is nearest to %s', (name, nearest) => expect(catalog.nearestType(name)).toBe(nearest));

test('a family is known on its own cloud only, and a misspelt one has a nearest', () => {
  expect(catalog.hasFamily('aws', 'g4dn')).toBe(true);
  expect(catalog.hasFamily('google', 'g4dn')).toBe(false);
  expect(catalog.nearestFamily('g4dnn', 'aws')).toBe('g4dn');
});

test("a user's type is added, or corrects the facts that it states", () => {
  const known = catalog.find('Standard_NC6s_v3');
  const added: MachineType = { ...catalog.find('m5.large'), name: 'm99.large', family: 'm99' };
  const own = new MachineCatalog([added, { ...known, memoryMiB: 1000, gpu: { count: undefined } }]);

  expect(own.find('m99.large')).toEqual(added);
  expect(own.hasFamily('aws', 'm99')).toBe(true);
  expect(own.find(known.name)).toEqual({ ...known, memoryMiB: 1000 });
  expect(own.all('azure')).toHaveLength(catalog.all('azure').length);
  expect(catalog.find('m99.large')).toBeUndefined();
});

test.each(CLOUDS)('every type of %s is listed once, and survives being stored as JSON', (cloud) => {
  const types = builtInTypes(cloud);
  const problems = [];
  const stored = Field.root(JSON.parse(JSON.stringify(types)), problems).list(readStoredType);
  expect(problems).toEqual([]);
  expect(stored).toEqual(types);
  expect(catalog.all(cloud)).toHaveLength(types.length);
  expect(types.filter((type) => catalog.find(type.name) !== type)).toEqual([]);
});

test("a row of AWS's table keeps all of a type", () => {
  const types = catalog.all('aws');
  expect(types.map(formatAwsRow).map(parseAwsRow)).toEqual(types);
});

test("a table is parsed once, when its cloud's types are first needed", () => {
  jest.isolateModules(() => {
    const rows = jest.requireActual('../../src/machines/tables/aws-row');
    const parse = jest.spyOn(rows, 'parseAwsRow');
    const fresh = jest.requireActual('../../src/machines').MachineCatalog;
    fresh.BUILT_IN.find('e2-small');
    expect(parse).not.toHaveBeenCalled();

    fresh.BUILT_IN.find('m5.large');
    expect(parse).toHaveBeenCalled();
    parse.mockClear();
    new fresh().find('m5.large');
    expect(parse).not.toHaveBeenCalled();
  });
});
