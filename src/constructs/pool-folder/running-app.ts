import * as os from 'node:os';
import * as path from 'node:path';
import { Owner } from './owner';
import { isInside, pathFrom, realPath, withSlashes } from './paths';
import { sourceOf } from './script-source';

const TEST_RUNNER = /\/node_modules\/(jest(-cli|-worker)?|vitest|tinypool|mocha|ava|jasmine)\//;
const TEST_FILE = /[./_-](test|spec)\.[cm]?[jt]sx?$|\/test\/[^/]+$/;

/** The app that this process is synthesizing into `outdir`, as the ledger of `folder` names it. */
export function runningApp(outdir: string, folder: string): Owner {
  if (isMadeByTesting(outdir)) return { test: 'Testing.app()' };

  const script = entryScript();
  const manifests = outdirOf(outdir, folder);
  if (script === undefined) return { script: `${pathFrom(folder, '.')}/`, ...manifests };
  if (isTestRun(withSlashes(script))) return { test: 'runner', ...manifests };
  return { script: pathFrom(folder, sourceOf(script)), ...manifests };
}

/**
 * `Testing.app()` leaves no mark but the name of its temporary folder. So `Testing.app({ outdir })`
 * cannot be told from `new App({ outdir })`, and may remove a file that it wrote itself.
 */
function isMadeByTesting(outdir: string): boolean {
  return outdir.startsWith(path.join(os.tmpdir(), 'cdk8s.outdir.'));
}

/** Loaders such as ts-node and tsx put the user's script in `argv`, as Node does. */
function entryScript(): string | undefined {
  const script = process.argv[1];
  // Under Python, Java, Go or .NET, the script is jsii's own, in a new folder for each run.
  if (process.env.JSII_AGENT || !path.isAbsolute(script ?? '')) return undefined;
  try {
    // `node main` and `node .` name no file until they are resolved.
    return require.resolve(script);
  } catch {
    return undefined;
  }
}

/** No variable decides alone, since a real synth that a test starts inherits the runner's. */
function isTestRun(script: string): boolean {
  const isNodeTest = process.env.NODE_TEST_CONTEXT !== undefined && TEST_FILE.test(script);
  return isNodeTest || TEST_RUNNER.test(script);
}

function outdirOf(outdir: string, folder: string): Pick<Owner, 'outdir' | 'outdirSetInCode'> {
  const outdirSetInCode = outdir !== (process.env.CDK8S_OUTDIR ?? 'dist');
  // `--stdout` gives a temporary folder, which has no place in a file that is committed.
  const isForStdout = outdir.startsWith(path.join(os.tmpdir(), 'cdk8s-'));
  if (isForStdout && !outdirSetInCode) return {};
  const recorded = isFixedPlace(outdir, folder) ? withSlashes(outdir) : pathFrom(folder, outdir);
  return { outdir: recorded, outdirSetInCode };
}

/**
 * Whether an `outdir` stays where it is when the checkout moves, as `/srv/manifests` does. Being
 * absolute does not show that, since a path made from `__dirname` is absolute too.
 */
function isFixedPlace(outdir: string, folder: string): boolean {
  if (!path.isAbsolute(outdir)) return false;
  const real = realPath(outdir);
  const { root } = path.parse(real);
  const [topFolder] = path.relative(root, real).split(path.sep);
  return !isInside(path.join(root, topFolder), realPath(folder));
}
