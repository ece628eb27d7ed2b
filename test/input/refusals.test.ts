import * as fs from 'node:fs';
import * as path from 'node:path';
import { gzipSync } from 'node:zlib';
import { dump } from 'js-yaml';
import { LIMITS } from '../../src/input/limits';
import { loadFileView } from '../../src/input/load-view';
import { formatPath } from '../../src/model/json';
import { folderWith } from '../support/cli';
import { refusalOf, viewOf } from '../support/input';
import { nodeObject, workloadObject } from '../support/objects';

const DEPLOYMENT = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: api
spec:
  template:
    spec:
      containers:
      - name: main
        env:
        - name: PASSWORD
          value: hunter2
`;
const HELM_TEXT = 'kind: ConfigMap\ndata: {a: "{{ .Values.a }}"}\n';
const NODES = { apiVersion: 'v1', items: [nodeObject('a'), nodeObject('b')], kind: 'List' };
const NODES_JSON = JSON.stringify(NODES, undefined, 2);
const withUtf16 = (head, tail) => Buffer.concat([Buffer.from(head), Buffer.from(tail, 'utf16le')]);
const BOMB = Array.from(
  { length: 12 },
  (_, i) => `a${i + 1}: &a${i + 1} [${`*a${i},`.repeat(9)}]`,
).join('\n');

test.each([
  [
    'a Helm block',
    `${DEPLOYMENT}      {{- with .Values.tolerations }}\n      tolerations: []\n      {{- end }}\n`,
    /^in:13: is a template/,
  ],
  [
    'a Helm value that parses as YAML',
    DEPLOYMENT.replace('spec:\n', 'spec:\n  replicas: {{ count }}\n'),
    /^in:6: is a template/,
  ],
  [
    'a Helm value in a name',
    DEPLOYMENT.replace('name: api', 'name: api-{{ .Release.Name }}'),
    /^in:4: is a template/,
  ],
  [
    'a Helm condition at the top',
    `{{- if .Values.enabled }}\n${DEPLOYMENT}{{- end }}\n`,
    /^in:1: is a template/,
  ],
  [
    'kubectl describe',
    'Name:               a\nRoles:              <none>\nLabels:             a=b\n                    c=d\n',
    /^in:1: .*kubectl describe/,
  ],
  [
    'a table',
    'NAME   STATUS   ROLES    AGE   VERSION\na      Ready    <none>   3d    v1.34.3\n',
    /^in:1: is a table/,
  ],
  ['a table with no heading', 'a      Ready    <none>   3d    v1.34.3\n', /^in:1: is a table/],
  [
    'an error of kubectl',
    'Error from server (Forbidden): nodes is forbidden\n',
    /^in:1: holds a message from kubectl/,
  ],
  [
    'a merge conflict',
    `${DEPLOYMENT}<<<<<<< HEAD\na: 1\n=======\na: 2\n>>>>>>> b\n`,
    /^in:13: .*merge conflict/,
  ],
  [
    'cut-off JSON',
    JSON.stringify(NODES, undefined, 2).split('\n').slice(0, 9).join('\n'),
    /^in:9: .*cut off/,
  ],
  ['a cut-off YAML List', dump(NODES).split('\n').slice(0, 9).join('\n'), /^in:9: .*cut off/],
  ['a cut-off quote', DEPLOYMENT.replace('hunter2', '"hunter2'), /^in:12: .*cut off/],
  [
    'a missing comma',
    '{"kind": "Pod",\n"spec": {\n"a": "hunter2"\n"b": 1}}',
    /^in:4: is not valid JSON: "," or "}"/,
  ],
  [
    'a bare word in JSON',
    '{"kind": "Pod",\n"spec": {\n"a": hunter2}}',
    /^in:3: is not valid JSON: a value/,
  ],
  ['a comment in JSON', '{\n// note\n"kind": "Pod"}', /^in:2: .*comment/],
  ['a tab', DEPLOYMENT.replace('  name', '\tname'), /^in:4: .*tab/],
  [
    'a password that looks like an alias',
    DEPLOYMENT.replace('hunter2', '*hunter2'),
    /^in:12: .*\n.*quotes/,
  ],
  ['bad indentation', `${DEPLOYMENT}         x: 1\n`, /^in:13: is not valid YAML/],
  ['a missing ---', DEPLOYMENT + DEPLOYMENT, /^in:14: a second object/],
  ['no kind', DEPLOYMENT.replace('kind: Deployment\n', ''), /^in:1: this object has no kind/],
  ['a kind that is nearly Node', 'apiVersion: v1\nkind: node\n', /^in:2: .*\n.*spell it Node/],
  [
    "a kind that is nearly eksctl's",
    'apiVersion: eksctl.io/v1alpha5\nkind: Clusterconfig\n',
    /^in:2: .*\n.*spell it ClusterConfig/,
  ],
  ['a Markdown fence', `\`\`\`yaml\n${DEPLOYMENT}\`\`\`\n`, /^in:1: .*Markdown/],
  ['a no-break space', DEPLOYMENT.replace('kind: ', 'kind:\u00a0'), /^in:3: .*no-break space/],
  [
    'an indent of no-break spaces',
    DEPLOYMENT.replace('  name', '\u00a0\u00a0name'),
    /^in:4: .*indented with a no-break space/,
  ],
  [
    'an indent that ends in a no-break space',
    `${DEPLOYMENT}      \u00a0tolerations: []\n`,
    /^in:13: .*indented with a no-break space/,
  ],
  ['a no-break space in JSON', '{"kind": "Pod",\n\u00a0"spec": {}}', /^in:2: .*no-break space/],
  [
    'a warning before JSON',
    `Warning: v1 is deprecated\n${NODES_JSON}`,
    /^in:1: holds a warning from kubectl/,
  ],
  [
    'a warning after JSON',
    '{"kind": "A"}\nWarning: v1 is deprecated\n',
    /^in:2: holds a warning from kubectl/,
  ],
  [
    'a log line before YAML',
    `E0102 10:11:12.1 7 memcache.go:265] no list\n${DEPLOYMENT}`,
    /^in:1: holds a warning from kubectl/,
  ],
  ['UTF-16 after YAML', withUtf16(DEPLOYMENT, `---\n${DEPLOYMENT}`), /^in:13: stops being UTF-8/],
  [
    'UTF-16 after long YAML',
    withUtf16(DEPLOYMENT + '#\n'.repeat(500), '\ufeff---\n'),
    /^in:513: stops being UTF-8/,
  ],
  [
    'UTF-16 after long JSON',
    withUtf16('{"kind": "A"}\n'.repeat(100), JSON.stringify(NODES)),
    /^in:101: stops being UTF-8/,
  ],
  [
    'a curly quote round a value',
    '{"kind": "Pod",\n"spec": {\n"a": “hunter2”}}',
    /^in:3: has a curly quote/,
  ],
  ['a curly quote round a key', '{"kind": "Pod",\n“spec”: {}}', /^in:2: has a curly quote/],
  ['only curly quotes', '{\n“apiVersion”: “v1”,\n“kind”: “Pod”}', /^in:2: has a curly quote/],
  ['an open double quote', DEPLOYMENT.replace(': api', ': "api'), /^in:4: .*never closed/],
  ['an open single quote', DEPLOYMENT.replace(': api', ": 'api"), /^in:4: .*never closed/],
  ['only other data', 'replicas: 2\n', /^in:1: holds no Kubernetes object/],
  ['prose', 'hunter2\n', /^in:1: holds a bare string/],
  ['an archive', gzipSync(DEPLOYMENT), /^in:1: is neither UTF-8.*\n.*unpack it/],
  [
    'UTF-16 with no byte order mark',
    Buffer.from(DEPLOYMENT, 'utf16le'),
    /^in:1: .*UTF-16 with a byte order mark\n.*save it as UTF-8/,
  ],
  [
    'a quote that the next document cuts off',
    `${DEPLOYMENT.replace('hunter2', '"hunter2')}---\n${DEPLOYMENT}`,
    /^in:12: .*never closed/,
  ],
  [
    'bad YAML between documents that hold templates as text',
    `${HELM_TEXT}---\n${DEPLOYMENT}         x: 1\n---\n${HELM_TEXT}`,
    /^in:16: is not valid YAML/,
  ],
  [
    'a wrong value in an item that uses an anchor of another',
    'kind: List\nitems:\n-\n- {kind: &k Node, metadata: {name: a}}\n- kind: *k\n  metadata:\n    name: b\n    labels: {a: 1}\n',
    /^in:8: in Node "b"/,
  ],
  [
    'a trailing comma',
    '{"kind": "Pod",\n"spec": {\n"a": "hunter2",\n}}',
    /^in:4: .*\n.*remove the comma/,
  ],
  [
    'an unknown escape',
    '{"kind": "Pod",\n"spec": {\n"a": "\\hunter2"}}',
    /^in:3: .*a known escape/,
  ],
  [
    'a line break in a JSON string',
    '{"kind": "Pod",\n"spec": {\n"a": "hunter2\n"}}',
    /^in:3: .*a closing quote/,
  ],
  [
    'brackets that never match',
    `{"kind": "A",\n"spec": [${'[}'.repeat(1e5)}]}`,
    /^in:2: is not valid JSON/,
  ],
  [
    'an unquoted true',
    `${DEPLOYMENT}      tolerations:\n      - key: a\n      - key: b\n        value: true\n`,
    /^in:16: in Deployment "api", spec.template.spec.tolerations\[1\].value: must be a string, but is the boolean true\n.*quotes/,
  ],
  [
    'an unquoted yes',
    `${DEPLOYMENT}      nodeSelector: {gpu: yes}\n`,
    /^in:13: .*nodeSelector.gpu: must be a string/,
  ],
  [
    'an unquoted number in the environment',
    DEPLOYMENT.replace('hunter2', '2222'),
    /^in:12: .*value: must be a string, but is a number\n/,
  ],
  [
    'a number as a label in a YAML List',
    dump(NODES).replace('hostname: b', 'hostname: 1.10'),
    /^in:22: in Node "b", .*the number 1.1/,
  ],
  [
    'a boolean as a label in JSON',
    JSON.stringify(NODES, undefined, 1).replace('"linux"', 'true'),
    /^in:11: in Node "a"/,
  ],
  [
    'containers as a mapping',
    DEPLOYMENT.replace('- name: main', '  name: main'),
    /^in:8: .*containers: must be a list, but is a mapping/,
  ],
  [
    'an environment under limits',
    `${DEPLOYMENT}        resources: {limits: {env: [hunter2]}}\n`,
    /^in:13: .*must be a quantity, but is a list/,
  ],
  [
    'a node with a misspelt effect',
    'kind: Node\nmetadata: {name: a}\nspec:\n  taints:\n  - {key: a, effect: NoShedule}\n',
    /^in:5: .*\n.*NoSchedule/,
  ],
  ['an alias bomb', `kind: A\na0: &a0 x\n${BOMB}`, /^in:1: its aliases expand past the limit/],
  ['an alias of itself', 'kind: A\nspec: &a [*a]\n', /^in:1: nests deeper/],
  ['deep YAML', `kind: A\nspec: ${'['.repeat(1e5)}`, /^in:2: nests deeper/],
  ['deep JSON', `{"kind": "A",\n"spec": ${'['.repeat(1e5)}`, /^in:2: nests deeper/],
])(
  '%s is refused with its line and cause, and no value of the environment',
  (_, text, expected) => {
    const message = refusalOf(text);
    expect(message).toMatch(expected);
    expect(message).toContain('\n  fix: ');
    expect(message).not.toMatch(/hunter2|2222/);
  },
);

