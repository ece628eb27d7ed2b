import * as fs from 'node:fs';
import * as path from 'node:path';
import { chromium } from 'playwright-core';

/** Starts Chromium, with nothing that would reach the network. A missing one fails the test. */
export function launchChromium() {
  const onPath = (process.env.PATH ?? '')
    .split(path.delimiter)
    .flatMap((folder) =>
      ['chromium', 'chromium-browser', 'google-chrome'].map((name) => path.join(folder, name)),
    );
  const executablePath =
    process.env.PLACEMENT_CHROMIUM ?? onPath.find((file) => fs.existsSync(file));
  if (!executablePath) {
    throw new Error('Chromium is not on the PATH. Install it, or set PLACEMENT_CHROMIUM.');
  }
  const args = [
    '--disable-gpu',
    '--disable-quic',
    '--disable-background-networking',
    '--disable-component-update',
    '--disable-sync',
  ];
  return chromium.launch({ executablePath, args });
}
