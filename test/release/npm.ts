import { spawn, spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { freePorts } from '../cluster/support/control-plane';
import { until } from '../cluster/support/wait';
import { ROOT, scratch } from '../support/scratch';

export const BIN = path.join(ROOT, 'node_modules', '.bin');

/**
 * Our environment, less what `npm run` has told it about this repository, and with our own build
 * tools on the path.
 */
export const CLEAN_ENV = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^npm_(package|lifecycle|config_(local_)?prefix)/i.test(name),
    ),
  ),
  PATH: `${BIN}${path.delimiter}${process.env.PATH}`,
  npm_config_audit: 'false',
  npm_config_fund: 'false',
  npm_config_update_notifier: 'false',
};

/** An environment in which npm reaches this registry directly. */
export function envWithRegistry(url) {
  const others = Object.entries(CLEAN_ENV).filter(
    ([name]) => !/proxy|^npm_config_(registry|userconfig|cache)$/i.test(name),
  );
  return { ...Object.fromEntries(others), npm_config_registry: url };
}

/** Runs a program and gives its output. A failure throws. */
export function run(cwd, command, args, env = CLEAN_ENV) {
  const { status, stdout, stderr, error } = spawnSync(command, args, {
    cwd,
    env,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  if (status !== 0) {
    throw new Error(
      `${command} ${args.join(' ')} failed in ${cwd}:\n${error ?? ''}${stdout}${stderr}`,
    );
  }
  return stdout;
}

/** Packs a folder as it is, and gives the tarball's path. */
export function pack(folder) {
  const destination = scratch();
  run(destination, 'npm', ['pack', '--ignore-scripts', folder]);
  return path.join(destination, fs.readdirSync(destination)[0]);
}

export function packInstalled(...names) {
  return names.map((name) => pack(path.join(ROOT, 'node_modules', name)));
}

export function editJson(file, edit) {
  fs.writeFileSync(file, JSON.stringify(edit(JSON.parse(fs.readFileSync(file, 'utf8')))));
}

/**
 * Starts Verdaccio on loopback with no uplink, and gives an environment in which npm knows no other
 * registry.
 */
export async function startRegistry() {
  const folder = scratch();
  const [port] = await freePorts(1);
  const url = `http://127.0.0.1:${port}/`;
  const config = {
    storage: './storage',
    uplinks: {},
    web: { enable: false },
    max_body_size: '50mb',
    packages: { '**': { access: '$all', publish: '$all' } },
  };
  fs.writeFileSync(path.join(folder, 'config.yaml'), JSON.stringify(config));
  fs.writeFileSync(path.join(folder, 'npmrc'), `${url.replace('http:', '')}:_authToken=unused\n`);
  const server = spawn(
    path.join(BIN, 'verdaccio'),
    ['-c', 'config.yaml', '-l', `127.0.0.1:${port}`],
    { cwd: folder, stdio: 'ignore' },
  );
  await until('the registry', () =>
    fetch(`${url}-/ping`).then(
      ({ ok }) => ok,
      () => false,
    ),
  );
  const env = {
    ...envWithRegistry(url),
    npm_config_userconfig: path.join(folder, 'npmrc'),
    npm_config_cache: path.join(folder, 'cache'),
  };
  return {
    env,
    stop: () => new Promise((resolve) => server.once('exit', resolve).kill('SIGKILL')),
  };
}
