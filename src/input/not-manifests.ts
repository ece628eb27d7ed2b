import { countLines } from './outline';
import { Fault } from '../model/problem';

const AS_YAML = 'run "kubectl get" with "-o yaml" or "-o json"';

export function unrenderedTemplate(): Fault {
  return {
    message: 'is a template that has not been rendered: it holds {{ }}',
    fix: 'render it first, as in: helm template CHART | cdk8s-placement check -f -',
  };
}

const LOOKALIKES: readonly (readonly [RegExp, Fault])[] = [
  [
    /^Name: +\S+\n(?:.*\n){0,12}?(?:Namespace|Labels|Roles): /m,
    { message: 'is the output of "kubectl describe", which leaves fields out', fix: AS_YAML },
  ],
  [
    /^(?:NAMESPACE\s+)?NAME(?: {2,}|\t)[A-Z]|^\S+ +(?:Not)?Ready\S* +\S+ +\d\w+ +v\d/m,
    { message: 'is a table that kubectl printed', fix: AS_YAML },
  ],
  [
    /^(?:Error from server|error: |No resources found|Unable to connect|The connection to the server )/m,
    {
      message: 'holds a message from kubectl in place of objects',
      fix: 'run the kubectl command again, and save only its standard output',
    },
  ],
  [/^```/m, { message: 'holds the ``` fence of a Markdown block', fix: 'remove the fences' }],
  [
    /^\/[/*]/m,
    { message: 'has a comment that neither JSON nor YAML allows', fix: 'remove the comment' },
  ],
  [
    /^(?:<{7}|>{7}) /m,
    { message: 'holds the markers of a merge conflict', fix: 'resolve the conflict' },
  ],
  [
    /\{\{-?\s*(?:[^{}\n]{0,80}\.(?:Values|Release|Chart|Capabilities)\b|include ")/,
    unrenderedTemplate(),
  ],
];

/**
 * Names what people give in place of manifests. Only for text that has already failed to read as
 * them.
 * @param failedAt the line of the text, from zero, at which it failed
 */
export function recognise(
  text: string,
  failedAt: number = 0,
): { fault: Fault; linesOn: number } | undefined {
  for (const [pattern, fault] of LOOKALIKES) {
    const at = text.search(pattern);
    if (at >= 0) return { fault, linesOn: countLines(text, 0, at) };
  }
  const near = text.split('\n', failedAt + 1).slice(-2);
  const templated = near.findIndex((line) => line.includes('{{'));
  return templated < 0
    ? undefined
    : { fault: unrenderedTemplate(), linesOn: failedAt - near.length + 1 + templated };
}
