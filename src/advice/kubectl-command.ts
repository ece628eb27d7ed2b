import { ClusterFlags, clusterFlagWords } from '../model/cluster-flags';
import { shellWord } from '../model/text';

/**
 * A kubectl command line that is safe to paste into a POSIX shell.
 * @param operands names and the like, none of which may be taken for a flag
 */
export function kubectlCommand(
  flags: ClusterFlags,
  words: readonly string[],
  operands: readonly string[] = [],
): string {
  const line = ['kubectl', ...clusterFlagWords(flags), ...words];
  if (operands.some((operand) => operand.startsWith('-'))) line.push('--');
  return [...line, ...operands].map(shellWord).join(' ');
}
