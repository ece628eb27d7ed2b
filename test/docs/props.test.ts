import * as fs from 'node:fs';
import * as path from 'node:path';
import * as ts from 'typescript';
import { filesIn } from '../support/examples';
import { ROOT } from '../support/scratch';

/** The interfaces that each page of `docs/constructs` has to list. */
const PAGES = {
  cluster: ['ClusterProps'],
  'cluster-wide-daemon-set': ['ClusterWideDaemonSetProps'],
  'ec2-node-class': ['Ec2NodeClassProps'],
  'gpu-workload': ['GpuWorkloadProps', 'GpuJobProps'],
  'node-pool': ['NodePoolProps', 'GpuNodePoolProps', 'NodePoolAttributes'],
  placement: ['PlaceOptions'],
  'taint-and-toleration': ['TolerationMatchOptions', 'TaintCatalogProps'],
};

const statements = Object.entries<string>(filesIn(path.join(ROOT, 'src/constructs'))).flatMap(
  ([name, text]) => [...ts.createSourceFile(name, text, ts.ScriptTarget.Latest, true).statements],
);
const interfaces = statements.filter(ts.isInterfaceDeclaration);

/** With those that it inherits from our own interfaces, and not from cdk8s-plus. */
function propsOf(name) {
  const { members, heritageClauses = [] } = interfaces.find((each) => each.name.text === name);
  const parents = heritageClauses
    .flatMap(({ types }) => types.map((type) => type.getText()))
    .filter((parent) => !parent.startsWith('kplus.'));
  return [...members.map((member) => member.name.getText()), ...parents.flatMap(propsOf)];
}

/** The names in the first column of the tables that are headed Prop or Option. */
function propsListedIn(page) {
  const text = fs.readFileSync(path.join(ROOT, 'docs/constructs', `${page}.md`), 'utf8');
  return text
    .split('\n\n')
    .filter((block) => /^\| ?(Prop|Option) ?\|/.test(block))
    .flatMap((table) => table.match(/^\|[^|]*/gm))
    .flatMap((cell) => cell.match(/(?<=`)\w+(?=`)/g) ?? []);
}

test.each(Object.entries(PAGES))('the tables of %s.md list exactly its props', (page, names) => {
  expect(new Set(propsListedIn(page))).toEqual(new Set(names.flatMap(propsOf)));
});

test("every construct's props have a page", () => {
  const taken = statements
    .filter(ts.isClassDeclaration)
    .flatMap(({ members }) => members.filter(ts.isConstructorDeclaration))
    .flatMap(({ parameters }) => parameters.filter(({ name }) => name.getText() === 'props'))
    .map(({ type }) => type.getText());
  expect(taken).toContain('ClusterProps');
  expect(Object.values(PAGES).flat()).toEqual(expect.arrayContaining(taken));
});
