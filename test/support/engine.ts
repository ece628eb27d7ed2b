/** Takes Kubernetes objects through the product's own readers to the engine. */
import { Inventory } from '../../src/model/inventory';
import { readWorkloads } from '../../src/model/read/workload';
import { admitWorkload } from '../../src/scheduling/eligibility';

/** Throws if the readers find fault with an object. */
export function inventoryOf(objects) {
  const inventory = new Inventory();
  for (const object of objects) {
    const problems = inventory.add(asJson(object));
    if (problems.length > 0) {
      throw new Error(`${object.kind} ${object.metadata.name}: ${JSON.stringify(problems)}`);
    }
  }
  return inventory;
}

export function hostOf(node) {
  return inventoryOf([node]).nodes.get(node.metadata.name);
}

/** The admitted pod of a Pod manifest or a workload. */
export function prepared(object, inventory = new Inventory(), extendedResourceToleration = false) {
  return admitWorkload(readWorkloads(asJson(object))[0], { inventory, extendedResourceToleration });
}

/** What a file or the wire would hold: no undefined values. */
export function asJson(object) {
  return JSON.parse(JSON.stringify(object));
}
