import { once } from 'node:events';
import * as fs from 'node:fs';
import * as http from 'node:http';
import { AddressInfo } from 'node:net';
import * as path from 'node:path';
import { envWithRegistry, run } from './npm';
import { ROOT, scratch } from '../support/scratch';

/** The published packages of our lock file. A bundled one has no tarball, and so no digest. */
function lockedPackages() {
  const { packages } = JSON.parse(fs.readFileSync(path.join(ROOT, 'package-lock.json'), 'utf8'));
  return Object.entries<any>(packages)
    .filter(([, { integrity }]) => integrity)
    .map(([folder, entry]) => ({ name: folder.split('node_modules/').at(-1), ...entry }));
}

/** Where npm's cache keeps the content that has this digest. */
function cachePath(integrity) {
  const [algorithm, base64] = integrity.split('-');
  const hex = Buffer.from(base64, 'base64').toString('hex');
  return `/_cacache/content-v2/${algorithm}/${hex.slice(0, 2)}/${hex.slice(2, 4)}/${hex.slice(4)}`;
}

/** What a registry answers for a package's name. */
function listingOf(name, packages, host) {
  const locked = packages.filter((each) => each.name === name);
  if (locked.length === 0) return undefined;
  const versions = locked.map(({ integrity, ...manifest }) => {
    const tarball = `http://${host}${cachePath(integrity)}`;
    return [manifest.version, { ...manifest, dist: { integrity, tarball } }];
  });
  // A package may ask for a tag in place of a range, as Verdaccio does with node-fetch@cjs.
  const tags = packages
    .map(({ dependencies }) => dependencies?.[name] ?? '')
    .filter((wanted) => /^[a-z]+$/.test(wanted))
    .map((tag) => [tag, locked[0].version]);
  return { name, versions: Object.fromEntries(versions), 'dist-tags': Object.fromEntries(tags) };
}

/**
 * Starts a registry on loopback that offers the versions in our lock file, and gives the
 * environment of a user who has Node and none of our tools.
 *
 * The tarballs come from the cache that `npm ci` has filled, so the real cdk8s-cli installs without
 * its many dependencies being packed and published first.
 */
export async function serveLockFile() {
  const packages = lockedPackages();
  const cache = run(ROOT, 'npm', ['config', 'get', 'cache']).trim();
  const tarballs = new Set(
    packages
      .map(({ integrity }) => cachePath(integrity))
      .filter((file) => fs.existsSync(cache + file)),
  );
  const server = http.createServer(({ url, headers }, response) => {
    const body = tarballs.has(url)
      ? fs.readFileSync(cache + url)
      : JSON.stringify(listingOf(decodeURIComponent(url.slice(1)), packages, headers.host));
    response.writeHead(body ? 200 : 404, { 'cache-control': 'no-store' });
    response.end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const { port } = server.address() as AddressInfo;
  const env = {
    ...envWithRegistry(`http://127.0.0.1:${port}/`),
    npm_config_userconfig: path.join(scratch(), 'npmrc'),
    npm_config_cache: cache,
    PATH: process.env.PATH.split(path.delimiter)
      .filter((folder) => path.basename(folder) !== '.bin')
      .join(path.delimiter),
  };
  return { env, stop: () => once(server.close(), 'close') };
}
