/** The labels that follow from a machine type. One machine has to have all that a pod asks for. */
import { Objections } from './reason';
import { Host } from '../model/host';
import { MachineSet } from '../model/machine';
import { Pod } from '../model/pod';
import { Requirement, Selector } from '../model/selector';

/** Beyond so many values on offer, a message that lists them tells nothing. */
const MOST_VALUES_LISTED = 8;

export function checkMachineLabels(selector: Selector, host: Host, into: Objections): void {
  let machines = host.open?.machines;
  if (!machines) return;
  let doubtedKey: string | undefined;
  for (const requirement of selector.filter((each) => isAboutMachines(each, host))) {
    const { key } = requirement;
    const left: MachineSet = machines.meeting(requirement);
    if (left.all.length === 0) {
      const values = machines.valuesOf(key);
      const actual = values.length > MOST_VALUES_LISTED ? [] : values;
      into.reasons.push({ kind: 'label', requirement, actual });
      return;
    }
    // A pool that does not choose for its pods can be counted on only for what it lists.
    const mayGetOthers = !left.isChosen && left !== machines && !isListed(key, host);
    if (!left.isSure || mayGetOthers) doubtedKey ??= key;
    machines = left;
  }
  if (doubtedKey) into.doubts.push({ kind: 'label', key: doubtedKey });
}

/** The machines of a host that meet a selector, or may. */
export function machinesMeeting(selector: Selector, host: Host): MachineSet | undefined {
  let machines = host.open?.machines;
  for (const requirement of machines ? selector : []) {
    if (isAboutMachines(requirement, host)) machines = machines!.meeting(requirement);
  }
  return machines;
}

/** The host with only the machines that a pod selects, or with all if it selects none. */
export function selectedMachines({ nodeSelector, requiredTerms }: Pod, host: Host): Host {
  if (!host.open?.machines) return host;
  const ofTerm = requiredTerms?.[0]?.matchExpressions ?? [];
  const machines = machinesMeeting([...nodeSelector, ...ofTerm], host)!;
  if (machines === host.open.machines || machines.all.length === 0) return host;
  return { ...host, open: { ...host.open, machines } };
}

/** Whether a pod has several affinity terms, which may each leave other machines. */
export function termsSelectMachines({ requiredTerms = [] }: Pod, host: Host): boolean {
  if (requiredTerms.length < 2 || !host.open?.machines) return false;
  return requiredTerms.some(({ matchExpressions }) =>
    matchExpressions.some((requirement) => isAboutMachines(requirement, host)),
  );
}

function isAboutMachines({ key }: Requirement, { labels, open }: Host): boolean {
  return !labels.has(key) && open!.machines!.decides(key);
}

function isListed(key: string, { open }: Host): boolean {
  return open!.requirements.some((known) => known.key === key && known.operator === 'In');
}
