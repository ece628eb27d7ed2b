import { setTimeout as sleep } from 'node:timers/promises';

/** Polls until `probe` gives something truthy, and returns that. */
export async function until(what, probe, seconds = 120, longestPause = 500) {
  const deadline = Date.now() + seconds * 1000;
  for (let pause = 25; ; pause = Math.min(pause * 1.5, longestPause)) {
    const value = await probe();
    if (value) return value;
    if (Date.now() > deadline) throw new Error(`gave up waiting for ${what} after ${seconds} s`);
    await sleep(pause);
  }
}

/** Maps with a bounded number of calls in flight. */
export async function inParallel(items, action, width = 16) {
  const results = [];
  let next = 0;
  const worker = async () => {
    for (let index = next++; index < items.length; index = next++) {
      results[index] = await action(items[index], index);
    }
  };
  await Promise.all(Array.from({ length: width }, worker));
  return results;
}
