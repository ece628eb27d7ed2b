/**
 * Runs in the browser, on the `MapData` that the page holds. Text goes into the page only as text
 * nodes, so that no name can become markup. Only the rows in sight are drawn, between two empty
 * rows that are as tall as all the others.
 */
'use strict';

/** @typedef {import('../data').MapData} MapData */
/** @typedef {MapData['rows'][number]} Row */
/** @typedef {MapData['cells'][number]} Cell */
/** @typedef {MapData['pools'][number]} Pool */
/** @typedef {MapData['findings'][number]} Finding */
/** @typedef {Node | string | false | undefined} Content What is false or absent is left out. */

/** The rows drawn above and below those in sight, so that scrolling shows no gap. */
const SPARE_ROWS = 6;
const FINDINGS_AT_ONCE = 100;

const grid = byId('grid', HTMLTableElement);
const gridHead = grid.createTHead();
const scroller = byId('scroller', HTMLElement);
const detail = byId('detail', HTMLElement);
const findingList = byId('finding-list', HTMLUListElement);
const rowCount = byId('count', HTMLOutputElement);
const filters = {
  search: byId('search', HTMLInputElement),
  namespace: byId('namespace', HTMLSelectElement),
  pool: byId('pool', HTMLSelectElement),
  show: byId('show', HTMLSelectElement),
};
const rowHeight = parseFloat(getComputedStyle(grid).getPropertyValue('--row-height'));

/** @type {MapData} */
const { pools, cells, rows, findings } = JSON.parse(byId('data', HTMLScriptElement).text);

/** @type {Map<string, Finding[]>} Has an entry for the path of every row. */
const findingsByPath = new Map(rows.map(({ path }) => [path, []]));
for (const finding of findings) findingsByPath.get(finding.path)?.push(finding);

/** The rows that pass the filters. */
let shownRows = rows;
/** Indexes into `shownRows` and `pools`. */
const selected = { row: 0, column: 0 };

