import { isJson } from '../../model/json';
import { isDnsLabel, isKey, isLabelValue, keyFault, valueFault } from '../../model/names';
import { Fault } from '../../model/problem';
import { isBasicResource, isExtendedResource, isHugePages } from '../../model/resources';
import { formatTaint, Taint, taintSlot } from '../../model/taint';
import { quote } from '../../model/text';
import { isToken, tokenFault, withStandIns } from '../../model/tokens';
import {
  CONDITION_KEYS,
  CONTROL_PLANE_KEYS,
  isTransientTaint,
  NVIDIA_GPU,
} from '../../model/well-known';
import { isWrittenAsNumber } from '../../model/yaml';
import { IProvisioner } from '../../provisioners/contract';

/** For `refuse`, which skips the checks that passed. */
export type Faults = (Fault | undefined)[];

export function nameFault(what: string, name: string): Fault | undefined {
  if (typeof name === 'string' && name !== '' && isLabelValue(name)) return unquotedFault(name);
  if (isToken(name)) return tokenFault(`the ${what}'s name`, name);
  return {
    message:
      `the ${what}'s name ${quote(name)} is not valid: ` +
      'it is at most 63 letters, digits, "-", "_" or ".", with a letter or digit at each end',
    fix: "set name, which is the construct's id by default",
  };
}

export function provisionerFault(provisioner: IProvisioner | undefined): Fault | undefined {
  if (provisioner === undefined) return undefined;
  const methods = [provisioner?.render, provisioner?.validate];
  if (methods.every((method) => typeof method === 'function')) return undefined;
  return {
    message: `provisioner is ${quote(provisioner)}, but must be an IProvisioner`,
    fix: 'call a factory, such as Provisioner.karpenter()',
  };
}

export function labelFaults(prop: string, labels: Record<string, string> | undefined): Faults {
  if (labels === undefined) return [];
  if (!isJson(labels)) {
    const message = `${prop} is ${quote(labels)}, but must map keys to values`;
    return [{ message, fix: "write it like { team: 'ml' }" }];
  }
  return Object.entries(labels).map(([key, value]) => labelFault(prop, key, value));
}

function labelFault(prop: string, key: string, value: string): Fault | undefined {
  // Pods are matched with a selector, so only the other labels may be left to deployment.
  const isDeferred = prop !== 'selector' && typeof value === 'string';
  const known = isDeferred ? withStandIns(value) : value;
  const invalid = keyFault(`${prop} key`, key) ?? valueFault(`value of the label ${key}`, known);
  return invalid ?? unquotedFault(key) ?? unquotedFault(value);
}

/** For a list whose items become label values, such as zones. */
export function valueListFaults(what: string, values: readonly string[]): Faults {
  return values
    .filter((value) => !isToken(value))
    .map((value) =>
      value === ''
        ? { message: `one ${what} is empty`, fix: 'remove it' }
        : valueFault(what, value),
    );
}

export function gpuResourceFault(name: string | undefined): Fault | undefined {
  if (name === undefined || (typeof name === 'string' && isExtendedResource(name))) {
    return undefined;
  }
  return {
    message: `gpuResource ${quote(name)} is not the name of a device`,
    fix: `use the name that the device plugin advertises, such as ${NVIDIA_GPU}`,
  };
}

export function namespaceFault(name: string): Fault | undefined {
  if (typeof name === 'string' && isDnsLabel(name)) return unquotedFault(name);
  return {
    message: `${quote(name)} in reservedFor is not a namespace's name`,
    fix: 'use at most 63 lower-case letters, digits and "-"',
  };
}

/**
 * @param emitted whether we ask a provisioner to set them, as opposed to describing nodes that have
 * them
 */
export function taintFaults(
  taints: readonly Taint[],
  startupTaints: readonly Taint[],
  emitted: boolean,
): Faults {
  const all = [...taints, ...startupTaints];
  const faults = all.map((taint, index) => duplicateFault(taint, all.slice(0, index)));
  if (emitted) {
    faults.push(...all.map((taint) => systemTaintFault(taint, taints.includes(taint))));
  }
  faults.push(...all.map(({ key, value }) => unquotedFault(key) ?? unquotedFault(value ?? '')));
  return faults;
}

function duplicateFault(taint: Taint, earlier: readonly Taint[]): Fault | undefined {
  const first = earlier.find((other) => taintSlot(other) === taintSlot(taint));
  if (!first) return undefined;
  const both = `${formatTaint(first)} and ${formatTaint(taint)}`;
  return {
    message: `the taints ${both} share a key and an effect, and a node can hold only one such`,
    fix: 'remove one, or give it another key',
  };
}

/** @param isLasting false for a startup taint */
function systemTaintFault(taint: Taint, isLasting: boolean): Fault | undefined {
  const subject = `the taint ${formatTaint(taint)}`;
  const message = `${subject} is one that only Kubernetes and its controllers may set`;
  if (CONTROL_PLANE_KEYS.includes(taint.key)) {
    return { message, fix: 'describe the control plane with NodePool.fromAttributes' };
  }
  // A node may start with a taint that a controller removes, but the node lifecycle controller
  // strips its own at once.
  if (CONDITION_KEYS.includes(taint.key) || (isLasting && isTransientTaint(taint))) {
    return { message, fix: 'use a key of your own, such as example.com/maintenance' };
  }
  return undefined;
}

export function unquotedFault(text: string): Fault | undefined {
  if (!isWrittenAsNumber(text)) return undefined;
  return {
    message: `cdk8s writes ${quote(text)} without quotes, and Kubernetes would read it as a number`,
    fix: 'spell it another way',
  };
}

/** @param props the resources that have a prop of their own, with that prop */
export function resourceNameFault(
  subject: string,
  name: string,
  props: Record<string, string>,
): Fault | undefined {
  if (Object.hasOwn(props, name)) {
    return { message: `${subject}, which has a prop of its own`, fix: `set ${props[name]}` };
  }
  const isResource =
    name === 'pods' || isBasicResource(name) || isHugePages(name) || isExtendedResource(name);
  if (isKey(name) && isResource) return undefined;
  return {
    message: `${subject}, which is not a resource name`,
    fix: 'use pods, ephemeral-storage, hugepages-<size>, or a name with a domain',
  };
}
