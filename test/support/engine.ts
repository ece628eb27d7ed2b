/** Takes Kubernetes objects through the product's own readers to the engine. */
import { Inventory } from '../../src/model/inventory';
import { groupNodes } from '../../src/model/node-groups';
import { readWorkloads } from '../../src/model/read/workload';
import { DEFAULT_SETTINGS } from '../../src/model/settings';
import { admitWorkload } from '../../src/scheduling/eligibility';
import { DaemonSets } from '../../src/simulation/daemon-sets';
import { fitWorkload } from '../../src/simulation/fit-workloads';
import { Snapshot } from '../../src/simulation/snapshot';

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

/** An inventory's nodes, and the pods on them. */
export function snapshotOf(inventory) {
  const pools = groupNodes(inventory.nodes.values(), []);
  return Snapshot.of({
    inventory,
    pools,
    ownership: { workloads: [] },
    settings: DEFAULT_SETTINGS,
  } as any);
}

/** A pod's verdict on each node, in the inventory's order, as its class has it. */
export function fitsByNode(snapshot, admitted) {
  const byName = new Map<string, any>();
  for (const fit of snapshot.fits(admitted)) {
    for (const node of fit.on.hosts) byName.set(node.name, { ...fit, node });
  }
  return [...snapshot.base.inventory.nodes.keys()].map((name) => byName.get(name));
}

/** Each workload of an inventory on these pools, with no DaemonSet counted. */
export function fittedAlone(inventory, pools) {
  const snapshot = Snapshot.empty(inventory, pools, new DaemonSets([], inventory));
  const admission = { inventory, extendedResourceToleration: false };
  return inventory.workloads.map((each) => fitWorkload(admitWorkload(each, admission), snapshot));
}