test.each([
  ['YAML', 'kind: A\n', LIMITS.yamlBytes],
  ['JSON', '{"kind": "A"}', LIMITS.jsonBytes],
])('%s past its size is refused', (form, head, most) => {
  const file = path.join(folderWith({ in: head.padEnd(1000) }), 'in');
  fs.truncateSync(file, most + 1);
  expect(() => loadFileView({ files: [file] })).toThrow(
    `is larger than the limit of ${most / 2 ** 20} MB for ${form}`,
  );
});

test.each([
  ['YAML', 'kind: A\ndata: x'],
  ['JSON', '[{"data": "x'],
])('one %s object past its size is refused', (_, head) => {
  expect(refusalOf(head + 'x'.repeat(LIMITS.objectBytes))).toMatch(
    /^in:1: one object is larger than the limit of 64 MB/,
  );
});

test.each([
  ['a no-break space in a block of text', 'kind: A\ndata: |\n  \u00a0a: b\n'],
  ['a no-break space in a quoted key', 'kind: A\n"\u00a0a": b\n'],
  ['a warning that reads as YAML', 'Warning: v1 is deprecated\n'],
])('%s is not refused', (_, text) => {
  expect(viewOf({ in: `${text}---\n${DEPLOYMENT}` }).workloads).toHaveLength(1);
});

