/** How far the quotas must rise for a change's new pods. */
import { Consequences } from './consequences';
import { consequencesAfter } from './replan';
import { cautionsAboutRoom } from './room-fix';
import { podId } from './types';
import { CommandFix } from '../../advice/fix';
import { raiseQuotas } from '../../advice/quota-room';
import { Inventory } from '../../model/inventory';
import { Quota } from '../../model/policies';
import { list } from '../../model/text';
import { describeRaise, QuotaExcess } from '../../scheduling/admission/quota';

/** A pod that is let in may let the drain reach more pods, and each round costs a whole plan. */
const MOST_ROUNDS = 4;

/** Offered only if no quota is in the way when the change is planned again. */
export function quotaFix(now: Consequences): CommandFix | undefined {
  const { inventory } = now.context.view;
  const raises = new Map<string, QuotaExcess>();
  let after = now;
  for (let round = 0; round < MOST_ROUNDS && after.landings.overdrafts.length > 0; round++) {
    for (const overdraft of after.landings.overdrafts) {
      const key = keyOf(overdraft.quota, overdraft.entry);
      if (overdraft.used > (raises.get(key)?.used ?? 0n)) raises.set(key, overdraft);
    }
    after = consequencesAfter({ quotas: raised(inventory, raises) }, now.context);
  }
  if (raises.size === 0 || after.landings.overdrafts.length > 0) return undefined;

  const all = [...raises.values()];
  return {
    summary: `first ${list(all.map((raise) => describeRaise(raise, 0)))}`,
    commands: raiseQuotas(all, 0, now.context.change.flags),
    cautions: cautionsAboutRoom('the quotas then admit them', after),
  };
}

function raised(
  { quotas }: Inventory,
  raises: ReadonlyMap<string, QuotaExcess>,
): Inventory['quotas'] {
  const raise = (quota: Quota): Quota => {
    const hard = new Map(quota.hard);
    for (const [entry, amount] of quota.hard) {
      hard.set(entry, raises.get(keyOf(quota, entry))?.used ?? amount);
    }
    return { ...quota, hard };
  };
  return new Map([...quotas].map(([namespace, own]) => [namespace, own.map(raise)]));
}

function keyOf(quota: Quota, entry: string): string {
  return `${podId(quota)} ${entry}`;
}
