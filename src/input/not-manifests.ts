import { LineFault, lineAt } from './lines';
import { Fault } from '../model/problem';

const AS_YAML = 'run "kubectl get" with "-o yaml" or "-o json"';

export const UNRENDERED_TEMPLATE: Fault = {
  message: 'is a template that has not been rendered: it holds {{ }}',
  fix: 'render it first, as in: helm template CHART | cdk8s-placement check -f -',
};

export const ZERO_BYTE: Fault = {
  message: 'stops being UTF-8 text here: the line holds a zero byte, as UTF-16 does',
  fix: 'save all of it as UTF-8; in Windows PowerShell, >> appends UTF-16',
};

export const CURLY_QUOTE: Fault = {
  message: 'has a curly quote in place of a straight one',
  fix: 'replace the curly quotes with "',
};

export const STRAY_COMMENT: Fault = {
  message: 'has a comment that neither JSON nor YAML allows',
  fix: 'remove the comment',
};

/** How kubectl starts a warning, or a line of its log, on standard error. */
export const KUBECTL_WARNING_MARK = /^(?:Warning: |[IWE]\d{4} \d\d:)/m;

export const KUBECTL_WARNING: Fault = {
  message: 'holds a warning from kubectl among the objects',
  fix: "remove the line, or save only kubectl's standard output, with no 2>&1",
};

/** What people give in place of manifests, and the marks by which it is known. */
const LOOKALIKES: readonly (Fault & { readonly marks: readonly RegExp[] })[] = [
  {
    marks: [/^Name: +\S+\n(?:.*\n){0,12}?(?:Namespace|Labels|Roles): /m],
    message: 'is the output of "kubectl describe", which leaves fields out',
    fix: AS_YAML,
  },
  {
    marks: [/^(?:NAMESPACE\s+)?NAME(?: {2,}|\t)[A-Z]/m, /^\S+ +(?:Not)?Ready\S* +\S+ +\d\w+ +v\d/m],
    message: 'is a table that kubectl printed',
    fix: AS_YAML,
  },
  {
    marks: [
      /^(?:Error from server|error: |No resources found)/m,
      /^(?:Unable to connect|The connection to the server )/m,
    ],
    message: 'holds a message from kubectl in place of objects',
    fix: 'run the kubectl command again, and save only its standard output',
  },
  {
    marks: [/^```/m],
    message: 'holds the ``` fence of a Markdown block',
    fix: 'remove the fences',
  },
  { marks: [/^\/[/*]/m], ...STRAY_COMMENT },
  {
    marks: [/^(?:<{7}|>{7}) /m],
    message: 'holds the markers of a merge conflict',
    fix: 'resolve the conflict',
  },
  {
    marks: [/\{\{-?\s*(?:[^{}\n]{0,80}\.(?:Values|Release|Chart|Capabilities)\b|include ")/],
    ...UNRENDERED_TEMPLATE,
  },
  { marks: [/[“”]apiVersion[“”] *:/], ...CURLY_QUOTE },
];

/**
 * Names what a part of a text holds in place of manifests. Only for a part that has already failed
 * to read as them, since a manifest's strings may hold any of the marks.
 */
export function findLookalike(text: string, start: number, end: number): LineFault | undefined {
  const part = text.slice(start, end);
  for (const { marks, message, fix } of LOOKALIKES) {
    const offsets = marks.map((mark) => part.search(mark)).filter((offset) => offset >= 0);
    if (offsets.length === 0) continue;
    return { fault: { message, fix }, line: lineAt(text, start + Math.min(...offsets)) };
  }
  return undefined;
}
