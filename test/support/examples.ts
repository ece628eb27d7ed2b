import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { ROOT, scratch } from './scratch';

/** The apps directly under a folder of `examples`, as paths from there. */
export function examplesIn(folder = '.') {
  return fs
    .readdirSync(path.join(ROOT, 'examples', folder))
    .map((name) => path.posix.join(folder, name))
    .filter((name) => fs.existsSync(path.join(ROOT, 'examples', name, 'cdk8s.yaml')));
}

/** The text of every file under a folder that is not hidden, by relative path. */
export function filesIn(folder) {
  const names = fs.existsSync(folder)
    ? fs.readdirSync(folder, { recursive: true }).map(String).sort()
    : [];
  return Object.fromEntries(
    names
      .filter(
        (name) =>
          !path.basename(name).startsWith('.') && fs.statSync(path.join(folder, name)).isFile(),
      )
      .map((name) => [name, fs.readFileSync(path.join(folder, name), 'utf8')]),
  );
}

/** Runs the real `cdk8s synth` in a folder. */
export function cdk8sSynth(folder, ...args) {
  return synthWith(folder, 'cdk8s', ['synth', '--no-check-upgrade', ...args]);
}

/** Runs only the app, which takes half as long as through cdk8s-cli and npx. */
export function runApp(folder) {
  return synthWith(folder, process.execPath, ['--require', 'tsx/cjs', 'main.ts']);
}

function synthWith(folder, program, args) {
  const bin = path.join(ROOT, 'node_modules', '.bin');
  const env = { ...process.env, PATH: `${bin}${path.delimiter}${process.env.PATH}` };
  const { status, stdout, stderr } = spawnSync(program, args, {
    cwd: folder,
    env,
    encoding: 'utf8',
  });
  return {
    folder,
    status,
    stdout,
    stderr,
    manifests: filesIn(path.join(folder, 'dist')),
    poolFiles: filesIn(path.join(folder, 'dist-pools')),
  };
}

export function synthExample(name, edit = undefined) {
  return cdk8sSynth(copyOfExample(name, edit));
}

/** It stays inside the repository, where `cdk8s-placement` resolves to `lib`. */
export function copyOfExample(name, edit = (source) => source) {
  const folder = scratch(path.join(ROOT, '.scratch'));
  fs.cpSync(path.join(ROOT, 'examples', name), folder, {
    recursive: true,
    filter: (file) => !/^dist/.test(path.basename(file)),
  });
  const main = path.join(folder, 'main.ts');
  fs.writeFileSync(main, edit(fs.readFileSync(main, 'utf8')));
  return folder;
}
