import { isDnsSubdomain } from '../../model/names';
import { Fault } from '../../model/problem';
import { quote } from '../../model/text';
import { PoolSpec } from '../pool-spec';

/** The names that a platform allows for a pool. */
export interface NameRule {
  readonly pattern: RegExp;
  /** The pattern in words. */
  readonly allowed: string;
}

export function* nameFaults(platform: string, pool: PoolSpec, rule: NameRule): Iterable<Fault> {
  const name = pool.platformName;
  if (rule.pattern.test(name)) return;
  yield {
    message: `${platform} refuses the name ${quote(name)}: a pool's name is ${rule.allowed}`,
    fix: `set platformName, such as "${allowedNameLike(name, rule)}"`,
  };
}

function allowedNameLike(name: string, { pattern }: NameRule): string {
  const plain = name.toLowerCase().replace(/[^a-z0-9]/g, '');
  // The shortest limits are those of AKS: 12 characters, and 6 on Windows.
  const candidates = [plain, plain.slice(0, 12), plain.slice(0, 6)];
  return candidates.find((candidate) => pattern.test(candidate)) ?? 'pool1';
}

/** For a format that refers to the cluster by the name of a Kubernetes object. */
export function* clusterObjectFaults(kind: string, name: string): Iterable<Fault> {
  if (isDnsSubdomain(name)) return;
  yield {
    message: `${quote(name)} cannot be the name of a ${kind}`,
    fix: "set the provisioner's clusterName to that object's name",
  };
}
