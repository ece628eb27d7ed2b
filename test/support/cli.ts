import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { ROOT, scratch } from './scratch';

export const CLI = path.join(ROOT, 'lib/cli/main.js');

/**
 * Runs the compiled command line, and returns its `status`, `stdout` and `stderr`.
 * Without an `env`, such as a control plane's, it finds no kubectl and so cannot reach any cluster.
 */
export function cli(
  args,
  { input = undefined, env = { PATH: path.join(ROOT, 'test/support') }, cwd = ROOT }: any = {},
) {
  const { status, stdout, stderr, error } = spawnSync(process.execPath, [CLI, ...args], {
    input,
    env,
    cwd,
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
  });
  // The command may refuse its input before it has read all of it.
  if (error && (error as any).code !== 'EPIPE') throw error;
  return { status, stdout, stderr };
}

/** Runs it with these objects on standard input. */
export function cliOn(objects, args, options = {}) {
  return cli([...args, '-f', '-'], {
    ...options,
    input: JSON.stringify({ apiVersion: 'v1', kind: 'List', items: objects }),
  });
}

/** A new folder that holds these files. What is not text or bytes is written as JSON. */
export function folderWith(files) {
  const folder = scratch();
  for (const [name, content] of Object.entries<any>(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(
      path.join(folder, name),
      typeof content === 'string' || Buffer.isBuffer(content)
        ? content
        : JSON.stringify(content, undefined, 2),
    );
  }
  return folder;
}
