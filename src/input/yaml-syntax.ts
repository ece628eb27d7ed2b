import { YAMLException } from 'js-yaml';
import { CUT_OFF } from './found';
import { PAST_LIMIT } from './limits';
import { lastLineBefore, lineAt, LineFault } from './lines';
import {
  findLookalike,
  KUBECTL_WARNING,
  KUBECTL_WARNING_MARK,
  UNRENDERED_TEMPLATE,
  ZERO_BYTE,
} from './not-manifests';
import { Fault } from '../model/problem';

/**
 * Words js-yaml's error for a user. Its own message shows the lines around the fault, which may
 * hold a secret. So may the name of an alias or a tag.
 * @param documentStart the offset of the document that it was reading
 * @param valueLine the line on which the innermost value that it was reading starts
 */
export function describeYamlError(
  { reason, mark }: YAMLException,
  text: string,
  documentStart: number,
  valueLine: number | undefined,
): LineFault {
  const neverClosed = /end of the (stream|document) within/.test(reason);
  const lastLine = lastLineBefore(text, neverClosed ? mark.position : text.length);
  const line = Math.min(lineAt(text, mark.position), lastLine);
  if (reason.includes('null byte')) return { fault: ZERO_BYTE, line };
  if (reason.includes('maxDepth')) return { fault: PAST_LIMIT.depth, line };
  if (reason.includes('maxTotalMergeKeys')) return { fault: PAST_LIMIT.aliasedValues, line };

  const linesSoFar = text.split('\n', line);
  const end = linesSoFar.join('\n').length + 1;
  const lookalike = findLookalike(text, documentStart, end);
  if (lookalike) return lookalike;
  if (neverClosed && reason.includes('quoted')) {
    return { fault: NEVER_CLOSED, line: valueLine ?? line };
  }

  // Not among the lookalikes, since a warning that reads as a key and a value does no harm.
  const warning = text.slice(documentStart, end).search(KUBECTL_WARNING_MARK);
  if (warning >= 0) return { fault: KUBECTL_WARNING, line: lineAt(text, documentStart + warning) };

  // The parser often notices a fault only on the line after it.
  const nearby = linesSoFar.slice(-2);
  const templated = nearby.findIndex((each) => each.includes('{{'));
  if (templated >= 0) {
    return { fault: UNRENDERED_TEMPLATE, line: line - nearby.length + 1 + templated };
  }
  return { fault: neverClosed ? NEVER_CLOSED : syntaxFault(reason, nearby.join('\n')), line };
}

export const NO_BREAK_INDENT: Fault = {
  message: 'the line is indented with a no-break space, which YAML takes for a part of the key',
  fix: 'indent with plain spaces',
};

const NEVER_CLOSED: Fault = {
  message: `${CUT_OFF.message}, or a quote or bracket is never closed`,
  fix: `close it, or ${CUT_OFF.fix}`,
};

function syntaxFault(reason: string, nearby: string): Fault {
  if (/^ *\t/m.test(nearby)) {
    return {
      message: 'is not valid YAML: the line is indented with a tab',
      fix: 'indent with spaces',
    };
  }
  if (nearby.includes('\u00a0')) {
    return {
      message: 'is not valid YAML: a no-break space is in or just before this line',
      fix: 'use plain spaces',
    };
  }
  if (/alias|tag/.test(reason)) {
    return {
      message: 'is not valid YAML: a value starts with * or !, but is no known alias or tag',
      fix: 'put the value in quotes',
    };
  }
  return {
    message: `is not valid YAML: ${reason}`,
    fix: 'check the indentation, colons and quotes of this line and the one before',
  };
}
