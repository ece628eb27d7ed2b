import * as fs from 'node:fs';
import * as path from 'node:path';
import * as yaml from 'js-yaml';
import { Inventory } from '../../src/model/inventory';
import { eligibility, admitWorkload } from '../../src/scheduling/eligibility';

const CASES = path.join(__dirname, '../fixtures/cases');

test.each(fs.readdirSync(CASES))(
  '%s: the eligible nodes are those that the real cluster gave',
  (name) => {
    const text = (file) => fs.readFileSync(path.join(CASES, name, file), 'utf8');
    const inventory = new Inventory();
    for (const document of [
      ...yaml.loadAll(text('nodes.yaml')),
      ...yaml.loadAll(text('workloads.yaml')),
    ] as any[]) {
      for (const object of document.items ?? [document]) inventory.add(object);
    }

    const eligible = inventory.workloads.map((workload) => {
      const candidate = admitWorkload(workload, { inventory, extendedResourceToleration: false });
      const nodes = [...inventory.nodes.values()].filter(
        (node) => eligibility(candidate, node).verdict === 'yes',
      );
      return [`${workload.kind}/${workload.name}`, nodes.map((node) => node.name).sort()];
    });
    expect(Object.fromEntries(eligible)).toEqual(JSON.parse(text('expected.json')).eligible);
  },
);
