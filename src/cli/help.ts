import { basename } from 'node:path';

/** Each is defined in `commands/<name>.ts`, which is loaded only when it is named. */
export const COMMANDS: Record<string, string> = {
  check: 'What is wrong with these workloads on these nodes?',
  where: 'Where can each workload run?',
  explain: 'Why is this pod Pending, now?',
  audit: 'Which taints exist, who gets past them, and what has drifted?',
  plan: 'What would a taint, label, cordon or drain do to running pods?',
  import: 'What is this cluster, written as NodePool code?',
};

/** What the user typed to start us. */
export function programName(): string {
  return basename(process.argv[1] ?? '').startsWith('kubectl-')
    ? 'kubectl placement'
    : 'cdk8s-placement';
}

export function overview(): string {
  return `Usage: ${programName()} [options] [command]

Answers where Kubernetes pods can run, from manifests or a live cluster. It only reads.

Commands:
${Object.entries(COMMANDS)
  .map(([name, summary]) => `  ${name.padEnd(15)}${summary}`)
  .join('\n')}

Options:
  -V, --version  output the version number
  -h, --help     display this help, or after a command, its flags

Exit status: 0 when all is fine, 1 for findings of severity error, 2 for bad usage or input.
`;
}
