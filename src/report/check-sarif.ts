import { isAbsolute, relative, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describeGaps } from './partial';
import { formatJson } from './plain-text';
import { STANDARD_INPUT } from '../model/problem';
import { Severity } from '../model/settings';
import { Gap } from '../model/view';
import { AcknowledgedFinding, CheckReport, Finding } from '../rules/finding';
import { CLUSTER_RULES, RULES } from '../rules/registry';
import { STRANDED_WORKLOAD } from '../rules/stranded-workload';

const ALL_RULES = [...RULES, ...CLUSTER_RULES, STRANDED_WORKLOAD];

const LEVELS: Record<Severity, string> = { error: 'error', warning: 'warning', info: 'note' };

export interface SarifContext {
  readonly version: string;
  /** The repository, which holds `docs/reference/rules.md`. */
  readonly homepage: string;
  /** Files under it are named relative to it, as code scanning needs. */
  readonly root: string;
  readonly missing: readonly Gap[];
}

/**
 * SARIF 2.1.0. An acknowledged finding is a suppressed result, and what was not judged is a
 * notification.
 */
export function formatCheckSarif(report: CheckReport, context: SarifContext): string {
  const { root, missing } = context;
  const results = report.findings.map((finding) => resultOf(finding, root));
  const suppressed = report.acknowledged.map((finding) => suppressedResultOf(finding, root));
  const toolExecutionNotifications = notificationsOf(report, missing);
  const run = {
    tool: { driver: driverOf(context) },
    invocations: [{ executionSuccessful: true, toolExecutionNotifications }],
    results: [...results, ...suppressed],
  };
  return formatJson({
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [run],
  });
}

function driverOf({ version, homepage }: SarifContext): object {
  const rules = ALL_RULES.map(({ id, severity, summary }) => ({
    id,
    shortDescription: { text: summary },
    helpUri: `${homepage}/blob/main/docs/reference/rules.md#${id}`,
    defaultConfiguration: { level: LEVELS[severity] },
  }));
  return { name: 'cdk8s-placement', version, informationUri: homepage, rules };
}

function resultOf(finding: Finding, root: string): object {
  const { rule, severity, path, message, fix, pool } = finding;
  const location = {
    physicalLocation: physicalLocationOf(finding, root),
    logicalLocations: [{ fullyQualifiedName: path, kind: 'resource' }],
  };
  return {
    ruleId: rule,
    ruleIndex: ALL_RULES.findIndex(({ id }) => id === rule),
    level: LEVELS[severity],
    message: messageOf(`${path} ${message}\nFix: ${fix}`),
    locations: [location],
    properties: pool && { pool },
  };
}

function suppressedResultOf(finding: AcknowledgedFinding, root: string): object {
  const suppressions = [{ kind: 'inSource', justification: finding.reason }];
  return { ...resultOf(finding, root), suppressions };
}

function physicalLocationOf({ file, line }: Finding, root: string): object | undefined {
  if (file === undefined || file === STANDARD_INPUT) return undefined;
  return { artifactLocation: { uri: uriOf(file, root) }, region: line && { startLine: line } };
}

function notificationsOf({ unjudged }: CheckReport, missing: readonly Gap[]): object[] {
  const notes = unjudged.map(({ path, reasons }) => ({
    level: 'note',
    message: messageOf(`${path} was not fully judged: ${reasons.join('; ')}`),
  }));
  if (missing.length === 0) return notes;
  const message = messageOf(`Partial view: ${describeGaps(missing)}`);
  return [{ level: 'warning', message }, ...notes];
}

// In a SARIF message, a single brace starts a placeholder and `[text](target)` is a link.
function messageOf(text: string): object {
  return { text: text.replace(/[{}]/g, '$&$&').replace(/\](?=\()/g, '\\]') };
}

function uriOf(file: string, root: string): string {
  const path = isAbsolute(file) ? relative(root, file) : file;
  const isOutsideRoot = isAbsolute(path) || path.split(sep)[0] === '..';
  if (isAbsolute(file) && isOutsideRoot) return pathToFileURL(file).href;
  return path
    .split(sep)
    .filter((part) => part !== '.')
    .map(encodeURIComponent)
    .join('/');
}
