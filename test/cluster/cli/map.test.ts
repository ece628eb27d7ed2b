import * as fs from 'node:fs';
import * as path from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { cliOn, folderWith } from '../../support/cli';
import { declared, dedicatedTo, placedOn, poolsFile } from '../../support/input';
import { asking, nodeObject, workloadObject } from '../../support/objects';

const ROW_PIXELS = 32;
const HOSTILE = '</script><img src=x onerror="document.title=1"><!--';
const SMALL = [
  nodeObject('w'),
  nodeObject('d', dedicatedTo('db')),
  workloadObject('Deployment', 'api'),
  workloadObject('StatefulSet', 'postgres', placedOn('db'), { namespace: 'data' }),
  workloadObject('Deployment', 'stuck', { nodeSelector: { dedicated: 'db' } }),
  workloadObject('Deployment', 'gated', { schedulingGates: [{ name: 'quota' }] }),
];

let browser;
let trouble;

function findChromium() {
  const onPath = process.env.PATH.split(path.delimiter).flatMap((folder) =>
    ['chromium', 'chromium-browser', 'google-chrome'].map((name) => path.join(folder, name)),
  );
  const found = process.env.PLACEMENT_CHROMIUM ?? onPath.find((file) => fs.existsSync(file));
  if (!found) {
    throw new Error('Chromium is not on the PATH. Install it, or set PLACEMENT_CHROMIUM.');
  }
  return found;
}

async function open(objects, options = {}) {
  const url = pathToFileURL(
    path.join(
      folderWith({ 'map.html': cliOn(objects, ['where', '-o', 'html']).stdout }),
      'map.html',
    ),
  ).href;
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, ...options });
  page.on('pageerror', (error) => trouble.push(error.message));
  page.on('console', (message) => trouble.push(message.text()));
  page.on('request', (request) => request.url() === url || trouble.push(request.url()));
  await page.goto(url);
  return page;
}

const rowNames = async (page) =>
  (await page.locator('tbody th').evaluateAll((cells) => cells.map((cell) => cell.title))).map(
    (title) => title.split('/')[2],
  );

beforeAll(async () => {
  const args = [
    '--disable-gpu',
    '--disable-quic',
    '--disable-background-networking',
    '--disable-component-update',
    '--disable-sync',
  ];
  browser = await chromium.launch({ executablePath: findChromium(), args });
});
afterAll(() => browser?.close());
beforeEach(() => {
  trouble = [];
});
// No page may raise an error, break its own policy or fetch anything.
afterEach(() => expect(trouble).toEqual([]));

test('each cell says its standing in words, and a click gives the reasons', async () => {
  const page = await open(SMALL);
  expect(await page.getByRole('gridcell').allTextContents()).toEqual([
    'blocked',
    'allowed',
    'required',
    'blocked',
    'blocked',
    'blocked',
    'blocked',
    'unknown',
  ]);
  await page.getByRole('gridcell').nth(3).click();
  expect(await page.textContent('#detail')).toMatch(
    /postgres on default.*lacks the label dedicated=db/,
  );
});

test('a pool of undeclared size is marked, within the height of its row', async () => {
  const page = await open([
    poolsFile([declared('db')]),
    workloadObject('Deployment', 'api', { ...placedOn('db'), ...asking({ cpu: '1' }) }),
  ]);
  expect(await page.getByRole('gridcell').allTextContents()).toEqual(['required size not judged']);
  expect((await page.getByRole('gridcell').boundingBox()).height).toBe(ROW_PIXELS);
  expect(await page.textContent('#detail')).toContain('the pool does not declare its cpu');
});

test('search and each filter narrow the rows', async () => {
  const page = await open(SMALL);
  for (const [id, label, expected] of [
    ['namespace', 'data', ['postgres']],
    ['pool', 'default', ['api', 'gated']],
    ['show', 'with nowhere to run', ['stuck']],
    ['show', 'with unknowns', ['gated']],
    ['show', 'with findings', ['stuck']],
  ]) {
    await page.selectOption(`#${id}`, { label });
    expect(await rowNames(page)).toEqual(expected);
    await page.selectOption(`#${id}`, '');
  }
  await page.fill('#search', 'nothing');
  expect([await rowNames(page), await page.textContent('#detail')]).toEqual([
    [],
    'No workload matches.',
  ]);
});

