import { spawn, spawnSync } from 'node:child_process';
import { generateKeyPairSync, randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import * as net from 'node:net';
import * as os from 'node:os';
import * as path from 'node:path';
import { ApiClient } from './api-client';
import { until } from './wait';
import { tool } from '../../support/tools';

const WORKLOAD_CONTROLLERS =
  'daemonset,deployment,replicaset,statefulset,job,cronjob,garbagecollector,namespace,disruption';

export interface ControlPlaneOptions {
  readonly version?: '1.34' | '1.29';
  readonly apiServerFlags?: string[];
  /** Merged into the KubeSchedulerConfiguration. False starts no scheduler. */
  readonly scheduler?: object | false;
  /** Comma-separated. False starts no controller manager. */
  readonly controllers?: string | false;
  readonly controllerFlags?: string[];
}

/**
 * A real etcd, API server, scheduler and controller manager on loopback. With no kubelet, no
 * container runs.
 */
export class ControlPlane {
  public static async start(options: ControlPlaneOptions = {}) {
    const plane = new ControlPlane(options.version ?? '1.34');
    try {
      await plane.startApiServer(options.apiServerFlags ?? []);
      if (options.scheduler !== false) plane.startScheduler(options.scheduler);
      if (options.controllers !== false) {
        plane.startControllers(options.controllers, options.controllerFlags ?? []);
      }
    } catch (error) {
      await plane.stop();
      throw error;
    }
    return plane;
  }

  public readonly folder = fs.mkdtempSync(path.join(os.tmpdir(), 'control-plane-'));
  public readonly kubeconfig = path.join(this.folder, 'kubeconfig');
  /** The running programs, by name. */
  public readonly processes = new Map();
  public api: ApiClient;
  private readonly watchdogs = [];

  private constructor(public readonly version) {}

  /** An environment in which `kubectl` is this version's, and talks to this server. */
  public get env() {
    return {
      ...process.env,
      KUBECONFIG: this.kubeconfig,
      KUBECACHEDIR: path.join(this.folder, 'cache'),
      PATH: `${path.dirname(this.program('kubectl'))}${path.delimiter}${process.env.PATH}`,
    };
  }

  /** Runs kubectl, and returns its `status`, `stdout` and `stderr`. */
  public tryKubectl(args, input = undefined) {
    return spawnSync(this.program('kubectl'), args, {
      env: this.env,
      input,
      encoding: 'utf8',
      maxBuffer: 2 ** 30,
    });
  }

  /** Runs kubectl, and returns its output. A failure throws. */
  public kubectl(args, input = undefined) {
    const { status, stdout, stderr } = this.tryKubectl(args, input);
    if (status !== 0) throw new Error(`kubectl ${args.join(' ')} failed: ${stderr}`);
    return stdout;
  }

  /**
   * Call it yourself, after `scheduler: false`, for a scheduler that sees every object from its
   * first cycle.
   */
  public startScheduler(config = {}, extraFlags = []) {
    const file = this.write('scheduler.json', {
      apiVersion: 'kubescheduler.config.k8s.io/v1',
      kind: 'KubeSchedulerConfiguration',
      clientConnection: { kubeconfig: this.kubeconfig, qps: 5000, burst: 5000 },
      leaderElection: { leaderElect: false },
      ...config,
    });
    this.launch('kube-scheduler', [`--config=${file}`, '--secure-port=0', ...extraFlags]);
  }

  /** Call it yourself, after `controllers: false`, in the same way. */
  public startControllers(controllers = undefined, extraFlags = []) {
    // The node lifecycle controller would taint every kubelet-less Node unreachable. Before 1.33
    // taint eviction does nothing without it, so there it runs with grace periods that never end.
    const old = this.version === '1.29';
    this.launch('kube-controller-manager', [
      `--kubeconfig=${this.kubeconfig}`,
      '--secure-port=0',
      '--leader-elect=false',
      '--kube-api-qps=1000',
      '--kube-api-burst=1000',
      `--controllers=${controllers ?? `${WORKLOAD_CONTROLLERS},taint-eviction-controller${old ? ',nodelifecycle' : ''}`}`,
      ...(old ? ['--node-monitor-grace-period=1000h', '--node-startup-grace-period=1000h'] : []),
      ...extraFlags,
    ]);
  }

  /** What a program has logged so far. */
  public log(name) {
    return fs.readFileSync(path.join(this.folder, `${name}.log`), 'utf8');
  }

  public async stop() {
    this.api?.close();
    this.watchdogs.forEach((watchdog) => watchdog.stdin.end());
    const alive = [...this.processes.values()].filter(
      (child) => child.exitCode === null && child.signalCode === null,
    );
    await Promise.all(alive.map((child) => new Promise((resolve) => child.once('exit', resolve))));
    fs.rmSync(this.folder, { recursive: true, force: true });
  }

  private program(name) {
    return tool(`k8s-${this.version}`, name);
  }

  private write(name, content) {
    fs.writeFileSync(
      path.join(this.folder, name),
      typeof content === 'string' ? content : JSON.stringify(content),
    );
    return path.join(this.folder, name);
  }

  private launch(name, flags) {
    const log = fs.openSync(path.join(this.folder, `${name}.log`), 'w');
    const child = spawn(this.program(name), flags, { stdio: ['ignore', log, log] });
    fs.closeSync(log);
    this.processes.set(name, child);
    // Its input closes when we stop, and also when the test runner is killed, so no server is left
    // behind.
    this.watchdogs.push(
      spawn('sh', ['-c', 'read -r _; kill -9 "$0"', String(child.pid)], {
        stdio: ['pipe', 'ignore', 'ignore'],
        detached: true,
      }),
    );
  }

  private async startApiServer(extraFlags) {
    const [client, peer, port] = await freePorts(3);
    const [clientUrl, peerUrl] = [`http://127.0.0.1:${client}`, `http://127.0.0.1:${peer}`];
    const token = randomUUID();
    const certificate = path.join(this.folder, 'apiserver.crt');
    const key = this.write(
      'sa.key',
      generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey.export({
        type: 'sec1',
        format: 'pem',
      }),
    );
    this.write('kubeconfig', {
      apiVersion: 'v1',
      kind: 'Config',
      'current-context': 'local',
      clusters: [
        {
          name: 'local',
          cluster: { server: `https://127.0.0.1:${port}`, 'certificate-authority': certificate },
        },
      ],
      users: [{ name: 'admin', user: { token } }],
      contexts: [{ name: 'local', context: { cluster: 'local', user: 'admin' } }],
    });

    this.launch('etcd', [
      `--data-dir=${this.folder}/etcd`,
      '--unsafe-no-fsync',
      `--listen-client-urls=${clientUrl}`,
      `--advertise-client-urls=${clientUrl}`,
      `--listen-peer-urls=${peerUrl}`,
      `--initial-advertise-peer-urls=${peerUrl}`,
      `--initial-cluster=default=${peerUrl}`,
    ]);
    this.launch('kube-apiserver', [
      `--etcd-servers=${clientUrl}`,
      `--cert-dir=${this.folder}`,
      '--bind-address=127.0.0.1',
      '--advertise-address=127.0.0.1',
      `--secure-port=${port}`,
      '--endpoint-reconciler-type=none',
      '--authorization-mode=RBAC',
      '--service-cluster-ip-range=10.96.0.0/16',
      `--token-auth-file=${this.write('tokens.csv', `${token},admin,admin,system:masters\n`)}`,
      '--allow-privileged',
      `--service-account-key-file=${key}`,
      `--service-account-signing-key-file=${key}`,
      '--service-account-issuer=https://kubernetes.default.svc',
      // TaintNodesByCondition marks every new Node not-ready, and no kubelet is here to clear that.
      '--disable-admission-plugins=ServiceAccount,TaintNodesByCondition',
      ...extraFlags,
    ]);
    await until('the API server', async () => {
      for (const [name, child] of this.processes) {
        if (child.exitCode !== null) {
          throw new Error(`${name} stopped:\n${this.log(name).slice(-2000)}`);
        }
      }
      if (!fs.existsSync(path.join(this.folder, 'apiserver.key'))) return false;
      this.api ??= new ApiClient(port, token, fs.readFileSync(certificate));
      return this.api
        .request('GET', '/readyz')
        .then(() => this.api.request('GET', '/api/v1/namespaces/default'))
        .catch(() => false);
    });
  }
}

/** Ports on loopback that nothing listens on. */
export async function freePorts(count) {
  const servers = Array.from({ length: count }, () => net.createServer());
  await Promise.all(
    servers.map((server) => new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve))),
  );
  const ports = servers.map((server) => (server.address() as net.AddressInfo).port);
  await Promise.all(servers.map((server) => new Promise((resolve) => server.close(resolve))));
  return ports;
}
