import { isDnsSubdomain } from '../../model/names';
import { Fault } from '../../model/problem';
import { quote } from '../../model/text';
import { PoolSpec } from '../pool-spec';

/** @param rule what the platform allows, which `pattern` tests */
export function* nameFaults(
  platform: string,
  pool: PoolSpec,
  pattern: RegExp,
  rule: string,
): Iterable<Fault> {
  if (pattern.test(pool.platformName)) return;
  const plain = pool.platformName.toLowerCase().replace(/[^a-z0-9]/g, '');
  const example =
    [plain, plain.slice(0, 12), plain.slice(0, 6)].find((name) => pattern.test(name)) ?? 'pool1';
  yield {
    message: `${platform} refuses the name ${quote(pool.platformName)}: a pool's name is ${rule}`,
    fix: `set platformName, such as "${example}"`,
  };
}

/** For a format that refers to the cluster by the name of a Kubernetes object. */
export function* clusterObjectFaults(kind: string, name: string): Iterable<Fault> {
  if (isDnsSubdomain(name)) return;
  yield {
    message: `${quote(name)} cannot be the name of a ${kind}`,
    fix: "set the provisioner's clusterName to that object's name",
  };
}
