import { shellWord } from '../model/text';

/**
 * The flags by which the user named the cluster. A printed command carries them too, so that it
 * cannot reach another.
 */
export interface ClusterFlags {
  readonly context?: string;
  readonly kubeconfig?: string;
}

/**
 * A kubectl command line that is safe to paste into a POSIX shell.
 * @param operands names and the like, none of which may be taken for a flag
 */
export function kubectlCommand(
  { context, kubeconfig }: ClusterFlags,
  words: readonly string[],
  operands: readonly string[] = [],
): string {
  const line = ['kubectl'];
  if (context !== undefined) line.push(`--context=${context}`);
  if (kubeconfig !== undefined) line.push(`--kubeconfig=${kubeconfig}`);
  line.push(...words);
  if (operands.some((operand) => operand.startsWith('-'))) line.push('--');
  return [...line, ...operands].map(shellWord).join(' ');
}
