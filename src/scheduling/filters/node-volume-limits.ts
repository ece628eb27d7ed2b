import { Host } from '../../model/host';
import { freeSlots, lacksDriver, newVolumeCount, volumeCount } from '../attachments';
import { Load } from '../load';
import { Objections } from '../reason';

export function checkVolumeLimits(footprint: Load, host: Host, load: Load, into: Objections): void {
  if (!footprint.volumes) return;
  for (const [driver, wanted] of footprint.volumes) {
    if (lacksDriver(host, driver, wanted)) into.reasons.push({ kind: 'volume-driver', driver });
  }
  for (const [driver, wanted] of footprint.volumes) {
    const held = load.volumes?.get(driver);
    const needed = newVolumeCount(wanted, held);
    if (needed <= freeSlots(host, driver, held)) continue;
    const limit = host.attachLimits!.get(driver)!;
    into.reasons.push({ kind: 'volume-limit', driver, needed, limit, attached: volumeCount(held) });
  }
}
