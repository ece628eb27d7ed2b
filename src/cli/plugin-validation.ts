import { readFileSync } from 'node:fs';
import { checkView, fails } from './check-view';
import { requireWorkloads } from './empty-view';
import { loadFileView } from '../input/load-view';
import { formatPath } from '../model/json';
import { Problem, refuse, UserError } from '../model/problem';
import { Field } from '../model/read/field';
import { Severity } from '../model/settings';
import { didYouMean } from '../model/spelling';
import { groupByCause } from '../report/causes';
import { summarizeCheck } from '../report/check-text';
import { describeStrayFiles } from '../report/partial';
import { safeLine, safeText } from '../report/plain-text';
import { Finding } from '../rules/finding';

const PROPERTIES = ['files', 'failOnWarning', 'extendedResourceToleration'];

interface Properties {
  readonly files: readonly string[];
  readonly failOnWarning: boolean;
  readonly extendedResourceToleration: boolean;
}

/** A finding, as cdk8s-cli takes it. */
interface Violation {
  readonly ruleName: string;
  readonly recommendation: string;
  readonly fix: string;
  readonly violatingResources: object[];
}

/** What we use of cdk8s-cli's `ValidationContext`. */
interface Context {
  readonly manifests: readonly string[];
  readonly report: {
    addViolation(violation: Violation): void;
    submit(status: 'success' | 'failure', metadata: Record<string, string>): void;
  };
}

export function validateManifests({ manifests, report }: Context, properties: unknown): void {
  const { files, failOnWarning, extendedResourceToleration } = readProperties(properties);
  // cdk8s writes an empty file for a chart with no objects, and that is no sign of a failure.
  const written = manifests.filter((file) => readFileSync(file, 'utf8').trim() !== '');
  const view = loadFileView({ files: [...written, ...files], extendedResourceToleration });
  if (view.pools.length === 0) {
    throw UserError.at('PlacementValidation', {
      message: 'found no nodes or pools, so nothing can be judged',
      fix:
        'in cdk8s.yaml, list pools.json or the output of "kubectl get nodes -o json" ' +
        'under properties.files',
    });
  }
  requireWorkloads(view);

  const result = checkView(view);
  const names = new Map(view.workloads.map(({ path, name }) => [path, name]));
  const findings = result.findings.filter(({ severity }) => severity !== Severity.INFO);
  for (const alike of groupByCause(findings)) report.addViolation(violationOf(alike, names));
  const status = fails(result, failOnWarning) ? 'failure' : 'success';
  const { strayFiles } = view;
  const note = strayFiles.length > 0 && { Note: safeLine(describeStrayFiles(strayFiles)) };
  report.submit(status, { Result: summarizeCheck(result), ...note });
}

function violationOf(alike: readonly Finding[], names: ReadonlyMap<string, string>): Violation {
  const { rule, severity, path, message, fix } = alike[0];
  const resources = alike.map((finding) => ({
    resourceName: safeLine(names.get(finding.path) ?? finding.path),
    manifestPath: finding.file,
    locations: finding.line === undefined ? [] : [`line ${finding.line}`],
  }));
  return {
    ruleName: `${rule} (${severity})`,
    recommendation: `${safeLine(path)} ${safeText(message).replaceAll('\n', '\n    ')}`,
    fix: safeText(fix),
    violatingResources: resources,
  };
}

// cdk8s.yaml has no type checker, and a misspelt property must not pass in silence.
function readProperties(properties: unknown): Properties {
  const problems: Problem[] = [];
  const root = Field.root(properties, problems);
  for (const key of root.keys().filter((name) => !PROPERTIES.includes(name))) {
    root.get(key).report({
      message: `is not a known property${didYouMean(key, PROPERTIES)}`,
      fix: `use ${PROPERTIES.join(', ')}`,
    });
  }
  const read = {
    files: root.get('files').strings(),
    failOnWarning: root.get('failOnWarning').boolean() ?? false,
    extendedResourceToleration: root.get('extendedResourceToleration').boolean() ?? false,
  };
  const faults = problems.map(({ field, message, fix }) => ({
    message: `${formatPath(['properties', ...field])} ${message}`,
    fix,
  }));
  refuse('PlacementValidation', ...faults);
  return read;
}
