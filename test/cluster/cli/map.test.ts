import * as path from 'node:path';
import { pathToFileURL } from 'node:url';
import { launchChromium } from '../../support/browser';
import { cliOn, folderWith } from '../../support/cli';
import { times } from '../../support/dice';
import { declared, dedicatedTo, placedOn, poolsFile } from '../../support/input';
import { asking, nodeObject, workloadObject } from '../../support/objects';

const ROW_PIXELS = 36;
const HOSTILE = '</script><img src=x onerror="document.title=1"><!--';
const SMALL = [
  nodeObject('w'),
  nodeObject('d', dedicatedTo('db')),
  workloadObject('Deployment', 'api'),
  workloadObject('StatefulSet', 'postgres', placedOn('db'), { namespace: 'data' }),
  workloadObject('Deployment', 'stuck', { nodeSelector: { dedicated: 'db' } }),
  workloadObject('Deployment', 'gated', { schedulingGates: [{ name: 'quota' }] }),
];
const ZONE = 'topology.kubernetes.io/zone';
const PHONE = { viewport: { width: 390, height: 700 }, isMobile: true, hasTouch: true };
const SIZED = { allocatable: { cpu: '4', memory: '16Gi', pods: '110' } };

let browser;
let trouble;

async function open(objects, { base = undefined, ...options }: any = {}) {
  const flags = base ? ['--base', folderWith({ 'old.json': base })] : [];
  const folder = folderWith({
    'map.html': cliOn(objects, ['where', '-o', 'html', ...flags]).stdout,
    'other.html': '<title>Other</title>',
  });
  const url = pathToFileURL(path.join(folder, 'map.html')).href;
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, ...options });
  page.on('pageerror', (error) => trouble.push(error.message));
  page.on('console', (message) => trouble.push(message.text()));
  page.on('request', (request) => {
    if (!request.url().startsWith(pathToFileURL(folder).href)) trouble.push(request.url());
  });
  await page.goto(url);
  return page;
}

const rowNames = async (page) =>
  (
    await page.locator('#grid tbody th').evaluateAll((cells) => cells.map((cell) => cell.title))
  ).map((title) => title.split('/')[2]);

/** Whether all of it can be seen: in the window, and not scrolled away or under anything. */
const isInSight = (locator) =>
  locator.evaluate((target) => {
    const { left, right, top, bottom } = target.getBoundingClientRect();
    // Just inside the frames' round corners.
    return [
      [left + 4, top + 4],
      [right - 4, bottom - 4],
    ].every(([x, y]) => target.contains(target.ownerDocument.elementFromPoint(x, y)));
  });

beforeAll(async () => {
  browser = await launchChromium();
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
  expect(await page.getByRole('gridcell').count()).toBeLessThan(30 * 10);
  expect(await isInSight(page.locator('[aria-selected=true]'))).toBe(true);
  expect(await page.textContent('#no-capacity')).toContain('cdk8s-placement capacity');

  // A step within sight keeps the cells that are drawn.
  const neighbour = await page.locator('#cell-1997-48').elementHandle();
  await page.keyboard.press('ArrowUp');
  expect(await neighbour.evaluate((cell) => cell.isConnected)).toBe(true);
  expect(await page.locator('[aria-selected=true]').getAttribute('id')).toBe('cell-1998-49');

  await page.evaluate(`document.getElementById('scroller').scrollTop = ${ROW_PIXELS * 1000}`);
  await page.waitForSelector('th[title$="/app-1005"]');
  await page.evaluate("document.getElementById('scroller').scrollBy(-500, -100)");
  await page.waitForSelector('#cell-997-40');
  const places = await page
    .getByRole('gridcell')
    .evaluateAll((cells) => cells.map(({ id }) => id.split('-').slice(1).map(Number)));
  expect(places).toEqual([...places].sort((a, b) => a[0] - b[0] || a[1] - b[1]));
});

test('the filters survive Back, and one control clears them', async () => {
  const page = await open(SMALL);
  await page.fill('#search', 'deploy');
  await page.selectOption('#pool', 'default');
  await page.goto(new URL('other.html', page.url()).href);
  await page.goBack();
  const state = async () => [
    await page.inputValue('#search'),
    await page.inputValue('#pool'),
    await rowNames(page),
  ];
  expect(await state()).toEqual(['deploy', 'default', ['api', 'gated']]);
  await page.getByRole('button', { name: 'Clear filters' }).click();
  expect(await state()).toEqual(['', '', ['api', 'postgres', 'stuck', 'gated']]);
});

test('a name shows where its workload can run, and each pool there leads to its cell', async () => {
  const page = await open(SMALL);
  await page.getByRole('rowheader', { name: /postgres/ }).click();
  expect(await page.textContent('#detail')).toMatch(/^postgres.*Where it can runrequired db$/);
  await page.locator('#detail').getByRole('button', { name: 'db' }).click();
  expect(await page.textContent('#detail h2')).toBe('postgres on db');
});

test('"with unknowns" has every workload that is not fully judged', async () => {
  const page = await open([
    poolsFile([declared('db')]),
    workloadObject('Deployment', 'sized', { ...placedOn('db'), ...asking({ cpu: '1' }) }),
    workloadObject('Deployment', 'plain', placedOn('db')),
  ]);
  expect(await page.textContent('#findings summary')).toContain('1 not fully judged');
  await page.selectOption('#show', 'unknown');
  expect(await rowNames(page)).toEqual(['sized']);
  expect(await page.textContent('#detail')).toContain('Not fully judged');
});

