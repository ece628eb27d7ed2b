import * as fs from 'node:fs';
import * as path from 'node:path';
import fc from 'fast-check';
import { dump } from 'js-yaml';
import { findSyntaxError } from '../../src/input/json-syntax';
import { loadFileView } from '../../src/input/load-view';
import { readJson } from '../../src/input/read-json';
import { readYaml } from '../../src/input/read-yaml';
import { folderWith } from '../support/cli';
import { dedicatedTo, placedOn, viewOf } from '../support/input';
import { asking, nodeObject, workloadObject } from '../support/objects';

const NODES = [nodeObject('a'), nodeObject('b', dedicatedTo('gpu'))];
const API = workloadObject('Deployment', 'api', { ...placedOn('gpu'), ...asking({ cpu: '2' }) });
const ITEMS = [...NODES, API];
const LIST = { apiVersion: 'v1', items: ITEMS, kind: 'List' };
const JSON_LIST = JSON.stringify(LIST, undefined, 4);
const DOCUMENTS = ITEMS.map((item) => dump(item)).join('---\n');
const BARE_NODES = NODES.map(({ kind: _kind, apiVersion: _version, ...rest }) => rest);
const pretty = (value) => JSON.stringify(value, undefined, 2);
const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');

const content = ({ inventory, workloads }) =>
  [...inventory.nodes.values(), ...workloads].map((item) => ({ ...item, source: undefined }));
const CLEAN = content(viewOf({ in: JSON_LIST }));

test('the clean file holds two nodes and a workload', () => {
  expect(CLEAN.map(({ name }) => name)).toEqual(['a', 'b', 'api']);
});

test.each(
  Object.entries({
    'a YAML List': dump(LIST),
    'a YAML List as kubectl indents it': dump(LIST, { noArrayIndent: true }),
    'a YAML List with comments between items': dump(LIST, { noArrayIndent: true }).replace(
      /^- /gm,
      '# next\n\n- ',
    ),
    'YAML documents': DOCUMENTS,
    'empty documents, comments and end markers': `# head\n---\n---\n# only this\n--- # tail\n${DOCUMENTS}...\n---\n`,
    'a directive': `%YAML 1.1\n---\n${DOCUMENTS}`,
    'what Helm prints before a pulled chart': `Pulled: registry.example.com/a:1\nDigest: sha256:0\n---\n${DOCUMENTS}`,
    'a YAML array': dump(ITEMS),
    'flow-style YAML': dump(LIST, { flowLevel: 0 }),
    'JSON documents between markers': ITEMS.map((item) => JSON.stringify(item)).join('\n---\n'),
    'a JSON array': JSON.stringify(ITEMS),
    'concatenated JSON': ITEMS.map((item) => JSON.stringify(item, undefined, 2)).join(''),
    'JSON lines': ITEMS.map((item) => `${JSON.stringify(item)}\n`).join(''),
    'joined files, each with a byte order mark': ITEMS.map(
      (item) => `\ufeff${JSON.stringify(item)}`,
    ).join(''),
    'lists in a list': JSON.stringify({
      kind: 'List',
      items: [{ kind: 'List', items: NODES }, API],
    }),
    'a NodeList with its kind first':
      JSON.stringify({ kind: 'NodeList', apiVersion: 'v1', items: BARE_NODES }) +
      JSON.stringify(API),
    'a NodeList with its kind last':
      JSON.stringify({ apiVersion: 'v1', items: BARE_NODES, kind: 'NodeList' }) +
      JSON.stringify(API),
    'a YAML NodeList': `${dump({ apiVersion: 'v1', items: BARE_NODES, kind: 'NodeList' })}---\n${dump(API)}`,
    'CRLF and a byte order mark': `\ufeff${dump(LIST).replaceAll('\n', '\r\n')}`,
    'UTF-16 YAML': utf16(DOCUMENTS.replaceAll('\n', '\r\n')),
    'UTF-16 JSON': utf16(JSON_LIST),
    'big-endian UTF-16': utf16(JSON_LIST).swap16(),
    'JSON with a byte order mark': `\ufeff${JSON_LIST}`,
    'joined YAML files, each with a byte order mark': ITEMS.map(
      (item) => `\ufeff---\n${dump(item)}`,
    ).join(''),
    'numbers as quantities': DOCUMENTS.replace(/'(\d+)'/g, '$1'),
    'a repeated key': DOCUMENTS.replace('  name: api\n', '  name: old\n  name: api\n'),
    'unrelated kinds': `${DOCUMENTS}---\nkind: ConfigMap\napiVersion: v1\nmetadata: {name: c}\ndata:\n  a: |\n    {{ $labels.pod }}\n    ---\n  b: !Ref c\n`,
    'an anchor and a merge key across items': dump(LIST, { noRefs: true })
      .replace('    status:\n', '    status: &size\n')
      .replace(/ {4}status:\n(.*\n){4}/, '    status:\n      <<: *size\n'),
  }),
)('%s reads like the clean file', (_, text) => {
  expect(content(viewOf({ in: text }))).toEqual(CLEAN);
});

