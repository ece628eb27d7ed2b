import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { Readable } from 'node:stream';
import { LOG_LINE, LoginPrompt } from './login-prompt';
import { ClusterFlags, clusterFlagWords } from '../model/cluster-flags';
import { Json } from '../model/json';
import { Fault, UserError } from '../model/problem';
import { count, quote } from '../model/text';

/** Long enough for a credential plugin to take the user through a login. */
const TIMEOUT_SECONDS = 120;

const NAMESPACE_OF_CONTEXT = [
  'config',
  'view',
  '--minify',
  '--output=jsonpath={.contexts[0].context.namespace}',
];

/** The longest that a timer can wait. */
const MOST_MILLISECONDS = 2 ** 31 - 1;

/** kubectl asks this on its standard output, and again for each read. */
const ASKS_FOR_USER = 'Please enter Username';

/** Which cluster to read, and how long to wait for it. */
export interface ClusterTarget extends ClusterFlags {
  /** For each read. Zero waits for ever. */
  readonly timeoutSeconds?: number;
}

/** The API server's answer: a body, or the refusal of one collection. */
export type Answer = Json | 'forbidden' | 'not-found';

interface Outcome {
  readonly ok: boolean;
  readonly stdout: string;
  /** kubectl's last word, without its log lines. */
  readonly complaint: string;
}

/**
 * The user's own kubectl, which brings their contexts, proxies and credential plugins. It is only
 * asked to read.
 */
export class Kubectl {
  private readonly running = new AbortController();
  private readonly prompt = new LoginPrompt((text) => process.stderr.write(text));

  constructor(private readonly target: ClusterTarget) {}

  /**
   * The namespace of the context. It fails for a context that does not exist, before any server is
   * asked.
   */
  public async contextNamespace(): Promise<string> {
    const { context, kubeconfig } = this.target;
    // "kubectl config" takes a missing file for an empty one.
    if (kubeconfig && !existsSync(kubeconfig)) {
      throw UserError.at('--kubeconfig', {
        message: `${kubeconfig} does not exist`,
        fix: 'check the path',
      });
    }
    const { ok, stdout, complaint } = await this.run(NAMESPACE_OF_CONTEXT);
    if (ok) return stdout.trim() || 'default';
    if (context !== undefined && /context/.test(complaint)) {
      throw UserError.at('--context', {
        message: `kubectl has no context ${quote(context)}`,
        fix: 'pick one from "kubectl config get-contexts"',
      });
    }
    if (!/current-context must exist/.test(complaint)) {
      throw UserError.at('kubectl', { message: complaint, fix: 'check the kubeconfig file' });
    }
    // In a pod, kubectl needs no kubeconfig.
    if (process.env.KUBERNETES_SERVICE_HOST && kubeconfig === undefined) return 'default';
    throw UserError.at('kubectl', {
      message: 'has no current context',
      fix: 'name a cluster with --context or --kubeconfig, or give files with -f',
    });
  }

  public async get(path: string): Promise<Answer> {
    const { ok, stdout, complaint } = await this.run(
      ['get', `--raw=${path}`],
      this.target.timeoutSeconds,
    );
    if (ok) return parseBody(stdout, path);
    if (complaint.includes('cannot impersonate')) {
      throw UserError.at('--as', {
        message: complaint,
        fix: 'leave it out, or ask for that right',
      });
    }
    if (complaint.includes('(Forbidden)')) return 'forbidden';
    if (complaint.includes('(NotFound)')) return 'not-found';
    throw UserError.at('kubectl', { message: complaint, fix: fixFor(complaint) });
  }

  /** Ends the calls that are still under way. */
  public close(): void {
    this.running.abort();
  }

  /** We keep the time ourselves: in a pod, kubectl's own flag makes it forget the pod's account. */
  private run(args: readonly string[], seconds: number = TIMEOUT_SECONDS): Promise<Outcome> {
    const child = spawn('kubectl', [...args, ...clusterFlagWords(this.target)], {
      // A credential plugin may ask the user to log in.
      stdio: [process.stdin.isTTY ? 'inherit' : 'ignore', 'pipe', 'pipe'],
      signal: this.running.signal,
    });
    const stdout = gather(child.stdout);
    const stderr = gather(child.stderr);
    child.stderr.on('data', this.prompt.listener());
    return new Promise((resolve, reject) => {
      const giveUp = (complaint: string): void => {
        child.kill();
        // A credential plugin that outlives kubectl holds this open.
        child.stderr.destroy();
        resolve({ ok: false, stdout: '', complaint });
      };
      const timedOut = `the server gave no answer before the timeout of ${count(seconds, 'second')}`;
      const delay = seconds > 0 ? Math.min(seconds * 1000, MOST_MILLISECONDS) : MOST_MILLISECONDS;
      const timer = setTimeout(giveUp, delay, timedOut).unref();
      child.stdout.once('data', (text: string) => {
        if (text.startsWith(ASKS_FOR_USER)) giveUp('the context has no credentials');
      });
      child.on('error', (error) => reject(UserError.at('kubectl', spawnFault(error))));
      child.on('close', (status) => {
        clearTimeout(timer);
        const complaint = complaintIn(stderr()) || `ended with status ${status}`;
        resolve({ ok: status === 0, stdout: stdout(), complaint });
      });
    });
  }
}

/** Returns a function that gives what the stream has written so far. */
function gather(stream: Readable): () => string {
  const chunks: string[] = [];
  stream.setEncoding('utf8').on('data', (chunk) => chunks.push(chunk));
  return () => chunks.join('');
}

function spawnFault(error: NodeJS.ErrnoException): Fault {
  const message =
    error.code === 'ENOENT'
      ? 'is not on the PATH, and a live cluster is read through it'
      : `could not be run: ${error.message}`;
  return { message, fix: 'install kubectl, or give files with -f' };
}

/** kubectl's last word, without its log lines and warnings. */
export function complaintIn(stderr: string): string {
  const lines = stderr.split('\n').map((line) => line.trim());
  const said = lines.filter((line) => line !== '' && !LOG_LINE.test(line));
  return said.join(' ').replace(/^error: /, '');
}

function parseBody(text: string, path: string): Json {
  try {
    return { ...JSON.parse(text) };
  } catch {
    throw UserError.at('kubectl', {
      message: `the answer for ${path} is not JSON`,
      fix: 'check that the context names a Kubernetes API server',
    });
  }
}

function fixFor(complaint: string): string {
  if (/Unauthorized|logged in|credentials/.test(complaint)) return 'log in to the cluster again';
  if (/\((Expired|Gone)\)/.test(complaint)) {
    return 'try again: the list expired before its last page was read';
  }
  if (/gave no answer/.test(complaint)) {
    return 'check that the cluster is up and in reach, or raise --request-timeout';
  }
  if (/refused|Unable to connect|timeout/.test(complaint)) {
    return 'check that the cluster is up and in reach, and that --context names the right one';
  }
  return 'check that "kubectl get nodes" works';
}
