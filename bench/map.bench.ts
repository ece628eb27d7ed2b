import * as assert from 'node:assert';
import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Browser, Page } from 'playwright-core';
import { CLI, inScratch } from './support/measure';
import { figure, ratioRow, Row } from './support/rows';
import { controller } from './support/small-objects';

/* eslint-disable @typescript-eslint/no-require-imports -- the tests' support code has no types */
const { launchChromium } = require('../test/support/browser');
const { times } = require('../test/support/dice');
const { declared, placedOn, poolsFile } = require('../test/support/input');

type Size = { readonly workloads: number; readonly pools: number };

const LARGE: Size = { workloads: 2000, pools: 50 };
/** Just long enough to scroll as far as the steps go. */
const SMALL: Size = { workloads: 60, pools: 6 };
const MOST_RATIO = 1.5;
const ROUNDS = 4;
const STEPS = 30;
const SCROLL_PIXELS = 40;

/** One step of each kind, and what shows that all of a round were taken. */
const ACTIONS = {
  key: {
    step: (page: Page) => page.keyboard.press('ArrowDown'),
    outcome: `document.querySelector('#detail h2').textContent === 'app-${STEPS} on pool-0'`,
  },
  click: {
    step: (page: Page, index: number) => page.mouse.click(index % 2 ? 350 : 470, 500),
    outcome: "/^app-[1-9]\\d* on pool-0$/.test(document.querySelector('#detail h2').textContent)",
  },
  scroll: {
    step: (page: Page) =>
      page.evaluate(`document.getElementById('scroller').scrollBy(0, ${SCROLL_PIXELS})`),
    outcome: 'document.querySelector(\'th[title$="/app-40"]\') !== null',
  },
};
type Action = (typeof ACTIONS)[keyof typeof ACTIONS];

async function openMap(browser: Browser, folder: string, size: Size): Promise<Page> {
  const pools = poolsFile(times(size.pools, (index: number) => declared(`pool-${index}`)));
  const workloads = times(size.workloads, (index: number) => {
    const metadata = { name: `app-${index}`, namespace: 'default' };
    return controller('Deployment', metadata, 1, placedOn(`pool-${index % size.pools}`));
  });
  const input = JSON.stringify({ apiVersion: 'v1', kind: 'List', items: [pools, ...workloads] });
  const file = path.join(folder, `${size.workloads}.html`);
  const args = [CLI, 'where', '-o', 'html', '-f', '-'];
  fs.writeFileSync(file, execFileSync(process.execPath, args, { input, maxBuffer: Infinity }));
  const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
  await page.goto(pathToFileURL(file).href);
  return page;
}

/** The CPU time of the page's main thread: script, style, layout and paint, with a frame a step. */
async function secondsOf(page: Page, { step, outcome }: Action): Promise<number> {
  const nextFrame = (): Promise<unknown> => page.evaluate('new Promise(requestAnimationFrame)');
  await page.locator('#grid').press('Control+Home');
  await nextFrame();
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable', { timeDomain: 'threadTicks' });
  const clock = async (): Promise<number> => {
    const { metrics } = await session.send('Performance.getMetrics');
    return metrics.find(({ name }) => name === 'TaskDuration')!.value;
  };

  const start = await clock();
  for (let index = 0; index < STEPS; index++) {
    await step(page, index);
    await nextFrame();
  }
  const seconds = (await clock()) - start;
  await session.detach();
  assert.ok(await page.evaluate(outcome), outcome);
  return seconds;
}

async function rowsOf(browser: Browser, folder: string): Promise<Row[]> {
  const largePage = await openMap(browser, folder, LARGE);
  const smallPage = await openMap(browser, folder, SMALL);
  const describe = ({ workloads, pools }: Size): string => `${figure(workloads)} × ${pools}`;
  const rows: Row[] = [];
  for (const [name, action] of Object.entries(ACTIONS)) {
    const [large, small] = [{ seconds: 0 }, { seconds: 0 }];
    for (let round = 0; round < ROUNDS; round++) {
      large.seconds += await secondsOf(largePage, action);
      small.seconds += await secondsOf(smallPage, action);
    }
    const title = `${ROUNDS * STEPS} ${name} steps on a map of ${describe(LARGE)}`;
    rows.push(ratioRow(`${title}, against ${describe(SMALL)}`, large, small, MOST_RATIO));
  }
  return rows;
}

/** What a step on the map costs in Chromium, for many workloads and pools against a few. */
export default async function (): Promise<Row[]> {
  const browser: Browser = await launchChromium();
  try {
    return await inScratch((folder) => rowsOf(browser, folder));
  } finally {
    await browser.close();
  }
}
