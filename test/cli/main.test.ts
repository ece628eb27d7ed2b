import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { version } from '../../package.json';
import { stdoutPaint, withProgress } from '../../src/cli/terminal';
import { CLI, cli, cliOn, folderWith } from '../support/cli';
import { nodeObject, workloadObject } from '../support/objects';
import { ROOT, scratch } from '../support/scratch';

const API = workloadObject('Deployment', 'api');

test('--version prints the version of the package', () => {
  expect(cli(['--version'])).toEqual({ status: 0, stdout: `${version}\n`, stderr: '' });
});

test('--help names every command as kubectl would call it', () => {
  const link = path.join(scratch(), 'kubectl-placement');
  fs.symlinkSync(CLI, link);
  const { stdout } = spawnSync(process.execPath, [link, '--help'], {
    encoding: 'utf8',
  });
  expect(stdout).toMatch(
    /^Usage: kubectl placement [^]*check[^]*where[^]*explain[^]*audit[^]*plan[^]*import/,
  );
});

test('the compiled command line writes a map that holds the script and style', () => {
  const { stdout } = cliOn([nodeObject('a'), API], ['where', '-o', 'html']);
  const folder = path.join(ROOT, 'src/report/map/browser');
  const names = fs.readdirSync(folder).filter((name) => /\.(js|css)$/.test(name));
  expect(names).toEqual(expect.arrayContaining(['map.js', 'map.css']));
  for (const name of names) {
    expect(stdout).toContain(fs.readFileSync(path.join(folder, name), 'utf8'));
  }
});

describe('--message -', () => {
  const EVENT = '0/3 nodes are available: 3 Insufficient cpu.';
  const explain = (input) => cli(['explain', '--message', '-'], { input });

  test.each([
    ['UTF-8', Buffer.from(`\ufeff${EVENT}`)],
    ['big-endian UTF-16', Buffer.from(`\ufeff${EVENT}`, 'utf16le').swap16()],
  ])('reads %s by its byte order mark', (_, input) => {
    expect(explain(input)).toEqual({ ...explain(EVENT), status: 0 });
  });

  test('refuses UTF-16 with no mark, as for a file', () => {
    expect(explain(Buffer.from(EVENT, 'utf16le'))).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/^error: <stdin>:1: .*byte order mark/),
    });
  });
});

test.each([
  [[], 'Usage:'],
  [['-n', 'shop'], 'Usage:'],
  [['chek'], 'Did you mean check?'],
  [['check', '-o', 'xml'], 'Allowed choices are text, wide, json, yaml, sarif, markdown'],
  [['check', '-f', 'x', '--context', 'prod'], 'add --live'],
  [['check', '-f', 'x', '-l', 'a in b'], '-l: the selector'],
  [['check', '-f', 'x', '-n', '../a'], 'is not a namespace'],
  [['check', '-f', 'no\u001b[2Jthing'], 'no\\u001b[2Jthing: does not exist'],
  [['check'], 'kubectl: is not on the PATH'],
])('%j exits with 2 and a message, without a stack', (args, expected) => {
  const { status, stdout, stderr } = cli(args);
  expect([status, stdout]).toEqual([2, '']);
  expect(stderr).toContain(expected);
  expect(stderr).not.toMatch(/^\s+at /m);
});

test.each(['check', 'where'])(
  '%s never passes on input with no workloads or no nodes',
  (command) => {
    expect(cliOn([API], [command])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('holds no nodes or pools'),
    });
    expect(cliOn([nodeObject('a')], [command])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('holds no workloads'),
    });
  },
);

describe('long output', () => {
  const many = Array.from({ length: 300 }, (_, i) => [
    nodeObject(`node-${i}`),
    workloadObject('Deployment', `app-${i}`),
  ]).flat();

  test('arrives whole', () => {
    expect(
      JSON.parse(cliOn(many, ['where', '-o', 'json']).stdout).workloads[299].eligible,
    ).toHaveLength(300);
  });

  test('ends quietly when its reader leaves', async () => {
    const child = spawn(process.execPath, [
      CLI,
      'where',
      '-o',
      'json',
      '-f',
      folderWith({ 'all.json': many }),
    ]);
    let stderr = '';
    child.stderr.on('data', (chunk) => {
      stderr += chunk;
    });
    child.stdout.once('data', () => child.stdout.destroy());
    expect([(await once(child, 'close'))[0], stderr]).toEqual([0, '']);
  });
});

test.each(['check text', 'check json', 'check markdown', 'where text', 'where markdown'])(
  '%s shows an escape in a name as text',
  (how) => {
    const [command, format] = how.split(' ');
    const hostile = workloadObject('Deployment', 'a\u001b[2J\u009b\u202e\nerror', {
      nodeSelector: { a: 'b' },
    });
    const { stdout } = cliOn(
      [nodeObject('a'), { ...hostile, spec: { template: { spec: hostile.spec.template.spec } } }],
      [command, '-o', format],
    );
    expect(stdout).toContain('u001b');
    expect(stdout).not.toMatch(/[\u001b\u009b\u202e]|^error(?! unschedulable)/m);
  },
);

describe('on a terminal', () => {
  const saved = { env: process.env, out: process.stdout.isTTY, err: process.stderr.isTTY };
  const pretend = (isTTY, env = {}) => {
    process.env = env;
    process.stdout.isTTY = process.stderr.isTTY = isTTY;
  };
  afterEach(() => {
    [process.env, process.stdout.isTTY, process.stderr.isTTY] = [saved.env, saved.out, saved.err];
    jest.restoreAllMocks();
  });

  test.each([
    [true, {}, '\u001b[31mx\u001b[0m'],
    [true, { NO_COLOR: '1' }, 'x'],
    [true, { TERM: 'dumb' }, 'x'],
    [false, {}, 'x'],
  ])('being %s with %j paints %j', (isTTY, env, expected) => {
    pretend(isTTY, env);
    expect(stdoutPaint()('red', 'x')).toBe(expected);
  });

  test.each([
    [true, ['\r\u001b[Kslow', '\r\u001b[K']],
    [false, []],
  ])('being %s shows progress as %j', async (isTTY, expected) => {
    pretend(isTTY);
    const write = jest.spyOn(process.stderr, 'write').mockReturnValue(true);
    const now = jest.spyOn(Date, 'now').mockReturnValue(0);
    await withProgress((report) => {
      report('quick');
      now.mockReturnValue(1000);
      report('slow');
    });
    expect(write.mock.calls.flat()).toEqual(expected);
  });
});