test('YAML is refused once it holds too many values', () => {
  // The real limit takes gigabytes to reach.
  const limit = jest.replaceProperty(LIMITS as { yamlValues: number }, 'yamlValues', 100);
  try {
    expect(refusalOf(`kind: A\ndata: [${'x,'.repeat(100)}]`)).toMatch(/^in: .* keys and values/);
  } finally {
    limit.restore();
  }
});

test('a path that gives nothing to read is refused', () => {
  const folder = folderWith({ 'README.md': '' });
  expect(() => loadFileView({ files: [folder] })).toThrow('holds no .yaml, .yml or .json file');
  expect(() => loadFileView({ files: [path.join(folder, 'dist')] })).toThrow(
    'dist: does not exist',
  );
  expect(() => loadFileView({ files: ['https://example.com/a.yaml'] })).toThrow('is a URL');
});

test.each([
  ['no template', DEPLOYMENT.replace(/ {2}template:[^]*/, '  replicas: 1\n'), 'spec.template.spec'],
  [
    'a template beside its spec',
    DEPLOYMENT.replace(/^ {2}(?=template| )/gm, ''),
    'spec.template.spec',
  ],
  ['tolerations one level up', `${DEPLOYMENT}    tolerations: []\n`, 'spec.template.tolerations'],
  [
    'tolerations in a container',
    `${DEPLOYMENT}        tolerations: []\n`,
    'spec.template.spec.containers[0].tolerations',
  ],
  [
    'nodeAffinity outside affinity',
    `${DEPLOYMENT}      nodeAffinity: {}\n`,
    'spec.template.spec.nodeAffinity',
  ],
  ['a retired apiVersion', DEPLOYMENT.replace('apps/v1', 'extensions/v1beta1'), 'apiVersion'],
  ['no name', DEPLOYMENT.replace('  name: api\n', ''), 'metadata.name'],
  ['no apiVersion', DEPLOYMENT.replace('apiVersion: apps/v1\n', ''), 'apiVersion'],
  ['its kind in lower case', DEPLOYMENT.replace('Deployment', 'deployment'), 'kind'],
])('a Deployment with %s is a workload that the API server would refuse', (_, text, field) => {
  expect(
    viewOf({ in: text }).workloads.map(({ problems }) =>
      problems.map((problem) => formatPath(problem.field)),
    ),
  ).toEqual([[field]]);
});

