import { Rule, RuleContext, Violation } from './rule';
import { catalogOf, cloudOf, PlatformName, RequirementProblem, typesMeeting } from '../machines';
import { isStrayValue, poolChoices } from './support/pool-choices';
import { uniqueBy } from '../model/collections';
import { nodeRequirements } from '../model/pod';
import { Pool } from '../model/pool';
import { Severity } from '../model/settings';
import { FittedWorkload } from '../simulation/fit-workloads';

/** How the names of AWS, Google, Azure and Alibaba begin. */
const CLOUD_NAME = /^[a-z]+\d[a-z-]*\.\w|^[a-z]\d[a-z]?-(stand|high)|^(standard_|ecs\.)/i;

export const unknownMachine: Rule = {
  id: 'unknown-machine',
  severity: Severity.WARNING,
  summary: 'A pool or a pod names a machine type or family that we do not know.',
  *check(context) {
    const platforms = new Map<Pool, PlatformName>();
    for (const [pool, { platform, problems }] of poolChoices(context)) {
      platforms.set(pool, platform);
      for (const { message, fix } of problems.filter((each) => isWorthTelling(each, platform))) {
        yield { pool, message: `names a machine that may not exist: ${message}`, fix };
      }
    }
    for (const fitted of context.workloads) yield* inSelector(fitted, platforms, context);
  },
};

/** Off the clouds that we know, a type may have any name. */
function isWorthTelling(problem: RequirementProblem, platform: PlatformName): boolean {
  if (!isStrayValue(problem)) return false;
  if (cloudOf(platform)) return true;
  return CLOUD_NAME.test(problem.value ?? '');
}

/** A list of types is often written for every cluster, so only a name that the pod rests on counts. */
function* inSelector(
  { workload, pod, possible, daemon }: FittedWorkload,
  platforms: ReadonlyMap<Pool, PlatformName>,
  { inventory }: RuleContext,
): Iterable<Violation> {
  if (daemon || possible.some(({ verdict }) => verdict === 'yes')) return;
  const problems = possible.flatMap(({ pool, doubts }) => {
    const platform = platforms.get(pool);
    const machines = pool.shapes[0]?.open?.machines;
    if (!platform || !machines) return [];
    const isDoubted = (key: string): boolean =>
      doubts.some((doubt) => doubt.kind === 'label' && doubt.key === key);
    return nodeRequirements(pod)
      .filter(({ key }) => machines.decides(key) && isDoubted(key))
      .flatMap(
        (requirement) => typesMeeting([requirement], platform, catalogOf(inventory)).problems,
      );
  });
  const unknown = problems.filter(({ definite }) => !definite);
  for (const { message, fix } of uniqueBy(unknown, (problem) => problem.message)) {
    yield { workload, message: `selects a machine that may not exist: ${message}`, fix };
  }
}
