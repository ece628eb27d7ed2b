import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { CLUSTERS } from './plan-cluster';
import { ruleIds } from '../compatibility/surface';
import { cliOn } from '../support/cli';
import { ROOT } from '../support/scratch';

const EXAMPLE = /(<!-- cluster: (\w+) -->\n```console\n\$ cdk8s-placement (.*)\n)[^]*?(?=```\n)/g;

const read = (file) => fs.readFileSync(path.join(ROOT, file), 'utf8');

// With UPDATE_DOCS=1, the pages are rewritten to show what the command prints now.
test.each(['docs/cli/plan.md', 'docs/guides/maintenance.md'])(
  '%s shows what the command prints',
  (file) => {
    const page = read(file);
    let examples = 0;
    const fresh = page.replace(EXAMPLE, (_, start, cluster, line) => {
      examples++;
      const args = execFileSync('sh', ['-c', `printf '%s\\n' ${line}`], { encoding: 'utf8' })
        .trimEnd()
        .split('\n');
      const { stdout, stderr } = cliOn(CLUSTERS[cluster], args);
      return start + stdout + stderr;
    });
    if (process.env.UPDATE_DOCS) fs.writeFileSync(path.join(ROOT, file), fresh);
    else expect(page).toBe(fresh);
    expect(examples).toBe(page.match(/^\$ cdk8s-placement/gm).length);
  },
  120_000,
);

test('the reference lists exactly the findings that there are', () => {
  const listed = Array.from(
    read('docs/cli/plan.md').matchAll(/^\| `([a-z-]+)` \| (?:error|warning|info)/gm),
    ([, rule]) => rule,
  );
  expect(new Set(listed)).toEqual(new Set(ruleIds().plan));
});
