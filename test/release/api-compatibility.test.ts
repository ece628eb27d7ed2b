import * as fs from 'node:fs';
import * as path from 'node:path';
import { editJson, run } from './npm';
import { ROOT, scratch } from '../support/scratch';

const git = (...args) => run(ROOT, 'git', args).trim();

// jsii-diff finds the peers only from a folder inside the repository.
const insideRepository = () => scratch(path.join(ROOT, '.scratch'));
const compare = (folder) => run(ROOT, 'jsii-diff', [folder, '.', '--error-on=all']);

/**
 * Every commit on main is a release, and each change to the API changes API.md. So the last
 * released API is that of main's newest such commit, or of the one before it when we are on that
 * commit. The first release guards the gaps.
 */
function releasedCommits() {
  const main = git('branch', '--remotes', '--list', 'origin/main')
    ? git('merge-base', 'HEAD', 'origin/main')
    : 'HEAD';
  const commits = git('log', '--first-parent', '--format=%H', main, '--', 'API.md')
    .split('\n')
    .filter(Boolean);
  return [...new Set([...commits.slice(0, 2), ...commits.slice(-1)])];
}

/** Building a commit is slow, and shows nothing if its API is today's. */
const hasOtherApi = (commit) => git('diff', '--name-only', commit, '--', 'API.md') !== '';

test('the whole history is here', () => {
  expect(git('rev-parse', '--is-shallow-repository')).toBe('false');
  expect(releasedCommits()).not.toEqual([]);
});

test('a program written against a released commit still compiles', () => {
  for (const commit of releasedCommits().filter(hasOtherApi)) {
    const folder = insideRepository();
    git('archive', '--output', path.join(folder, 'source.tar'), commit);
    run(folder, 'tar', ['xf', 'source.tar']);
    run(folder, 'jsii', ['--silence-warnings=reserved-word']);
    expect(() => compare(folder)).not.toThrow();
  }
});

test('the comparison notices a method that has gone', () => {
  const folder = insideRepository();
  for (const name of ['package.json', '.jsii']) {
    fs.copyFileSync(path.join(ROOT, name), path.join(folder, name));
  }
  editJson(path.join(folder, '.jsii'), (assembly) => {
    assembly.types['cdk8s-placement.Cluster'].methods.push({
      name: 'onceOffered',
      docs: { stability: 'experimental' },
    });
    return assembly;
  });
  expect(() => compare(folder)).toThrow(/onceOffered.*has been removed/);
});
