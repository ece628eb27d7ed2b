import { isAbsolute, relative, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { acknowledgementDetails } from './findings';
import { formatJson } from './json';
import { describeGaps } from './partial';
import { STANDARD_INPUT } from '../model/problem';
import { Severity } from '../model/settings';
import { Gap } from '../model/view';
import { CheckReport, Finding } from '../rules/finding';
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
 * SARIF 2.1.0. What was acknowledged or not judged is a notification: GitHub ignores
 * `suppressions`, and makes an alert of every result.
 */
export function formatCheckSarif(report: CheckReport, context: SarifContext): Iterable<string> {
  const { root, missing } = context;
  const results = report.findings.map((finding) => resultOf(finding, root));
  const toolExecutionNotifications = notificationsOf(report, missing);
  const run = {
    tool: { driver: driverOf(context) },
    invocations: [{ executionSuccessful: true, toolExecutionNotifications }],
    results,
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

/**
 * GitHub refuses a whole log if one result has no file. An object that came from a pipe or a cluster
 * gets a made-up one of its own, which stays the same from run to run.
 */
function physicalLocationOf({ path, file, line = 1 }: Finding, root: string): object {
  if (file !== undefined && file !== STANDARD_INPUT) {
    return { artifactLocation: { uri: uriOf(file, root) }, region: { startLine: line } };
  }
  const origin = file === undefined ? 'cluster' : 'stdin';
  const uri = [origin, ...path.split('/')].map(encodeURIComponent).join('/');
  return { artifactLocation: { uri }, region: { startLine: 1 } };
}

function notificationsOf(report: CheckReport, missing: readonly Gap[]): object[] {
  const acknowledged = report.acknowledged.map(
    (finding) => `${finding.path} acknowledges ${finding.rule}${acknowledgementDetails(finding)}`,
  );
  const unjudged = report.unjudged.map(
    ({ path, reasons }) => `${path} was not fully judged: ${reasons.join('; ')}`,
  );
  const notes = [...unjudged, ...acknowledged].map((text) => ({
    level: 'note',
    message: messageOf(text),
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
