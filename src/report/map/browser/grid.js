/**
 * The table of workloads against pools. Only the rows and columns in sight are drawn, each at its
 * own place, so that a step costs the same on a map of any size.
 */

/** Drawn on either side of those in sight, so that scrolling shows no gap. */
const SPARE = { rows: 3, columns: 1 };
/** A column is wide enough for its pool's name and for a change, within these bounds in pixels. */
const COLUMN_WIDTH = { least: 108, most: 172, forEachLetter: 9 };

/** @typedef {{ row: number, column: number }} Position Indexes into the shown rows and `pools`. */

class Grid {
  table = byId('grid', HTMLTableElement);
  scroller = byId('scroller', HTMLElement);
  corner = element('th', { role: 'columnheader', 'aria-colindex': 1 }, 'Workload');
  rowHeight = parseFloat(getComputedStyle(this.table).getPropertyValue('--row-height'));
  /** The part of the scroller that the head and the names do not hide. In pixels. */
  view = { width: 0, height: 0, columnWidth: COLUMN_WIDTH.least };
  /** What a name has, in the head and in a row. */
  rooms = { pool: { width: 0, font: '' }, workload: { width: 0, font: '' } };
  /** @type {readonly Row[]} Those that pass the filters. */
  rows = [];
  /** @type {Position} */
  selected = { row: 0, column: 0 };
  /** @type {WeakMap<HTMLElement, Stretch>} The cells of each row that is drawn. */
  cellsIn = new WeakMap();
  body = new Stretch(this.table.tBodies[0], (index) => this.makeRow(index));
  head = new Stretch(element('tr', { role: 'row', 'aria-rowindex': 1 }, this.corner), (column) =>
    poolHeading(column, this.rooms.pool),
  );

  /** @param {(row: Row | undefined, column: number) => void} onSelect */
  constructor(onSelect) {
    this.onSelect = onSelect;
    const texts = [...pools.map(({ name }) => name), ...cells.map(({ change }) => change?.brief)];
    const longest = texts.reduce((most, text = '') => Math.max(most, text.length), 0);
    const { least, most, forEachLetter } = COLUMN_WIDTH;
    const columnWidth = clamp(longest * forEachLetter, least, most);
    this.table.style.setProperty('--least-column-width', `${columnWidth}px`);
    this.table.style.setProperty('--pools', String(pools.length));
    this.table.setAttribute('aria-colcount', String(pools.length + 1));
    this.table.createTHead().append(this.head.parent);

    this.table.addEventListener('keydown', (event) => this.moveSelection(event));
    this.scroller.addEventListener('scroll', () => this.draw());
    new ResizeObserver(() => {
      this.reset();
      this.draw();
    }).observe(this.scroller);
  }

  /** @param {readonly Row[]} shown */
  setRows(shown) {
    this.rows = shown;
    this.body.parent.style.height = `${shown.length * this.rowHeight}px`;
    this.table.setAttribute('aria-rowcount', String(shown.length + 1));
    this.reset();
  }

  /**
   * Selects the cell nearest to this place, which may be outside the grid.
   * @param {number} row
   * @param {number} column
   */
  select(row, column) {
    const previous = this.selected;
    this.selected = {
      row: clamp(row, 0, Math.max(this.rows.length - 1, 0)),
      column: clamp(column, NAME_COLUMN, pools.length - 1),
    };
    this.scrollToSelection();
    this.mark(previous, false);
    this.draw();
    this.onSelect(this.rows[this.selected.row], this.selected.column);
  }

  focus() {
    this.table.focus({ preventScroll: true });
  }

  /** Drops what is drawn, and measures the room anew. */
  reset() {
    for (const stretch of [this.head, this.body]) stretch.cover({ start: 0, end: 0 });
    const { offsetWidth: nameWidth, offsetHeight: headHeight } = this.corner;
    this.view = {
      width: this.scroller.clientWidth - nameWidth,
      height: this.scroller.clientHeight - headHeight,
      columnWidth: (this.table.offsetWidth - nameWidth) / pools.length,
    };
    const { fontSize, fontFamily, paddingLeft, paddingRight } = getComputedStyle(this.corner);
    const [indent, padding] = [paddingLeft, paddingRight].map(parseFloat);
    const font = `${fontSize} ${fontFamily}`;
    this.rooms = {
      pool: { width: this.view.columnWidth - 2 * padding, font: `bold ${font}` },
      workload: { width: nameWidth - indent - padding, font },
    };
  }

  /** Scrolls as little as it can. */
  scrollToSelection() {
    const { scroller, rowHeight } = this;
    const { width, height, columnWidth } = this.view;
    const top = this.selected.row * rowHeight;
    scroller.scrollTop = clamp(scroller.scrollTop, top + rowHeight - height, top);
    if (this.selected.column === NAME_COLUMN) return;
    const left = this.selected.column * columnWidth;
    scroller.scrollLeft = clamp(scroller.scrollLeft, left + columnWidth - width, left);
  }