describe('a finding far down and to the right', () => {
  const objects = [
    poolsFile(times(12, (i) => declared(`pool-${i}`, SIZED))),
    ...times(40, (i) => workloadObject('Deployment', `app-${i}`, placedOn(`pool-${i % 12}`))),
    ...times(8, (i) =>
      workloadObject('Deployment', `stuck-${i}`, {
        ...placedOn('pol-11'),
        nodeSelector: { dedicated: 'pool-11' },
      }),
    ),
  ];

  test.each([
    ['on a phone', PHONE, (page) => page.tap('#back')],
    ['at 1366×650', { viewport: { width: 1366, height: 650 } }, (page) => page.keyboard.press('f')],
  ])('%s shows its cell, reasons and fix, and there is a way back', async (_, options, goBack) => {
    const page = await open(objects, options);
    const finding = page.getByRole('button', { name: 'Deployment/default/stuck-7' }).first();
    await finding.click();
    expect(await page.textContent('#detail h2')).toBe('stuck-7 on pool-11');
    for (const part of ['[aria-selected=true]', '#detail .reasons', '#detail .fix']) {
      expect([part, await isInSight(page.locator(part).first())]).toEqual([part, true]);
    }
    await goBack(page);
    expect(await page.textContent(':focus')).toBe('Deployment/default/stuck-7');
    expect(await isInSight(finding)).toBe(true);
  });
});

test.each([
  ['a desktop', {}],
  ['a phone', PHONE],
])('on %s, names with a long common prefix read differently', async (_, options) => {
  const names = ['alpha', 'beta'].flatMap((team) =>
    ['east', 'west'].map((side) => `payments-reconciliation-${team}-background-worker-${side}-v2`),
  );
  const pools = [10, 2].map((i) => declared(`production-eu-west-1-general-purpose-${i}`));
  const page = await open(
    [poolsFile(pools), ...names.map((name) => workloadObject('Deployment', name))],
    options,
  );
  const shown = await page
    .locator('#grid .name')
    .evaluateAll((all) =>
      all.map((name) => (name.scrollWidth > name.clientWidth ? 'cut' : name.textContent)),
    );
  expect(shown).toEqual(
    [/[-…]2$/, /[-…]10$/, /alp.*eas/, /alp.*wes/, /bet.*eas/, /bet.*wes/].map((pattern) =>
      expect.stringMatching(pattern),
    ),
  );
});

test('with a base, each changed cell has its before and after, and other findings are left out', async () => {
  const requirements = [{ key: ZONE, operator: 'In', values: ['a', 'b'] }];
  const pools = times(10, (i) => declared(`p${i + 1}`, { taints: [], requirements }));
  const workloads = (zone, dedicated) => [
    workloadObject('Deployment', 'free'),
    workloadObject('Deployment', 'zonal', { nodeSelector: { dedicated: 'p2', [ZONE]: zone } }),
    workloadObject('Deployment', 'broken', { nodeSelector: { dedicated } }),
    workloadObject('Deployment', 'always-stuck', { nodeSelector: { a: 'b' } }),
  ];
  const page = await open([poolsFile(pools.slice(0, 9)), ...workloads('b', 'nowhere')], {
    base: [poolsFile(pools), ...workloads('a', 'p1')],
    viewport: { width: 1900, height: 800 },
  });
  expect(await page.locator('td.changed').allTextContents()).toEqual([
    'blocked was allowed',
    'required a → b',
    'blocked was required',
  ]);
  expect(await page.textContent('#detail')).toMatch(/^free on p10.*Before: allowedAfter: no such/);
  await page.locator('td.changed').nth(1).click();
  expect(await page.textContent('.change')).toBe('Before: required in aAfter: required in b');
  expect(await page.locator('#findings li button').allTextContents()).toEqual([
    'Deployment/default/broken',
  ]);
  expect(await page.textContent('#findings summary')).toContain('Left out: 1 finding');
});

test("a tap anywhere on a stranded workload's finding leads to the pool that it has lost", async () => {
  const pools = times(10, (i) => declared(`p${i + 1}`));
  const pg = workloadObject('Deployment', 'pg', placedOn('p10'));
  const page = await open([poolsFile(pools.slice(0, 9)), pg], {
    base: [poolsFile(pools), pg],
    ...PHONE,
  });
  expect(await page.textContent('#notices')).toBe('Removed pools: p10');
  await page.locator('#grid tbody th').tap();
  await page.locator('#findings li .severity').tap();
  const detail = await page.textContent('#detail');
  expect(detail).toMatch(/^pg on p10.*once p10 is removed/);
  expect(detail).not.toContain('did you mean');
});

test('each pool has a bar for each scenario, as long as the share that capacity gives', async () => {
  const spec = { ...placedOn('db'), ...asking({ cpu: '1' }) };
  const page = await open([
    poolsFile([declared('db', { ...SIZED, maxNodes: 1 })]),
    workloadObject('Deployment', 'api', spec, { replicas: 2 }),
    {
      apiVersion: 'autoscaling/v2',
      kind: 'HorizontalPodAutoscaler',
      metadata: { name: 'api', namespace: 'default' },
      spec: { scaleTargetRef: { kind: 'Deployment', name: 'api' }, minReplicas: 2, maxReplicas: 8 },
    },
  ]);
  expect(await page.textContent('#capacity summary')).toContain('Does not fit: peak.');
  await page.click('#capacity summary');
  for (const place of ['#capacity', '#detail']) {
    expect(await page.locator(`${place} .use`).allTextContents()).toEqual([
      '1 of 1 node 50% cpu',
      '2 of 1 node 100% cpu',
      '1 of 1 node 75% cpu',
      '1 of 1 node 50% cpu',
    ]);
    const shares = await page
      .locator(`${place} .bar .used`)
      .evaluateAll((all) => all.map((used) => used.offsetWidth / used.parentElement.offsetWidth));
    expect(shares).toEqual([0.5, 1, 0.75, 0.5].map((share) => expect.closeTo(share, 1)));
  }
});
