// Gives a declared pool what its machines and Karpenter decide: which nodes it can add, how large
// they are, and how many. Synth and the command line both come through here, so they agree.

import { karpenterResources } from './devices';
import { UNKNOWN } from './label-rules';
import { aliasesOf, CAPACITY_TYPE_LABEL, typeLabelKeys, wellKnownKeys } from './labels';
import { Machines, MachineSource, machineSource, standInsFor } from './machine-set';
import { cloudOf, isKarpenter } from './platform';
import { isNoNodeGroup, withPlatformLabels } from './platform-labels';
import { catalogOf, choiceOf, PoolChoice } from './pool-choice';
import { PoolMachine, Sizing, unknownMachine } from './pool-machine';
import { karpenterNodes, limitsOf, sizingOf } from './pool-sizing';
import { getOrCreate, memoized } from '../model/collections';
import { Host } from '../model/host';
import { Inventory } from '../model/inventory';
import { LaunchFacts } from '../model/launch-facts';
import { DeclaredPool, openHostOf, Pool } from '../model/pool';
import { ONE } from '../model/quantity';
import { LABEL } from '../model/well-known';

/** Pools that allow the same types share one set, and so all that is worked out for it. */
const setsOf = memoized((_: MachineSource) => new Map<object, Machines>());

/** @param pool from `poolOf`, with no nodes yet */
export function withMachines(pool: Pool, inventory: Inventory): Pool {
  const declared = pool.declared!;
  const choice = choiceOf(declared, inventory);
  const { platform, object, problems } = choice;
  const sizing = sizingOf(declared, choice, inventory);
  const isChosen = isKarpenter(platform) && !object?.isStatic;
  const fatal = problems.find(({ definite }) => definite);

  const aliases = cloudOf(platform) ? aliasesOf(platform) : undefined;
  const whole = withPlatformLabels(withOs(declared, choice), platform);
  const plain = openHostOf(whole, pool.shapes[0].open!.anyResource, aliases);
  const source = (): MachineSource =>
    machineSource({ catalog: catalogOf(inventory), sizing, isChosen, isListed: choice.isListed });
  const knowsLaunch = isChosen && !declared.external;
  const host: Host = {
    ...plain,
    open: {
      ...plain.open!,
      machines: choice.allowed && !fatal ? machinesOf(choice, source(), plain) : undefined,
      launch: knowsLaunch ? launchFactsOf(declared, sizing, inventory) : undefined,
      halt: haltOf(pool, choice) ?? fatal?.message,
    },
  };
  return {
    ...pool,
    hosts: [host],
    shapes: [host],
    maxNodes: maxNodesOf(declared, choice, inventory),
    isStatic: object?.isStatic,
    limits: limitsOf(declared, choice, inventory),
    weight: declared.weight ?? object?.declared.weight,
  };
}

function haltOf({ mismatch, declared }: Pool, { object }: PoolChoice): string | undefined {
  if (mismatch?.kind === 'absent') return mismatch.why;
  const isWoundDown = declared!.maxNodes === 0 && !object?.isStatic;
  return object?.halt ?? (isWoundDown ? 'its maxNodes is 0' : undefined);
}

/** The node class's image decides the system, where the pool is silent. */
function withOs(declared: DeclaredPool, { platform, settings }: PoolChoice): DeclaredPool {
  const isListed = declared.requirements.some(
    ({ key, operator }) => key === LABEL.os && operator !== 'Exists',
  );
  const isKnown = settings.os !== undefined || platform === 'eks-auto-mode';
  if (isListed || !isKnown) return declared;
  const os = settings.os === 'windows' ? 'windows' : 'linux';
  return { ...declared, labels: { [LABEL.os]: os, ...declared.labels } };
}

function machinesOf(choice: PoolChoice, source: MachineSource, host: Host): Machines | undefined {
  const { types, uncertain, problems } = choice.allowed!;
  // Off the clouds that we know, a name that we lack is only a label.
  if (types.length === 0 && !cloudOf(choice.platform)) return undefined;
  const known = types.map(source.machineOf);
  const fitting = withDeclaredGpus(known, host);
  const standIns = [...standInsFor(problems), ...missingAzureSizes(choice)];
  if (fitting === known && standIns.length === 0 && uncertain.size === 0 && known.length > 0) {
    return getOrCreate(setsOf(source), types, () => new Machines(source, known));
  }

  const typeKeys = typeLabelKeys(choice.platform);
  const keys = choice.requirements.map(({ key }) => key).filter((key) => typeKeys.includes(key));
  const doubts = [...uncertain].map(source.machineOf).map((machine) => {
    const key = keys.find((each) => machine.label(each) === UNKNOWN) ?? LABEL.instanceType;
    return [machine, key] as const;
  });
  const all = [...fitting, ...standIns];
  return new Machines(source, all.length > 0 ? all : [unknownMachine()], new Map(doubts));
}

/** A pool that declares GPUs is made of the machines that have them. */
function withDeclaredGpus(machines: PoolMachine[], { allocatable }: Host): PoolMachine[] {
  const declaresGpus = [...allocatable].some(
    ([name, amount]) => /\/gpu$/.test(name) && amount > 0n,
  );
  const withGpus = declaresGpus ? machines.filter(({ hasGpu }) => hasGpu) : [];
  return withGpus.length > 0 && withGpus.length < machines.length ? withGpus : machines;
}

/** Our table has only some of Azure's largest family. */
function missingAzureSizes({ platform, isListed, allowed }: PoolChoice): PoolMachine[] {
  if (platform !== 'aks-karpenter' || isListed) return [];
  const allowsThem = allowed!.types.some(({ family }) => family.startsWith('M'));
  return allowsThem ? [unknownMachine('karpenter.azure.com/sku-family', 'M')] : [];
}

function launchFactsOf(declared: DeclaredPool, sizing: Sizing, inventory: Inventory): LaunchFacts {
  const { platform, overlays, hasAllOverlays } = sizing;
  const wellKnown = [...wellKnownKeys(platform), ...aliasesOf(platform).keys(), LABEL.hostname];
  const ownKeys = declared.requirements
    .filter((each) => !isNoNodeGroup(each))
    .map(({ key }) => key);
  const ofOverlays = overlays.flatMap(({ capacity }) => [...capacity.keys()]);
  return {
    platform,
    keys: new Set([...wellKnown, ...ownKeys]),
    freeKeys: new Set(ownKeys.filter((key) => !wellKnown.includes(key))),
    usualValues: new Map([
      [LABEL.os, ['linux']],
      [CAPACITY_TYPE_LABEL, ['on-demand', 'spot']],
    ]),
    resources: new Set([...karpenterResources(platform), ...ofOverlays]),
    otherLabels: inventory.seesNodes ? 'refused' : 'doubted',
    otherResources: hasAllOverlays ? 'refused' : 'doubted',
  };
}

/** Karpenter also counts the nodes that it has launched, and that have yet to join. */
function maxNodesOf(
  declared: DeclaredPool,
  { object }: PoolChoice,
  inventory: Inventory,
): number | undefined {
  const most = declared.maxNodes ?? declared.nodeNames?.length ?? object?.declared.maxNodes;
  if (most === undefined || !inventory.seesNodes) return most;
  const counted = Number((object?.used.get('nodes') ?? 0n) / ONE);
  const unseen = Math.max(counted - karpenterNodes(declared, inventory).length, 0);
  return Math.max(most - unseen, 0);
}
