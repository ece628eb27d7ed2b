/** Text output shows the first few answers, and its last line counts them all. */
import * as assert from 'node:assert';

export function lastLine(output: string): string {
  return output.trimEnd().split('\n').at(-1)!;
}

/** Of `check`. Every rule that finds an error has a line of its own. */
export function assertOnlyUnschedulable(output: string, errors: number): void {
  assert.deepEqual([...new Set(output.match(/^error [a-z-]+/gm))], ['error unschedulable']);
  assert.match(lastLine(output), new RegExp(`: ${errors} errors,`));
}

/** The answers that `explain` shows, once it has counted so many stuck pods. */
export function stuckAnswers(output: string, pods: number): string[] {
  assert.equal(lastLine(output), `${pods} pods Pending, ${pods} stuck.`);
  const answers = output.split('\n\n').filter((block) => block.startsWith('unschedulable: '));
  assert.ok(answers.length > 0);
  return answers;
}
