// Reads the props that say how Karpenter grows and shrinks a pool, into Karpenter's own spelling.

import { Duration, SizeRoundingBehavior } from 'cdk8s';
import { resourceNameFault } from './faults';
import {
  Disruption,
  DisruptionBudget,
  ConsolidationPolicy,
  DisruptionReason,
  INodeClass,
  PoolLimits,
} from './karpenter-props';
import { NodePoolProps } from './props';
import { bothFault } from './read-machines';
import { unique } from '../../model/collections';
import { canonical, Json } from '../../model/json';
import { isDnsSubdomain } from '../../model/names';
import { Fault, refuse, UserError } from '../../model/problem';
import { formatQuantity, ONE, parseQuantity } from '../../model/quantity';
import { quote } from '../../model/text';
import { isToken, unlessToken } from '../../model/tokens';
import { unlessEmpty } from '../../provisioners/format';
import { PoolSpec } from '../../provisioners/pool-spec';
import {
  bytesOf,
  checkOptions,
  choiceFault,
  describe,
  listFrom,
  optional,
  secondsOf,
  wholeNumberFault,
} from '../arguments';

type Scaling = Pick<
  PoolSpec,
  'limits' | 'weight' | 'disruption' | 'expireAfter' | 'terminationGracePeriod' | 'nodeClass'
>;

const NEVER = 'Never';
const MOST_BUDGETS = 50;
const BUDGET_NODES = /^((100|\d{1,2})%|\d+)$/;
const SCHEDULE = /^(@(annually|yearly|monthly|weekly|daily|midnight|hourly)|\S+( +\S+){4})$/;

export function readScaling(place: string, props: NodePoolProps, gpuResource: string): Scaling {
  const { weight, neverExpire, expireAfter, terminationGracePeriod } = props;
  refuse(
    place,
    wholeNumberFault('weight', unlessToken(weight), 1, 100),
    neverExpire ? bothFault(props, 'expireAfter', 'neverExpire') : undefined,
  );
  return {
    limits: optional(props.limits, (limits) => unlessEmpty(readLimits(place, limits, gpuResource))),
    weight,
    disruption: optional(props.disruption, (given) => unlessEmpty(readDisruption(place, given))),
    expireAfter: neverExpire ? NEVER : durationText(place, 'expireAfter', expireAfter),
    terminationGracePeriod: durationText(place, 'terminationGracePeriod', terminationGracePeriod),
    nodeClass: optional(props.nodeClass, (nodeClass) => nodeClassName(place, nodeClass)),
  };
}

/** A limit of zero is allowed: it stops a pool. */
function readLimits(place: string, given: PoolLimits, gpuResource: string): Record<string, string> {
  checkOptions(place, given, { cpu: 'value', memory: 'value', gpus: 'value', resources: 'value' });
  const { cpu, memory, gpus, resources = {} } = given;
  const ownProps = {
    cpu: 'limits.cpu',
    memory: 'limits.memory',
    [gpuResource]: 'limits.gpus',
    nodes: 'maxNodes',
  };
  const others = Object.entries(resources);
  refuse(
    place,
    cpuFault(unlessToken(cpu)),
    wholeNumberFault('limits.gpus', unlessToken(gpus), 0),
    ...others.map(([name, amount]) => limitFault(name, amount, ownProps)),
  );

  const limits: Record<string, string> = {};
  if (cpu !== undefined) limits.cpu = coresText(cpu);
  if (memory !== undefined) {
    const isZero = memory?.toKibibytes?.({ rounding: SizeRoundingBehavior.NONE }) === 0;
    const bytes = isZero ? 0n : bytesOf(place, 'limits.memory', memory);
    limits.memory = formatQuantity('memory', bytes * ONE);
  }
  if (gpus !== undefined) limits[gpuResource] = String(gpus);
  for (const [name, amount] of others) limits[name] = String(amount).trim();
  return limits;
}

function coresText(cores: number): string {
  return isToken(cores) ? String(cores) : formatQuantity('cpu', BigInt(Math.round(cores * 1000)));
}

function cpuFault(cpu: number | undefined): Fault | undefined {
  if (cpu === undefined || (Number.isFinite(cpu) && cpu >= 0)) return undefined;
  return {
    message: `limits.cpu is ${quote(cpu)}, but must be a number of cores`,
    fix: 'write it like 1000',
  };
}

