import * as fs from 'node:fs';
import * as path from 'node:path';
import * as ts from 'typescript';
import { markdownFiles } from './pages';
import * as library from '../../src';
import { examplesIn } from '../support/examples';
import { ROOT, scratch } from '../support/scratch';

/**
 * What a fragment may use without saying so: the quick start's names. A block that imports from our
 * package stands alone.
 */
const FRAGMENT_SETTING = `
import { ApiObject, App, Chart, Duration, Helm, JsonPatch, Size } from 'cdk8s';
import * as kplus from 'cdk8s-plus-28';
import { Construct } from 'constructs';
import { ${Object.keys(library).join(', ')}, INodePool } from 'cdk8s-placement';
declare const app: App, chart: Chart, api: kplus.Deployment, logs: kplus.DaemonSet;
`;
const AMBIENT = `
declare const cluster: import('cdk8s-placement').Cluster;
declare const general: import('cdk8s-placement').INodePool, billing: typeof general, gpu: typeof general;
`;

function errorsIn(files) {
  const options = {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    module: ts.ModuleKind.Node16,
    target: ts.ScriptTarget.ES2022,
    types: ['node', 'jest'],
  };
  const program = ts.createProgram(files, options);
  return files
    .flatMap((file) => ts.getPreEmitDiagnostics(program, program.getSourceFile(file)))
    .map(
      ({ file, messageText }) =>
        `${path.basename(file?.fileName ?? '')}: ${ts.flattenDiagnosticMessageText(messageText, ' ')}`,
    );
}

test('the examples, and every TypeScript block of the README and the docs, compile against the built package', () => {
  const folder = scratch(path.join(ROOT, '.scratch'));
  const write = (name, text) => {
    fs.writeFileSync(path.join(folder, name), text);
    return path.join(folder, name);
  };
  const blocks = markdownFiles().flatMap(({ name, text }) =>
    [...text.matchAll(/^```ts\n([^]*?)^```/gm)].map(([, code], index) => {
      const setting = /from '(cdk8s-placement|cdk8s)'/.test(code)
        ? ''
        : FRAGMENT_SETTING.replace(/, api: [^,]*/, code.includes('const api') ? '' : '$&');
      return write(`${name.replace(/\W/g, '-')}-${index}.ts`, setting + code);
    }),
  );
  const examples = [...examplesIn(), ...examplesIn('platforms')].map((name) =>
    path.join(ROOT, 'examples', name, 'main.ts'),
  );
  const broken = write('broken.ts', `${FRAGMENT_SETTING}gpu.place(api, { gpu: 1 });`);

  expect(blocks.length).toBeGreaterThan(20);
  expect(errorsIn([write('ambient.d.ts', AMBIENT), ...blocks, ...examples, broken])).toEqual([
    expect.stringMatching(/^broken.ts: .*'gpus'/),
  ]);
});
