import * as fs from 'node:fs';
import * as path from 'node:path';
import * as ts from 'typescript';
import { folderWith } from './support/cli';
import { ROOT } from './support/scratch';

// ESLint's `import/no-cycle` is slow, and passes over `import type`, which ties files together all
// the same.

function importsOf(file) {
  const { importedFiles } = ts.preProcessFile(fs.readFileSync(file, 'utf8'), true, true);
  return importedFiles
    .filter(({ fileName }) => fileName.startsWith('.'))
    .map(({ fileName }) => path.resolve(path.dirname(file), fileName))
    .flatMap((target) => [`${target}.ts`, path.join(target, 'index.ts')])
    .filter((candidate) => fs.existsSync(candidate));
}

function cyclesIn(folder) {
  const cycles = [];
  const finished = new Set();
  const visit = (file, trail) => {
    if (trail.includes(file)) {
      const cycle = [...trail.slice(trail.indexOf(file)), file];
      cycles.push(cycle.map((member) => path.relative(folder, member)).join(' > '));
    } else if (!finished.has(file)) {
      for (const imported of importsOf(file)) visit(imported, [...trail, file]);
      finished.add(file);
    }
  };
  const names = fs.readdirSync(folder, { recursive: true }).map(String).sort();
  for (const name of names.filter((each) => each.endsWith('.ts'))) {
    visit(path.join(folder, name), []);
  }
  return cycles;
}

test('no file in src imports itself by way of others, even for types', () => {
  expect(cyclesIn(path.join(ROOT, 'src'))).toEqual([]);
});

test('a circle of type imports is noticed', () => {
  const folder = folderWith({
    'a.ts': "import type { B } from './b';",
    'b/index.ts': "export type { A } from '../a';",
  });
  expect(cyclesIn(folder)).toEqual(['a.ts > b/index.ts > a.ts']);
});
