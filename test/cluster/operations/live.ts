import { spawnSync } from 'node:child_process';
import { cli } from '../../support/cli';
import { until } from '../support/wait';

/** Runs the command line against a control plane, and parses its JSON. */
export function ask(plane, ...args) {
  const { status, stdout, stderr } = cli([...args, '-o', 'json'], { env: plane.env });
  expect(stderr).toBe('');
  return { status, ...JSON.parse(stdout) };
}

/** Pastes printed commands into a shell. */
export function paste(plane, commands) {
  const { status, stderr } = spawnSync('sh', ['-ec', commands.join('\n')], {
    env: plane.env,
    encoding: 'utf8',
  });
  if (status !== 0) throw new Error(`${commands.join('\n')}\n${stderr}`);
}

export function podsOf(plane, app = undefined) {
  return plane.api.list(`/api/v1/pods${app ? `?labelSelector=app=${app}` : ''}`);
}

/** Waits until there are this many pods, and the scheduler has bound or refused each. */
export function settled(plane, count, app = undefined) {
  return until(`${count} pods to be tried`, async () => {
    const pods = await podsOf(plane, app);
    return (
      pods.length === count &&
      pods.every(
        ({ spec, status }) =>
          spec.nodeName ||
          spec.schedulerName !== 'default-scheduler' ||
          status.conditions?.[0]?.message,
      ) &&
      pods
    );
  });
}