describe('an object that is given twice', () => {
  const api = (cpu, metadata = {}) => {
    const object = workloadObject('Deployment', 'api', { nodeSelector: { cpu } });
    return { ...object, metadata: { ...object.metadata, ...metadata } };
  };
  const selected = (files) =>
    viewOf(files).workloads.map(({ pod }) => pod.nodeSelector[0].values[0]);

  test('counts once when it is the same', () => {
    const view = viewOf({ a: [api('x'), nodeObject('n')], b: dump([api('x'), nodeObject('n')]) });
    expect([view.workloads.length, view.inventory.nodes.size]).toEqual([1, 1]);
  });

  test('is judged both ways when two manifests differ', () => {
    expect(selected({ a: api('x'), b: api('y') })).toEqual(['x', 'y']);
  });

  test('counts as its manifest has it rather than a dump, in either order', () => {
    expect(selected({ a: api('old', { uid: '1' }), b: api('new') })).toEqual(['new']);
    expect(selected({ a: api('new'), b: api('old', { uid: '1' }) })).toEqual(['new']);
  });

  describe('and is a setting', () => {
    const priority = (value, metadata = {}) => ({
      apiVersion: 'scheduling.k8s.io/v1',
      kind: 'PriorityClass',
      metadata: { name: 'high', ...metadata },
      value,
    });
    const inBothOrders = (a, b) =>
      [viewOf({ a, b }), viewOf({ b, a })].map(({ inventory, missing }) => [
        inventory.priorityClasses.get('high').value,
        missing.filter(({ reason }) => reason.includes('give only one')).length,
      ]);

    test.each([
      ['a manifest wins over a dump', priority(1, { uid: '1' }), priority(2), [2, 0]],
      ['equal manifests count once', priority(1), priority(1, { labels: { a: 'b' } }), [1, 0]],
      ['manifests that differ make the view partial', priority(1), priority(2), [1, 1]],
    ])('%s, in either order', (_, a, b, expected) => {
      expect(inBothOrders(a, b)).toEqual([expected, expected]);
    });
  });

  test('is refused when it is a node that differs', () => {
    expect(refusalOf(nodeObject('n', { unschedulable: true }), { a: nodeObject('n') })).toMatch(
      /^in:5: .* a:1 has the same node with other/,
    );
  });
});