  draw() {
    const { scrollTop, scrollLeft } = this.scroller;
    const { width, height, columnWidth } = this.view;
    const columns = {
      start: Math.max(Math.floor(scrollLeft / columnWidth) - SPARE.columns, 0),
      end: Math.min(Math.ceil((scrollLeft + width) / columnWidth) + SPARE.columns, pools.length),
    };
    this.head.cover(columns);
    this.body.cover({
      start: Math.max(Math.floor(scrollTop / this.rowHeight) - SPARE.rows, 0),
      end: Math.min(
        Math.ceil((scrollTop + height) / this.rowHeight) + SPARE.rows,
        this.rows.length,
      ),
    });
    for (const row of this.body.items.values()) this.cellsIn.get(row)?.cover(columns);
    this.mark(this.selected, true);
  }

  /**
   * @param {Position} position
   * @param {boolean} isSelected
   */
  mark({ row, column }, isSelected) {
    const cell = document.getElementById(cellId(row, column));
    this.body.items.get(row)?.classList.toggle('current', isSelected);
    cell?.setAttribute('aria-selected', String(isSelected));
    if (isSelected) this.table.setAttribute('aria-activedescendant', cell?.id ?? '');
  }

  /** @param {number} index */
  makeRow(index) {
    const row = this.rows[index];
    /** @type {(cell: HTMLElement, column: number) => HTMLElement} */
    const selectable = (cell, column) => {
      cell.id = cellId(index, column);
      cell.addEventListener('click', () => this.select(index, column));
      return inColumn(cell, column);
    };
    // ARIA counts rows from 1, and the head is the first.
    const attributes = { role: 'row', 'aria-rowindex': index + 2 };
    const heading = workloadHeading(row, this.rooms.workload);
    const made = element('tr', attributes, selectable(heading, NAME_COLUMN));
    made.style.top = `${index * this.rowHeight}px`;
    this.cellsIn.set(
      made,
      new Stretch(made, (column) => selectable(gridCell(cells[row.cells[column]]), column)),
    );
    return made;
  }

  /** @param {KeyboardEvent} event */
  moveSelection(event) {
    const { row, column } = this.selected;
    const page = Math.max(Math.floor(this.view.height / this.rowHeight) - 1, 1);
    const rowsToEdge = event.ctrlKey || event.metaKey ? Infinity : 0;
    /** @type {Record<string, [row: number, column: number] | undefined>} */
    const targets = {
      ArrowUp: [row - 1, column],
      ArrowDown: [row + 1, column],
      ArrowLeft: [row, column - 1],
      ArrowRight: [row, column + 1],
      PageUp: [row - page, column],
      PageDown: [row + page, column],
      Home: [row - rowsToEdge, 0],
      End: [row + rowsToEdge, Infinity],
    };
    const target = targets[event.key];
    if (!target || event.altKey) return;
    event.preventDefault();
    this.select(...target);
  }
}

/**
 * @param {number} column
 * @param {Room} room
 */
function poolHeading(column, room) {
  const { name, parts, size } = pools[column];
  const attributes = { role: 'columnheader', title: name, 'aria-label': name };
  const heading = element('th', attributes, fittedName(parts, room), element('small', {}, size));
  return inColumn(heading, column);
}

/**
 * @param {Row} row
 * @param {Room} room
 */
function workloadHeading(row, room) {
  const subtitle = `${row.isAdded ? 'added: ' : ''}${row.kind} in ${row.namespace}`;
  return element(
    'th',
    { role: 'rowheader', title: row.path, 'aria-description': row.path },
    worstSign(row),
    fittedName(row.name, room),
    element('small', {}, subtitle),
  );
}

/** @param {Row} row */
function worstSign(row) {
  const severity = findingsOf(row)[0]?.severity;
  if (!severity && !row.unjudged) return undefined;
  const label = severity ?? 'not fully judged';
  return element('span', { class: `sign ${severity ?? 'open'}`, role: 'img', 'aria-label': label });
}

/** @param {Cell} cell */
function gridCell(cell) {
  const attributes = { role: 'gridcell', class: cell.change ? 'changed' : '' };
  return element('td', attributes, standingMark(cell, cell.change?.brief));
}

/**
 * @param {HTMLElement} cell
 * @param {number} column
 */
function inColumn(cell, column) {
  cell.setAttribute('aria-colindex', String(column + 2));
  if (column !== NAME_COLUMN) {
    cell.style.left = `calc(var(--name-width) + ${column} * var(--column-width))`;
  }
  return cell;
}

/**
 * @param {number} row
 * @param {number} column
 */
function cellId(row, column) {
  return `cell-${row}-${column}`;
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
function clamp(value, least, most) {
  return Math.min(Math.max(value, least), most);
}
