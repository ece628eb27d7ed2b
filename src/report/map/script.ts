import { ROW_PIXELS } from './style';

/**
 * Runs in the browser, on `MapData`. Text goes into the page only as text nodes, and only the rows
 * in sight are drawn.
 */
export const SCRIPT = `
'use strict';
const ROW = ${ROW_PIXELS}, OVERSCAN = 6, FINDINGS_AT_ONCE = 100;
const byId = (id) => document.getElementById(id);
const { pools, cells, rows, findings } = JSON.parse(byId('data').textContent);
const [grid, scroller, search] = ['grid', 'scroller', 'search'].map(byId);
const filters = ['search', 'namespace', 'pool', 'show'].map(byId);
let shown = rows, row = 0, column = 0;

function make(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.filter(Boolean));
  return element;
}
const mark = ({ standing, share, sizeNotJudged }) => make('span', { class: 'mark ' + standing },
  make('span', { class: share ? 'some' : '' }, standing), sizeNotJudged && make('small', {}, ' size not judged'));
const severity = (finding) => make('span', { class: 'severity ' + finding.severity }, finding.severity);
// The lines after the first give one pool each, as the cells do.
const headline = ({ message }) => message.split('\\n')[0];
const bullets = (items) => make('ul', {}, ...items.map((item) => make('li', {}, item)));
const clamp = (value, length) => Math.max(0, Math.min(value, length - 1));

const findingsOf = new Map(rows.map(({ path }) => [path, []]));
for (const finding of findings) findingsOf.get(finding.path)?.push(finding);

function listFindings(from) {
  const list = byId('findings').querySelector('ul');
  for (const finding of findings.slice(from, from + FINDINGS_AT_ONCE)) {
    const hasRow = findingsOf.has(finding.path);
    const subject = make(hasRow ? 'button' : 'strong', {}, finding.path);
    if (hasRow) subject.onclick = () => reveal(finding);
    const text = headline(finding) + (hasRow ? '' : '. Fix: ' + finding.fix);
    list.append(make('li', {}, severity(finding), subject, make('span', {}, text), make('code', { class: 'soft' }, finding.rule)));
  }
  const next = from + FINDINGS_AT_ONCE;
  if (next >= findings.length) return;
  const more = make('button', {}, 'Show more (' + (findings.length - next) + ' left)');
  list.append(make('li', {}, more));
  more.onclick = () => {
    more.parentElement.remove();
    listFindings(next);
    list.children[next].querySelector('button')?.focus();
  };
}

function reveal(finding) {
  for (const input of filters) input.value = '';
  filter();
  select(rows.findIndex(({ path }) => path === finding.path), pools.findIndex(({ name }) => name === finding.pool));
  grid.focus({ preventScroll: true });
}

function filter() {
  const [words, namespace, pool, show] = filters.map((input) => input.value);
  const wanted = words.toLowerCase().split(/\\s+/);
  const tests = {
    '': () => true,
    findings: (item) => findingsOf.get(item.path).length > 0,
    nowhere: (item) => item.cells.every((index) => cells[index].standing === 'blocked'),
    unknown: (item) => item.cells.some((index) => cells[index].standing === 'unknown'),
  };
  shown = rows.filter((item) => wanted.every((word) => item.path.toLowerCase().includes(word))
    && (!namespace || item.namespace === namespace) && (!pool || cells[item.cells[pool]].standing !== 'blocked') && tests[show](item));
  byId('count').value = shown.length + ' of ' + rows.length + ' workloads';
  grid.setAttribute('aria-rowcount', shown.length + 1);
  scroller.scrollTop = 0;
  select(0, pool ? Number(pool) : column);
}

function select(toRow, toColumn) {
  [row, column] = [clamp(toRow, shown.length), clamp(toColumn, pools.length)];
  // The body must have its full height before it can scroll to the row.
  draw();
  const [corner, heading] = [0, column + 1].map((index) => grid.tHead.rows[0].cells[index]);
  const keep = (now, least, most) => Math.min(Math.max(now, least), most);
  const left = column * heading.offsetWidth;
  scroller.scrollTop = keep(scroller.scrollTop, (row + 1) * ROW + corner.offsetHeight - scroller.clientHeight, row * ROW);
  scroller.scrollLeft = keep(scroller.scrollLeft, left + heading.offsetWidth + corner.offsetWidth - scroller.clientWidth, left);
  draw();
  byId('detail').replaceChildren(...(shown[row] ? describe(shown[row]) : [make('p', {}, 'No workload matches.')]).filter(Boolean));
}

function draw() {
  const first = clamp(Math.floor(scroller.scrollTop / ROW) - OVERSCAN, shown.length);
  const end = Math.min(shown.length, first + Math.ceil(scroller.clientHeight / ROW) + 2 * OVERSCAN);
  const spacer = (count) => {
    const element = make('tr', { 'aria-hidden': true });
    element.style.height = count * ROW + 'px';
    return element;
  };
  grid.tBodies[0].replaceChildren(spacer(first), ...shown.slice(first, end).map((item, i) => drawRow(item, first + i)), spacer(shown.length - end));
  grid.setAttribute('aria-activedescendant', row >= first && row < end ? 'cell-' + row + '-' + column : '');
}

function drawRow(item, index) {
  const worst = findingsOf.get(item.path)[0]?.severity;
  const sign = make('span', worst ? { class: 'severity ' + worst, role: 'img', 'aria-label': worst } : { class: 'severity' });
  return make('tr', { 'aria-rowindex': index + 2, class: index === row ? 'current' : '' },
    make('th', { scope: 'row', title: item.path }, sign, item.name, make('small', {}, item.kind + ' in ' + item.namespace)),
    ...item.cells.map((cell, at) =>
      make('td', { role: 'gridcell', id: 'cell-' + index + '-' + at, 'aria-selected': index === row && at === column }, mark(cells[cell]))));
}

function describe(item) {
  const [pool, cell] = [pools[column], cells[item.cells[column]]];
  const runs = cell.standing === 'required' || cell.standing === 'allowed';
  const meaning = cell.standing === 'required' ? 'Its selector or affinity holds it here.' : 'Nothing keeps it out, and nothing holds it here.';
  return [
    make('h2', {}, item.name + ' on ' + pool.name),
    make('p', { class: 'soft' }, item.path, item.place && make('br', {}), item.place),
    make('p', {}, mark(cell), cell.share && ' on ' + cell.share),
    runs && make('p', {}, meaning),
    runs && cell.reasons.length > 0 && make('h3', {}, cell.sizeNotJudged ? 'Size not judged' : 'On the other nodes'),
    cell.reasons.length > 0 && bullets(cell.reasons),
    item.change && make('p', {}, item.change),
    make('h3', {}, 'Taints of ' + pool.name),
    pool.taints.length > 0 ? bullets(pool.taints.map((taint) => make('code', {}, taint))) : make('p', { class: 'soft' }, 'None'),
    ...findingsOf.get(item.path).flatMap((finding) => [
      make('h3', {}, severity(finding), ' ' + finding.rule),
      make('p', {}, headline(finding)),
      make('p', {}, make('strong', {}, 'Fix: '), finding.fix),
    ]),
  ];
}

grid.onclick = ({ target }) => {
  const cell = target.closest('td[id]');
  if (cell) select(...cell.id.split('-').slice(1).map(Number));
};
grid.onkeydown = (event) => {
  const page = Math.max(Math.floor(scroller.clientHeight / ROW) - 2, 1);
  const far = event.ctrlKey || event.metaKey ? Infinity : 0;
  const move = {
    ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1],
    PageUp: [-page, 0], PageDown: [page, 0], Home: [-far, -Infinity], End: [far, Infinity],
  }[event.key];
  if (!move || event.altKey) return;
  event.preventDefault();
  select(row + move[0], column + move[1]);
};
document.onkeydown = (event) => {
  if (event.key === '/' && event.target !== search) search.focus();
  else if (event.target === search && (event.key === 'Enter' || event.key === 'ArrowDown')) grid.focus({ preventScroll: true });
  else return;
  event.preventDefault();
};
for (const input of filters) input.oninput = filter;
scroller.onscroll = draw;
new ResizeObserver(draw).observe(scroller);

grid.style.setProperty('--pools', pools.length);
grid.tHead.append(make('tr', { 'aria-rowindex': 1 }, make('th', { scope: 'col' }, 'Workload'),
  ...pools.map(({ name, size }) => make('th', { scope: 'col', title: name }, name, make('small', {}, size)))));
byId('namespace').append(...[...new Set(rows.map((item) => item.namespace))].sort().map((name) => new Option(name, name)));
byId('pool').append(...pools.map(({ name }, index) => new Option(name, index)));
listFindings(0);
filter();
`;
