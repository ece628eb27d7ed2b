import * as fs from 'node:fs';
import * as path from 'node:path';
import { copyOfExample, examplesIn, runApp } from '../support/examples';
import { ROOT } from '../support/scratch';

const EXAMPLES = examplesIn('platforms').map((example) => path.basename(example));
const read = (...parts) => fs.readFileSync(path.join(ROOT, ...parts), 'utf8');

function blocks(page, languages) {
  return [...page.matchAll(new RegExp(`^\`\`\`(?:${languages})\\n([^]*?)^\`\`\`$`, 'gm'))].map(
    (match) => match[1],
  );
}

test('every platform has a page and an example, and the overview links to the page', () => {
  const pages = fs
    .readdirSync(path.join(ROOT, 'docs', 'provisioners'))
    .map((file) => path.basename(file, '.md'));
  expect(pages.sort()).toEqual([...EXAMPLES, 'README', 'writing-a-provisioner'].sort());
  for (const name of EXAMPLES) {
    expect(read('docs', 'provisioners', 'README.md')).toContain(`](${name}.md)`);
  }
});

test.each(EXAMPLES)('%s has the cdk8s.yaml of the quick start, which cdk8s-cli runs', (name) => {
  const config = (...folder) => read('examples', ...folder, 'cdk8s.yaml');
  expect(config('platforms', name)).toBe(config('quick-start'));
});

test.each(EXAMPLES)('%s synthesizes with no finding, to the output that its page shows', (name) => {
  const { status, stderr, manifests, poolFiles } = runApp(copyOfExample(`platforms/${name}`));
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  const files = Object.entries<string>({ ...manifests, ...poolFiles });
  for (const [file, text] of files) expect(text).toMatchSnapshot(file);

  const page = read('docs', 'provisioners', `${name}.md`);
  expect(read('examples', 'platforms', name, 'main.ts')).toContain(blocks(page, 'ts')[0]);
  const shown = blocks(page, 'yaml|json|bash');
  expect(shown).not.toEqual([]);
  for (const block of shown) expect(files.map(([, text]) => text).join('')).toContain(block);
});
