import { isAbsolute, relative, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describeGaps } from './partial';
import { formatJson } from './plain-text';
import { STANDARD_INPUT } from '../model/problem';
import { Severity } from '../model/settings';
import { Gap } from '../model/view';
import { AcknowledgedFinding, CheckReport, Finding } from '../rules/finding';
import { RULES } from '../rules/registry';

const LEVELS: Record<Severity, string> = { error: 'error', warning: 'warning', info: 'note' };

export interface SarifContext {
  readonly version: string;
  /** The repository, which holds `docs/rules.md`. */
  readonly homepage: string;
  /** Files under it are named relative to it, as code scanning needs. */
  readonly root: string;
  readonly missing: readonly Gap[];
}

/**
 * SARIF 2.1.0. An acknowledged finding is a suppressed result, and what was not judged is a
 * notification.
 */
export function formatCheckSarif(
  report: CheckReport,
  { version, homepage, root, missing }: SarifContext,
): string {
  const result = ({ rule, severity, path, message, fix, pool, file, line }: Finding): object => ({
    ruleId: rule,
    ruleIndex: RULES.findIndex(({ id }) => id === rule),
    level: LEVELS[severity],
    message: messageOf(`${path} ${message}\nFix: ${fix}`),
    locations: [
      {
        physicalLocation:
          file === undefined || file === STANDARD_INPUT
            ? undefined
            : {
                artifactLocation: { uri: uriOf(file, root) },
                region: line && { startLine: line },
              },
        logicalLocations: [{ fullyQualifiedName: path, kind: 'resource' }],
      },
    ],
    properties: pool && { pool },
  });
  const suppressed = (finding: AcknowledgedFinding): object => ({
    ...result(finding),
    suppressions: [{ kind: 'inSource', justification: finding.reason }],
  });
  const rules = RULES.map(({ id, severity, summary }) => ({
    id,
    shortDescription: { text: summary },
    helpUri: `${homepage}/blob/main/docs/rules.md#${id}`,
    defaultConfiguration: { level: LEVELS[severity] },
  }));
  const notifications = [
    ...(missing.length === 0
      ? []
      : [{ level: 'warning', message: messageOf(`Partial view: ${describeGaps(missing)}`) }]),
    ...report.unjudged.map(({ path, reasons }) => ({
      level: 'note',
      message: messageOf(`${path} was not fully judged: ${reasons.join('; ')}`),
    })),
  ];
  return formatJson({
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'cdk8s-placement', version, informationUri: homepage, rules } },
        invocations: [{ executionSuccessful: true, toolExecutionNotifications: notifications }],
        results: [...report.findings.map(result), ...report.acknowledged.map(suppressed)],
      },
    ],
  });
}

// In a SARIF message, a single brace starts a placeholder and `[text](target)` is a link.
function messageOf(text: string): object {
  return { text: text.replace(/[{}]/g, '$&$&').replace(/\](?=\()/g, '\\]') };
}

function uriOf(file: string, root: string): string {
  const path = isAbsolute(file) ? relative(root, file) : file;
  if (isAbsolute(file) && (isAbsolute(path) || path.split(sep)[0] === '..')) {
    return pathToFileURL(file).href;
  }
  return path
    .split(sep)
    .filter((part) => part !== '.')
    .map(encodeURIComponent)
    .join('/');
}
