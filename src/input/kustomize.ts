/** A kustomize folder's files mean nothing until they are built: a patch may change any field. */
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { devNull } from 'node:os';
import * as path from 'node:path';
import { Take } from './found';
import { complaintIn } from './kubectl';
import { LIMITS } from './limits';
import { readYaml } from './read-yaml';
import { UserError } from '../model/problem';
import { shellWord } from '../model/text';

const FILE_NAMES = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];

/** The file that makes a folder a kustomize folder, if it has one. */
export function kustomizationIn(folder: string): string | undefined {
  return FILE_NAMES.map((name) => path.join(folder, name)).find((file) => existsSync(file));
}

/** Refuses what `-k` names, unless it is a kustomize folder. */
export function requireKustomization(folder: string): void {
  if (kustomizationIn(folder)) return;
  throw UserError.at(folder || '-k', {
    message: 'is not a folder with a kustomization.yaml',
    fix: 'check the path, or give plain manifests with -f',
  });
}

/** Only the user knows which of a repository's bases and overlays goes to this cluster. */
export function refuseUnbuilt(file: string): void {
  if (!FILE_NAMES.includes(path.basename(file))) return;
  const folder = shellWord(path.dirname(file));
  throw UserError.at(file, {
    message: 'is a kustomization, and the files beside it cannot be judged until it is built',
    fix: `name the folder that you deploy, as in -k ${folder}, or an overlay of it`,
  });
}

/** Hands over the objects that a kustomization builds. No file holds them, so none has a line. */
export function readKustomization(file: string, take: Take): void {
  const source = { file };
  const holdsAnything = readYaml(file, build(path.dirname(file)), ({ value }) =>
    take({ value, source, lineOf: () => undefined }),
  );
  if (holdsAnything) return;
  throw UserError.at(file, { message: 'builds no objects', fix: 'list them under "resources"' });
}

function build(folder: string): string {
  // An absolute path cannot be taken for a flag or a URL.
  const args = ['kustomize', path.resolve(folder)];
  const { error, status, stdout, stderr } = spawnSync('kubectl', args, {
    // A build needs no cluster, so kubectl is told of none.
    env: { ...process.env, KUBECONFIG: devNull },
    stdio: ['ignore', 'pipe', 'pipe'],
    encoding: 'utf8',
    maxBuffer: LIMITS.yamlBytes,
  });
  if (!error && status === 0) return stdout;

  const pipe = `kustomize build ${shellWord(folder)} | cdk8s-placement COMMAND -f -`;
  if (error) {
    throw UserError.at(folder, {
      message: `is a kustomize folder, and kubectl could not be run to build it (${error.message})`,
      fix: `install kubectl, or build it yourself: ${pipe}`,
    });
  }
  throw UserError.at(folder, {
    message: `"kubectl kustomize" failed: ${complaintIn(stderr)}`,
    fix: `correct it, or if the build needs flags, add them to: ${pipe}`,
  });
}
