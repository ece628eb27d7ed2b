import * as path from 'node:path';
import { dump } from 'js-yaml';
import { loadFileView } from '../../src/input/load-view';
import { cli, folderWith } from '../support/cli';
import { poolsFile, refusalOf, viewOf } from '../support/input';
import { nodeObject, workloadObject } from '../support/objects';

const APP = { 'app.yaml': dump(workloadObject('Deployment', 'api')), 'n.json': nodeObject('n') };
const viewOfFolder = (files) => loadFileView({ files: [folderWith({ ...APP, ...files })] });

describe('input that holds nothing', () => {
  const BLANKS = ['', ' \r\n', '\ufeff', '---\n---\n', '---\n# Source: chart/templates/a.yaml\n'];

  test.each(BLANKS)('%j is refused if it is named, and fine in a folder', (content) => {
    expect(refusalOf(content, APP)).toMatch(/^in: is empty/);
    expect(viewOfFolder({ 'blank.yaml': content }).strayFiles).toEqual([]);
  });

  test.each(['[]', '{"kind":"List","items":[]}', 'apiVersion: v1\nitems: []\nkind: List\n'])(
    'the empty list %j is fine',
    (content) => expect(viewOf({ ...APP, in: content }).workloads).toHaveLength(1),
  );

  test('a List whose items are misspelt is not an empty one', () => {
    expect(refusalOf('kind: List\nItems: [{kind: Pod}]\n', APP)).toContain('but has "Items"');
  });

  test('an empty object is refused', () => {
    expect(refusalOf('{}', APP)).toContain('holds no Kubernetes object');
  });

  test('a named file is refused although its folder came first', () => {
    const folder = folderWith({ ...APP, 'blank.yaml': '' });
    const files = [folder, path.join(folder, 'blank.yaml')];
    expect(() => loadFileView({ files })).toThrow('blank.yaml: is empty');
  });

  test('an empty pipe is refused', () => {
    expect(cli(['check', '-f', folderWith(APP), '-f', '-'], { input: '' })).toEqual({
      status: 2,
      stdout: '',
      stderr: expect.stringContaining('<stdin>: is empty'),
    });
  });
});

describe('other files in a folder', () => {
  test.each([
    ['tsconfig.json', '{\n  // strict\n  "compilerOptions": {},\n}'],
    ['jsconfig.json', '// for the editor\n{ "include": ["a"], "b": 1 }'],
    ['names.json', '["a", "b"]'],
    ['values.yaml', 'replicaCount: 2\n'],
    ['values.yaml', 'kind: DaemonSet\nimage: a\n'],
    ['values.yaml', 'metadata: {labels: {}}\n'],
    ['values.yaml', 'kind: DaemonSet\nmetadata: {labels: {}}\n'],
    ['values-prod.yaml', 'host: {{ .Release.Name }}.example.com\n'],
    ['Chart.yaml', 'apiVersion: v2\nname: shop\n'],
  ])('%s holding %j is passed over and counted', (name, content) => {
    const { workloads, strayFiles } = viewOfFolder({ [name]: content });
    expect(workloads).toHaveLength(1);
    expect(strayFiles.map((file) => path.basename(file))).toEqual([name]);
  });

  test.each([
    'apiVersion: apps/v1\n',
    'apiVersion: apps/v1\nkind: Deployment\nmetadata: [\n',
    'metadata: {name: a}\nspec: {}\n',
    '{"apiVersion": "v1", "items": [',
    'Error from server (Forbidden): nodes is forbidden\n',
    '{{ include "common.deployment" . }}\n',
    `${APP['app.yaml']}---\nspec: {}\n`,
  ])('the broken manifest %j is still refused', (content) => {
    expect(() => viewOfFolder({ 'broken.yaml': content })).toThrow(/broken.yaml:\d/);
  });

  test('a folder that holds nothing else is refused, whatever is named with it', () => {
    const files = [folderWith(APP), folderWith({ 'a/values.yaml': 'a: 1', 'blank.yaml': '' })];
    expect(() => loadFileView({ files })).toThrow('files, but no Kubernetes object');
  });

  test('the configs beside a pools.json are not counted', () => {
    const files = { 'pools/pools.json': poolsFile([]), 'pools/gpu.tf.json': { resource: {} } };
    expect(viewOfFolder(files).strayFiles).toEqual([]);
  });

  test('the count goes to standard error, and leaves JSON whole', () => {
    const cwd = folderWith({ ...APP, 'values.yaml': 'a: 1' });
    const { stdout, stderr } = cli(['where', '-f', '.', '-o', 'json'], { cwd });
    expect(stderr).toBe('note: passed over 1 file with no Kubernetes object: values.yaml\n');
    expect(JSON.parse(stdout).workloads).toHaveLength(1);
  });
});

describe('a kustomize folder is never judged unbuilt', () => {
  const cwd = folderWith({ ...APP, 'prod/kustomization.yml': 'resources: [../app.yaml]' });

  test.each([
    ['-f', '.', 'as in -k prod'],
    ['-f', 'prod/kustomization.yml', 'as in -k prod'],
    ['-k', '.', 'is not a folder with a kustomization.yaml'],
    ['-k', 'prod', 'install kubectl, or build it yourself: kustomize build prod | '],
  ])('%s %s is refused, here where there is no kubectl', (flag, name, message) => {
    expect(cli(['check', flag, name], { cwd })).toEqual({
      status: 2,
      stdout: '',
      stderr: expect.stringContaining(message),
    });
  });
});
