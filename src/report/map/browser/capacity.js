/** Each pool's use in each scenario, as bars. */

/** @type {['used' | 'daemonSets' | 'reserved', string][]} */
const SHARES = [
  ['used', 'workloads'],
  ['daemonSets', 'DaemonSets'],
  ['reserved', 'reserved'],
];

const VERDICTS = { no: 'Does not fit:', unproved: 'Not proved to fit:', yes: 'Fits:' };

/** @param {Scenario['uses'][number]} use */
function useBar(use) {
  if (!use) return undefined;
  const { nodes, isOver, usage, label } = use;
  const size = element('span', { class: isOver ? 'severity error' : '' }, nodes);
  const caption = element('p', {}, size, ' ', element('span', { class: 'soft' }, label));
  return element('div', { class: 'use' }, caption, usage && stackedBar(usage));
}

/** @param {import('../../../operations/capacity/types').ResourceUsage} usage */
function stackedBar(usage) {
  const segments = SHARES.map(([share]) => {
    const segment = element('span', { class: share });
    segment.style.width = `${100 * usage[share]}%`;
    return segment;
  });
  const shares = SHARES.map(([share, name]) => `${Math.round(100 * usage[share])}% ${name}`);
  const title = `${usage.resource}: ${shares.join(', ')}`;
  return element('div', { class: 'bar', role: 'img', title }, ...segments);
}

/**
 * One pool, with a row for each scenario.
 * @param {number} column
 */
function poolUse(column) {
  const lines = scenarios.flatMap(({ title, uses }) => {
    const bar = useBar(uses[column]);
    return bar ? [element('span', {}, title), bar] : [];
  });
  return lines.length > 0 ? element('div', { class: 'pool-use' }, ...lines) : undefined;
}

/** Every pool against every scenario. */
function capacityTable() {
  const headings = scenarios.map(({ title }) => element('th', { scope: 'col' }, title));
  const body = pools.map(({ name }, column) => {
    const bars = scenarios.map(({ uses }) => element('td', {}, useBar(uses[column])));
    return element('tr', {}, element('th', { scope: 'row' }, name), ...bars);
  });
  const head = element('tr', {}, element('th', { scope: 'col' }, 'Pool'), ...headings);
  return element('table', {}, head, ...body);
}

/** `Fits: steady, rollout.`, for each verdict that some scenario has. */
function verdicts() {
  return Object.entries(VERDICTS).flatMap(([verdict, words]) => {
    const names = scenarios.filter(({ fits }) => fits === verdict).map(({ title }) => title);
    const label = element('span', { class: verdict === 'no' ? 'severity error' : '' }, words);
    return names.length > 0 ? [label, ` ${names.join(', ')}. `] : [];
  });
}

function drawCapacity() {
  if (scenarios.length === 0) return;
  const panel = byId('capacity', HTMLDetailsElement);
  panel.querySelector('summary')?.append(...verdicts());
  const keys = SHARES.map(([share, name]) => element('span', { class: `key ${share}` }, name));
  const legend = element('p', { class: 'soft' }, 'Of the resource that runs out first:', ...keys);
  const remarks = scenarios.flatMap(({ title, remarks: lines }) =>
    lines.map((line) => `${title}: ${line}`),
  );
  panel.append(element('div', {}, legend, capacityTable(), bullets(remarks)));
}