/** @param props the resources that have a prop of their own */
function limitFault(
  name: string,
  amount: unknown,
  props: Record<string, string>,
): Fault | undefined {
  const subject = `limits.resources has ${quote(name)}`;
  const ofName = resourceNameFault(subject, name, props);
  if (ofName) return ofName;
  if (isToken(amount) || (parseQuantity(amount) ?? -1n) >= 0n) return undefined;
  return { message: `${subject} at ${quote(amount)}`, fix: 'give a quantity such as 8 or 100Gi' };
}

function readDisruption(place: string, given: Disruption): Json {
  checkOptions(place, given, {
    consolidationPolicy: 'value',
    consolidateAfter: 'value',
    neverConsolidate: 'flag',
    budgets: 'value',
  });
  const { consolidationPolicy, consolidateAfter, neverConsolidate } = given;
  const budgets = listFrom(place, 'disruption.budgets', given.budgets);
  refuse(
    place,
    choiceFault(
      'disruption.consolidationPolicy',
      consolidationPolicy,
      Object.values(ConsolidationPolicy),
    ),
    neverConsolidate ? bothFault(given, 'consolidateAfter', 'neverConsolidate') : undefined,
    wholeNumberFault('the number of disruption.budgets', budgets.length, 0, MOST_BUDGETS),
  );
  const after = durationText(place, 'disruption.consolidateAfter', consolidateAfter);
  return canonical({
    consolidationPolicy,
    consolidateAfter: neverConsolidate ? NEVER : after,
    // An empty list lifts Karpenter's default budget.
    budgets: given.budgets && budgets.map((budget) => readBudget(place, budget)),
  });
}

function readBudget(place: string, given: DisruptionBudget): Json {
  checkOptions(place, given, {
    nodes: 'value',
    reasons: 'value',
    schedule: 'value',
    duration: 'value',
  });
  const { nodes, schedule } = given ?? {};
  const reasons = unique(listFrom(place, "a budget's reasons", given?.reasons));
  const duration = durationText(place, "a budget's duration", given?.duration);
  refuse(
    place,
    ...budgetFaults(nodes, schedule, duration),
    ...reasons.map((reason) =>
      choiceFault("a budget's reason", String(reason), Object.values(DisruptionReason)),
    ),
  );
  return { nodes, reasons: unlessEmpty(reasons), schedule, duration };
}

function* budgetFaults(nodes: string, schedule?: string, duration?: string): Iterable<Fault> {
  if (typeof nodes !== 'string' || !(isToken(nodes) || BUDGET_NODES.test(nodes))) {
    yield { message: `a budget's nodes is ${quote(nodes)}`, fix: "write it like '5' or '10%'" };
  }
  if ((schedule === undefined) !== (duration === undefined)) {
    yield {
      message: 'a budget has only one of schedule and duration',
      fix: 'set both, or neither',
    };
  }
  if (schedule !== undefined && !isToken(schedule) && !SCHEDULE.test(schedule)) {
    yield {
      message: `a budget's schedule is ${quote(schedule)}`,
      fix: "write it like '0 9 * * mon-fri' or '@daily'",
    };
  }
  if (duration?.endsWith('s')) {
    yield {
      message: `a budget's duration is ${duration}`,
      fix: 'give whole minutes, at least one',
    };
  }
}

/** In the largest of Karpenter's units that holds it exactly. */
function durationText(place: string, name: string, duration?: Duration): string | undefined {
  if (duration === undefined) return undefined;
  const seconds = secondsOf(place, name, duration);
  if (seconds === 0 || seconds % 60 !== 0) return `${seconds}s`;
  return seconds % 3600 === 0 ? `${seconds / 3600}h` : `${seconds / 60}m`;
}

function nodeClassName(place: string, nodeClass: INodeClass): string {
  const name = nodeClass?.name;
  if (typeof name === 'string' && isDnsSubdomain(name)) return name;
  throw UserError.at(place, {
    message: `nodeClass is ${describe(name ?? nodeClass)}, but must be a node class with a lower-case DNS name`,
    fix: "pass an Ec2NodeClass, or NodeClass.fromName('default')",
  });
}
