import { spawnSync } from 'node:child_process';
import { CLI, folderWith } from '../support/cli';
import { times } from '../support/dice';
import { nodeObject, workloadObject } from '../support/objects';

const cwd = folderWith({
  'in.json': [
    ...times(100, (index) => nodeObject(`node-${index}`)),
    ...times(200, (index) => workloadObject('Deployment', `app-${index}`)),
  ],
});

/** Runs a line of shell, in which `placement` is the command line. */
function shell(line) {
  const script = `set -o pipefail; placement() { "$NODE" "$CLI" "$@"; }; ${line}`;
  const env = { ...process.env, NODE: process.execPath, CLI };
  const { status, stdout, stderr } = spawnSync('bash', ['-c', script], { cwd, env });
  return { status, stdout: String(stdout), stderr: String(stderr) };
}

test.each([
  ['a full disk', 'placement check -f in.json > /dev/full'],
  ['a full disk, for the help', 'placement --help > /dev/full'],
  ['a disk that fills up midway', 'ulimit -f 1; placement where -f in.json -o html > map.html'],
])('%s is an error', (_, line) => {
  expect(shell(line)).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/^error: standard output: could not be written in full.*\n.*\n$/),
  });
});

test('a reader that leaves early is no error', () => {
  const outcome = shell('placement where -f in.json -o json | head -1');
  expect(outcome).toEqual({ status: 0, stdout: '{\n', stderr: '' });
});

test('a slow reader gets everything', () => {
  const { stdout } = shell('placement where -f in.json -o json | { read -r; sleep 0.2; cat; }');
  expect(JSON.parse(`{${stdout}`).workloads).toHaveLength(200);
});