test('a folder is read to any depth, once, without hidden or unrelated files', () => {
  const folder = folderWith({
    'a/b/nodes.JSON': NODES,
    'api.yml': dump(API),
    'values.yaml': 'replicas: 2',
    'README.md': '{{',
    '.git/x.yaml': '{{',
  });
  fs.symlinkSync(folder, path.join(folder, 'a/loop'));
  expect(content(loadFileView({ files: [folder, path.join(folder, 'api.yml')] }))).toEqual(CLEAN);
});

test.each([
  ['JSON', JSON_LIST, /^ {8}\{/],
  ['a YAML List', dump(LIST), /^ {2}- /],
  [
    'a YAML List with an anchor',
    dump(LIST).replace('kind: Node', 'kind: &k Node').replace('kind: Node', 'kind: *k'),
    /^ {2}- /,
  ],
  ['YAML documents', `# head\n---\n\n${DOCUMENTS}`, /^apiVersion/],
])('each object of %s has its line', (_, text, start) => {
  const { inventory, workloads } = viewOf({ in: text });
  const lines = text.split('\n').flatMap((line, index) => (start.test(line) ? [index + 1] : []));
  expect([...inventory.nodes.values(), ...workloads].map(({ source }) => source.line)).toEqual(
    lines,
  );
});

test.each([
  ['YAML', dump],
  ['JSON', JSON.stringify],
])('__proto__ is a label like any other in %s', (_, write) => {
  const node = JSON.parse(
    '{"kind":"Node","__proto__":{"x":1},"metadata":{"name":"constructor","labels":{"__proto__":"a"}}}',
  );
  expect([...viewOf({ in: write(node) }).inventory.nodes.get('constructor').labels]).toEqual([
    ['__proto__', 'a'],
  ]);
  expect(({} as any).x).toBeUndefined();
});

describe('properties', () => {
  const items = fc
    .array(
      fc.record({
        kind: fc.constant('A'),
        data: fc.jsonValue({ stringUnit: 'grapheme', maxDepth: 3 }),
      }),
      { maxLength: 4 },
    )
    .map((values) => JSON.parse(JSON.stringify(values)));
  const collect = (read) => {
    const values = [];
    read(({ value }) => values.push(value));
    return values;
  };

  test('JSON gives the same items wherever its chunks break', () => {
    fc.assert(
      fc.property(
        items,
        fc.integer({ min: 1, max: 40 }),
        fc.constantFrom(0, 4, '\t'),
        (values, size, indent) => {
          const bytes = Buffer.from(
            JSON.stringify({ items: values, kind: 'List', n: 12 }, undefined, indent),
          );
          const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, i) =>
            bytes.subarray(i * size, (i + 1) * size),
          );
          expect(collect((take) => readJson('in', chunks.values(), take))).toEqual(values);
        },
      ),
      { seed: 1, numRuns: 300 },
    );
  });

  test('JSON that is cut anywhere is refused as cut off', () => {
    const bytes = Buffer.from(
      JSON.stringify(
        { items: [{ kind: 'A', a: [1.5, true, null, 'x\n\u0001'] }, { kind: 'B' }], kind: 'List' },
        undefined,
        1,
      ),
    );
    for (let length = 1; length < bytes.length; length++) {
      expect(() => readJson('in', [bytes.subarray(0, length)].values(), () => undefined)).toThrow(
        /^in:\d+: .*cut off/,
      );
    }
  });

  test('the search for a syntax error agrees with JSON.parse', () => {
    fc.assert(
      fc.property(
        fc.json({ maxDepth: 2 }),
        fc.nat(),
        fc.constantFrom(...'{}[]",:\\ 0e-x\n'),
        (json, at, character) => {
          const text = `[${json.slice(0, at % json.length)}${character}${json.slice((at % json.length) + 1)}]`;
          if (findSyntaxError(text, false)) expect(() => JSON.parse(text)).toThrow();
          else expect(() => JSON.parse(text)).not.toThrow();
        },
      ),
      { seed: 2, numRuns: 500 },
    );
  });

  test.each([
    ['a YAML List', (objects) => dump({ items: objects, kind: 'List' })],
    ['a YAML array', (objects) => dump(objects, { noArrayIndent: true })],
    ['YAML documents', (objects) => objects.map((object) => dump(object)).join('---\n')],
    [
      'flow-style YAML',
      (objects) => objects.map((object) => `--- # c\n${pretty(object)}  \n`).join(''),
    ],
    ['a JSON List', (objects) => pretty({ items: objects, kind: 'List' })],
    ['JSON lists in a list', (objects) => pretty([{ items: objects, kind: 'List' }])],
  ])('a field of %s is found on its line, at any depth', (form, write) => {
    const step = fc.oneof(fc.constantFrom('a', 'items', 'b c'), fc.nat(2));
    const nest = (inner, key) =>
      typeof key === 'number' ? [...Array(key).fill(null), inner, 'x'] : { z: [{}], [key]: inner };
    fc.assert(
      fc.property(
        fc.array(fc.array(step, { maxLength: 4 }), { minLength: 1, maxLength: 3 }),
        (paths) => {
          const objects = paths.map((steps, i) => ({
            kind: 'A',
            spec: steps.reduceRight(nest, { needle: `needle-${i}` }),
          }));
          const text = write(objects);
          const lines = [];
          const take = ({ lineOf }) =>
            lines.push(lineOf(['spec', ...paths[lines.length], 'needle']));
          if (form.includes('YAML')) readYaml('in', text, take);
          else readJson('in', [Buffer.from(text)].values(), take);
          expect(lines).toEqual(
            paths.map(
              (_, i) => text.split('\n').findIndex((line) => line.includes(`needle-${i}`)) + 1,
            ),
          );
        },
      ),
      { seed: 4, numRuns: 100 },
    );
  });

  test('a YAML List gives its items, whatever text they hold', () => {
    const text = fc
      .array(
        fc.constantFrom(
          '- a',
          '---',
          'items:',
          'kind: B',
          '\n',
          ' ',
          '#',
          '"',
          '&x',
          '*x',
          '{{ y }}',
        ),
      )
      .map((parts) => parts.join(''));
    fc.assert(
      fc.property(
        fc.array(fc.record({ kind: fc.constant('A'), text }, { noNullPrototype: true })),
        fc.boolean(),
        (values, noArrayIndent) => {
          expect(
            collect((take) =>
              readYaml('in', dump({ items: values, kind: 'List' }, { noArrayIndent }), take),
            ),
          ).toEqual(values);
        },
      ),
      { seed: 3, numRuns: 300 },
    );
  });
});
