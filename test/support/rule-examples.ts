import * as fs from 'node:fs';
import * as path from 'node:path';
import * as cdk8s from 'cdk8s';
import * as kplus from 'cdk8s-plus-28';
import * as library from '../../src';
import { CAPACITY_RULES } from '../../src/rules/registry';

const FOLDER = path.join(__dirname, '../rules/examples');

/** What an example may use: the two libraries, and a small app that has no finding. */
function newScope() {
  const chart = new cdk8s.Chart(new cdk8s.App(), 'shop');
  const cluster = new library.Cluster(chart, 'prod');
  const general = new library.NodePool(chart, 'general', { cluster });
  const billing = new library.DedicatedNodePool(chart, 'billing', { cluster });
  const containers = [{ image: 'shop/api:1.4' }];
  const api = new kplus.Deployment(chart, 'api', { containers });
  const { Node, NodeLabelQuery, NodeTaintQuery } = kplus;
  const libraries = { ...cdk8s, ...library, kplus, Node, NodeLabelQuery, NodeTaintQuery };
  return { ...libraries, chart, cluster, general, billing, containers, api };
}

function appWithout(sign, diff) {
  const lines = diff.split('\n').filter((line) => line[0] !== sign);
  const code = lines.map((line) => line.slice(1)).join('\n');
  const scope = newScope();
  new Function(...Object.keys(scope), code)(...Object.values(scope));
  return { chart: scope.chart, cluster: scope.cluster };
}

/**
 * The plain case of each rule, from `test/rules/examples/ID.diff`. A `-` line is the mistake, and a
 * `+` line is its fix.
 */
export function ruleExamples() {
  return fs.readdirSync(FOLDER).map((file) => {
    const id = path.basename(file, '.diff');
    const diff = fs.readFileSync(path.join(FOLDER, file), 'utf8');
    const method = CAPACITY_RULES.some((rule) => rule.id === id) ? 'capacity' : 'check';
    return {
      id,
      badApp: () => appWithout('+', diff),
      bad: () => appWithout('+', diff).cluster[method](),
      fixed: () => appWithout('-', diff).cluster[method](),
    };
  });
}