test('the keyboard reaches a finding, its cell, the search and every column', async () => {
  const page = await open(SMALL);
  for (const key of ['Tab', 'Tab', 'Enter']) await page.keyboard.press(key);
  expect(await page.textContent('#detail')).toMatch(
    /^stuck on db.*does not tolerate dedicated=db:NoSchedule.*Fix: /,
  );
  await page.keyboard.type('/DEPLOY gat');
  for (const key of ['Enter', 'ArrowRight']) await page.keyboard.press(key);
  expect(await page.textContent('#detail')).toMatch(/^gated on default.*scheduling gate quota/);
});

test.each(['light', 'dark'])(
  'in %s, every standing has its own sign and enough contrast',
  async (colorScheme) => {
    const page = await open(SMALL, { colorScheme });
    const marks =
      await page.evaluate(`[...document.querySelectorAll('footer .mark')].map((mark) => {
    const { color, backgroundColor } = getComputedStyle(mark);
    const behind = backgroundColor.startsWith('rgba') ? getComputedStyle(document.body).backgroundColor : backgroundColor;
    return { sign: getComputedStyle(mark, '::before').content, colours: [color, behind] };
  })`);
    const luminance = (colour) =>
      colour
        .match(/\d+/g)
        .reduce(
          (sum, c, i) => sum + [0.2126, 0.7152, 0.0722][i] * ((c / 255 + 0.055) / 1.055) ** 2.4,
          0.05,
        );
    expect(new Set(marks.map(({ sign }) => sign)).size).toBe(4);
    for (const [a, b] of marks.map(({ colours }) => colours.map(luminance))) {
      expect(Math.max(a / b, b / a)).toBeGreaterThan(4.5);
    }
    expect(luminance(marks[2].colours[1]) > 0.5).toBe(colorScheme === 'light');
  },
);

test('findings are listed a hundred at a time, and the focus goes on to the next', async () => {
  const stuck = Array.from({ length: 130 }, (_, i) =>
    workloadObject('Deployment', `app-${i}`, { nodeSelector: { a: 'b' } }),
  );
  const page = await open([nodeObject('w'), ...stuck]);
  await page.getByRole('button', { name: 'Show more (30 left)' }).click();
  expect(await page.locator('#findings li').count()).toBe(130);
  const next = await page.locator('#findings li button').nth(100).textContent();
  await page.keyboard.press('Enter');
  expect(await page.locator('tr.current th').getAttribute('title')).toBe(next);
});

test('names stay text', async () => {
  const workload = {
    ...workloadObject('Deployment', 'x', { nodeSelector: { a: 'b' } }),
    metadata: { name: HOSTILE, namespace: HOSTILE },
  };
  const page = await open([poolsFile([declared('a', { name: HOSTILE })], {}, HOSTILE), workload]);
  expect([await page.title(), await page.locator('img').count()]).toEqual([
    `Placement map of ${HOSTILE}`,
    0,
  ]);
  expect(await page.textContent('#detail h2')).toBe(`${HOSTILE} on ${HOSTILE}`);
});

test('2,000 workloads on 50 pools draw only the rows in sight, and the last cell can be reached', async () => {
  const pools = poolsFile(Array.from({ length: 50 }, (_, i) => declared(`pool-${i}`)));
  const page = await open([
    pools,
    ...Array.from({ length: 2000 }, (_, i) =>
      workloadObject('Deployment', `app-${i}`, placedOn(`pool-${i % 50}`)),
    ),
  ]);
  await page.locator('#grid').press('Control+End');
  expect(await page.textContent('#detail')).toMatch(/^app-1999 on pool-49.*required/);
  expect(await page.getByRole('gridcell').count()).toBeLessThan(40 * 50);
  const [cell, frame] = [
    await page.locator('[aria-selected=true]').boundingBox(),
    await page.locator('#scroller').boundingBox(),
  ];
  expect([
    cell.x + cell.width <= frame.x + frame.width + 1,
    cell.y + cell.height <= frame.y + frame.height + 1,
  ]).toEqual([true, true]);

  await page.evaluate(`document.getElementById('scroller').scrollTop = ${ROW_PIXELS * 1000}`);
  await page.waitForSelector('th[title$="/app-1005"]');
});
