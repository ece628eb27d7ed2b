/** Joins the parts of the page, and starts it. */

const detail = byId('detail', HTMLElement);

const grid = new Grid((row, column) => {
  detail.replaceChildren(detailOf(row, column, (other) => goTo(grid.selected.row, other)));
});

const filters = new Filters((shown, column) => {
  const firstChange = shown.length > 0 ? firstChangeOf(shown[0]) : -1;
  grid.setRows(shown);
  grid.select(0, column ?? (firstChange >= 0 ? firstChange : grid.selected.column));
});

const findingList = new FindingList(({ rule, path, pool }) => {
  const isItsRow = (/** @type {Row} */ row) => row.path === path;
  if (!grid.rows.some(isItsRow)) filters.clear();
  const row = grid.rows.findIndex(isItsRow);
  // The pool that a stranded workload has lost tells more than the nearest that is left.
  const column =
    rule === 'stranded-workload'
      ? firstChangeOf(grid.rows[row])
      : pools.findIndex(({ name }) => name === pool);
  goTo(row, column >= 0 ? column : NAME_COLUMN);
});

/** @param {Row} row */
function firstChangeOf(row) {
  return cellsOf(row).findIndex(({ change }) => change);
}

/**
 * @param {number} row
 * @param {number} column
 */
function goTo(row, column) {
  grid.select(row, column);
  grid.focus();
  revealSelection();
}

/** On a phone the page itself scrolls, and the grid with the detail under it fills one screen. */
function revealSelection() {
  detail.parentElement?.scrollIntoView({ block: 'nearest' });
}

/** @param {KeyboardEvent} event */
function moveFocus(event) {
  const { key, target, ctrlKey, metaKey, altKey } = event;
  /** @type {Record<string, { focus(): void } | undefined>} */
  const destinations =
    target === filters.search
      ? { Enter: grid, ArrowDown: grid }
      : // In a list of options, a letter picks one.
        { '/': filters.search, f: target instanceof HTMLSelectElement ? undefined : findingList };
  const destination = destinations[key];
  if (!destination || ctrlKey || metaKey || altKey) return;
  event.preventDefault();
  destination.focus();
}

document.addEventListener('keydown', moveFocus);
grid.body.parent.addEventListener('click', revealSelection);
filters.clearButton.addEventListener('click', () => grid.focus());
byId('back', HTMLButtonElement).addEventListener('click', () => findingList.focus());
drawCapacity();