// Elements

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${type.name} with the id ${id}`);
  return found;
}

/**
 * @param {keyof HTMLElementTagNameMap} tag
 * @param {Record<string, string | number | boolean>} attributes
 * @param {Content[]} content
 */
function element(tag, attributes, ...content) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  for (const part of content) {
    if (part) made.append(part);
  }
  return made;
}

/** @param {readonly Content[]} items */
function bullets(items) {
  return element('ul', {}, ...items.map((item) => element('li', {}, item)));
}

/** @param {Cell} cell */
function standingMark({ standing, share, sizeNotJudged }) {
  const word = element('span', { class: share ? 'some' : '' }, standing);
  const caveat = sizeNotJudged && element('small', {}, ' size not judged');
  return element('span', { class: `mark ${standing}` }, word, caveat);
}

// Findings

/** @param {Row} row */
function findingsOf(row) {
  return findingsByPath.get(row.path) ?? [];
}

/** @param {Finding} finding */
function severityLabel({ severity }) {
  return element('span', { class: `severity ${severity}` }, severity);
}

/**
 * The lines after the first give one pool each, as the cells do.
 * @param {Finding} finding
 */
function headline({ message }) {
  return message.split('\n')[0];
}

/** @param {number} start */
function listFindings(start) {
  const end = start + FINDINGS_AT_ONCE;
  findingList.append(...findings.slice(start, end).map(findingItem));
  if (end >= findings.length) return;

  const button = element('button', {}, `Show more (${findings.length - end} left)`);
  const item = element('li', {}, button);
  findingList.append(item);
  button.addEventListener('click', () => {
    item.remove();
    listFindings(end);
    findingList.children[end].querySelector('button')?.focus();
  });
}

/**
 * A finding about a row leads to it. Any other has no cell to show its fix, and so gives it here.
 * @param {Finding} finding
 */
function findingItem(finding) {
  const hasRow = findingsByPath.has(finding.path);
  const subject = element(hasRow ? 'button' : 'strong', {}, finding.path);
  if (hasRow) subject.addEventListener('click', () => goToCellOf(finding));
  const text = hasRow ? headline(finding) : `${headline(finding)}. Fix: ${finding.fix}`;
  const rule = element('code', { class: 'soft' }, finding.rule);
  return element('li', {}, severityLabel(finding), subject, element('span', {}, text), rule);
}

/** @param {Finding} finding */
function goToCellOf(finding) {
  for (const input of Object.values(filters)) input.value = '';
  applyFilters();
  const row = rows.findIndex(({ path }) => path === finding.path);
  const column = pools.findIndex(({ name }) => name === finding.pool);
  select(row, column);
  grid.focus({ preventScroll: true });
}

// Filters

function applyFilters() {
  const words = filters.search.value.toLowerCase().split(/\s+/);
  const namespace = filters.namespace.value;
  const column = filters.pool.value === '' ? undefined : Number(filters.pool.value);
  shownRows = rows
    .filter((row) => words.every((word) => row.path.toLowerCase().includes(word)))
    .filter((row) => namespace === '' || row.namespace === namespace)
    .filter((row) => column === undefined || cells[row.cells[column]].standing !== 'blocked')
    .filter(passesShowFilter);

  rowCount.value = `${shownRows.length} of ${rows.length} workloads`;
  grid.setAttribute('aria-rowcount', String(shownRows.length + 1));
  scroller.scrollTop = 0;
  select(0, column ?? selected.column);
}

/** @param {Row} row */
function passesShowFilter(row) {
  switch (filters.show.value) {
    case 'findings':
      return findingsOf(row).length > 0;
    case 'nowhere':
      return row.cells.every((index) => cells[index].standing === 'blocked');
    case 'unknown':
      return row.cells.some((index) => cells[index].standing === 'unknown');
    default:
      return true;
  }
}

function fillFilters() {
  const namespaces = [...new Set(rows.map(({ namespace }) => namespace))].sort();
  filters.namespace.append(...namespaces.map((name) => new Option(name, name)));
  filters.pool.append(...pools.map(({ name }, column) => new Option(name, String(column))));
}

// The grid

function drawHead() {
  const corner = element('th', { scope: 'col' }, 'Workload');
  const headings = pools.map(({ name, size }) =>
    element('th', { scope: 'col', title: name }, name, element('small', {}, size)),
  );
  gridHead.append(element('tr', { 'aria-rowindex': 1 }, corner, ...headings));
  grid.style.setProperty('--pools', String(pools.length));
}

function drawBody() {
  const firstInSight = Math.floor(scroller.scrollTop / rowHeight);
  const countInSight = Math.ceil(scroller.clientHeight / rowHeight);
  const start = nearestIndex(firstInSight - SPARE_ROWS, shownRows);
  const end = Math.min(shownRows.length, start + countInSight + 2 * SPARE_ROWS);
  const drawn = shownRows.slice(start, end).map((row, offset) => gridRow(row, start + offset));
  grid.tBodies[0].replaceChildren(spacer(start), ...drawn, spacer(shownRows.length - end));

  const selectionIsDrawn = selected.row >= start && selected.row < end;
  const activeCell = selectionIsDrawn ? cellId(selected.row, selected.column) : '';
  grid.setAttribute('aria-activedescendant', activeCell);
}

/** @param {number} count how many rows it stands in for */
function spacer(count) {
  const row = element('tr', { 'aria-hidden': true });
  row.style.height = `${count * rowHeight}px`;
  return row;
}

/**
 * @param {Row} row
 * @param {number} index
 */
function gridRow(row, index) {
  const subtitle = element('small', {}, `${row.kind} in ${row.namespace}`);
  const name = element('th', { scope: 'row', title: row.path }, worstSign(row), row.name, subtitle);
  const ownCells = row.cells.map((cell, column) => gridCell(cells[cell], index, column));
  // ARIA counts rows from 1, and the head is the first.
  const attributes = { 'aria-rowindex': index + 2, class: index === selected.row ? 'current' : '' };
  return element('tr', attributes, name, ...ownCells);
}

/**
 * Findings come worst first. A row with none gets a blank, which keeps the names in line.
 * @param {Row} row
 */
function worstSign(row) {
  const severity = findingsOf(row)[0]?.severity;
  if (!severity) return element('span', { class: 'severity' });
  return element('span', { class: `severity ${severity}`, role: 'img', 'aria-label': severity });
}

/**
 * @param {Cell} cell
 * @param {number} row
 * @param {number} column
 */
function gridCell(cell, row, column) {
  const isSelected = row === selected.row && column === selected.column;
  const attributes = { role: 'gridcell', id: cellId(row, column), 'aria-selected': isSelected };
  const made = element('td', attributes, standingMark(cell));
  made.addEventListener('click', () => select(row, column));
  return made;
}

/**
 * @param {number} row
 * @param {number} column
 */
function cellId(row, column) {
  return `cell-${row}-${column}`;
}

// The selection

/**
 * Selects the cell nearest to this place, which may be outside the grid.
 * @param {number} row
 * @param {number} column
 */
function select(row, column) {
  selected.row = nearestIndex(row, shownRows);
  selected.column = nearestIndex(column, pools);
  // The body must have its full height before it can scroll to the row.
  drawBody();
  scrollToSelection();
  drawBody();
  drawDetail();
}

/** Scrolls as little as it can. The head and the names stay in place, and hide what is under them. */
function scrollToSelection() {
  const [corner, ...headings] = gridHead.rows[0].cells;
  const columnWidth = headings[selected.column].offsetWidth;
  const top = selected.row * rowHeight;
  const left = selected.column * columnWidth;
  const heightInSight = scroller.clientHeight - corner.offsetHeight;
  const widthInSight = scroller.clientWidth - corner.offsetWidth;
  scroller.scrollTop = clamp(scroller.scrollTop, top + rowHeight - heightInSight, top);
  scroller.scrollLeft = clamp(scroller.scrollLeft, left + columnWidth - widthInSight, left);
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
function clamp(value, least, most) {
  return Math.min(Math.max(value, least), most);
}

/**
 * @param {number} index
 * @param {readonly unknown[]} items
 */
function nearestIndex(index, items) {
  return clamp(index, 0, Math.max(items.length - 1, 0));
}

// The selected cell in detail

function drawDetail() {
  const row = shownRows[selected.row];
  if (!row) {
    detail.replaceChildren(element('p', {}, 'No workload matches.'));
    return;
  }
  const pool = pools[selected.column];
  detail.replaceChildren(
    element('h2', {}, `${row.name} on ${pool.name}`),
    element('p', { class: 'soft' }, row.path, row.place && element('br', {}), row.place),
    ...describeCell(cells[row.cells[selected.column]]),
  );
  if (row.change) detail.append(element('p', {}, row.change));
  detail.append(...describeTaints(pool), ...findingsOf(row).flatMap(describeFinding));
}

/** @type {Partial<Record<Cell['standing'], string>>} */
const WHY_IT_RUNS = {
  required: 'Its selector or affinity holds it here.',
  allowed: 'Nothing keeps it out, and nothing holds it here.',
};

/** @param {Cell} cell */
function describeCell(cell) {
  const parts = [element('p', {}, standingMark(cell), cell.share && ` on ${cell.share}`)];
  const whyItRuns = WHY_IT_RUNS[cell.standing];
  if (whyItRuns) parts.push(element('p', {}, whyItRuns));
  if (cell.reasons.length === 0) return parts;

  if (whyItRuns) {
    parts.push(element('h3', {}, cell.sizeNotJudged ? 'Size not judged' : 'On the other nodes'));
  }
  return [...parts, bullets(cell.reasons)];
}

/** @param {Pool} pool */
function describeTaints({ name, taints }) {
  const heading = element('h3', {}, `Taints of ${name}`);
  if (taints.length === 0) return [heading, element('p', { class: 'soft' }, 'None')];
  return [heading, bullets(taints.map((taint) => element('code', {}, taint)))];
}

/** @param {Finding} finding */
function describeFinding(finding) {
  return [
    element('h3', {}, severityLabel(finding), ` ${finding.rule}`),
    element('p', {}, headline(finding)),
    element('p', {}, element('strong', {}, 'Fix: '), finding.fix),
  ];
}

// The keyboard

/** @param {KeyboardEvent} event */
function moveSelection(event) {
  const page = Math.max(Math.floor(scroller.clientHeight / rowHeight) - 2, 1);
  const rowsToEdge = event.ctrlKey || event.metaKey ? Infinity : 0;
  /** @type {Record<string, { down?: number, right?: number } | undefined>} */
  const moves = {
    ArrowUp: { down: -1 },
    ArrowDown: { down: 1 },
    ArrowLeft: { right: -1 },
    ArrowRight: { right: 1 },
    PageUp: { down: -page },
    PageDown: { down: page },
    Home: { down: -rowsToEdge, right: -Infinity },
    End: { down: rowsToEdge, right: Infinity },
  };
  const move = moves[event.key];
  if (!move || event.altKey) return;
  event.preventDefault();
  select(selected.row + (move.down ?? 0), selected.column + (move.right ?? 0));
}

/** @param {KeyboardEvent} event */
function moveFocus(event) {
  const inSearch = event.target === filters.search;
  if (!inSearch && event.key === '/') {
    event.preventDefault();
    filters.search.focus();
  } else if (inSearch && (event.key === 'Enter' || event.key === 'ArrowDown')) {
    event.preventDefault();
    grid.focus({ preventScroll: true });
  }
}

// The start

grid.addEventListener('keydown', moveSelection);
document.addEventListener('keydown', moveFocus);
for (const input of Object.values(filters)) input.addEventListener('input', applyFilters);
scroller.addEventListener('scroll', drawBody);
new ResizeObserver(drawBody).observe(scroller);

drawHead();
fillFilters();
listFindings(0);
applyFilters();
