/** The search and the filters. The address holds them, so Back, a reload and a link keep them. */

/** @type {Record<string, ((row: Row) => boolean) | undefined>} */
const SHOW = {
  findings: (row) => findingsOf(row).length > 0,
  nowhere: (row) => cellsOf(row).every(({ standing }) => standing === 'blocked'),
  unknown: (row) =>
    row.unjudged !== undefined ||
    cellsOf(row).some(({ standing, sizeNotJudged }) => standing === 'unknown' || sizeNotJudged),
};

class Filters {
  search = byId('search', HTMLInputElement);
  namespace = byId('namespace', HTMLSelectElement);
  pool = byId('pool', HTMLSelectElement);
  show = byId('show', HTMLSelectElement);
  inputs = [this.search, this.namespace, this.pool, this.show];
  clearButton = byId('clear', HTMLButtonElement);
  count = byId('count', HTMLOutputElement);

  /** @param {(shown: Row[], column?: number) => void} onChange gets the chosen pool's column */
  constructor(onChange) {
    this.onChange = onChange;
    this.namespace.append(...namespaces.map((name) => new Option(name, name)));
    this.pool.append(...pools.map(({ name }) => new Option(name, name)));

    for (const input of this.inputs) input.addEventListener('input', () => this.change());
    this.clearButton.addEventListener('click', () => this.clear());
    window.addEventListener('hashchange', () => this.readAddress());
    this.readAddress();
  }

  clear() {
    for (const input of this.inputs) input.value = '';
    this.change();
  }

  change() {
    this.apply();
    const set = this.inputs.filter(({ value }) => value).map(({ id, value }) => [id, value]);
    history.replaceState(null, '', `#${new URLSearchParams(set)}`);
  }

  readAddress() {
    const values = new URLSearchParams(location.hash.slice(1));
    for (const input of this.inputs) {
      input.value = values.get(input.id) ?? '';
      if (input instanceof HTMLSelectElement && input.selectedIndex < 0) input.selectedIndex = 0;
    }
    this.apply();
  }

  apply() {
    const words = this.search.value.toLowerCase().split(/\s+/);
    const namespace = this.namespace.value;
    const column = this.pool.value === '' ? undefined : this.pool.selectedIndex - 1;
    const shown = rows
      .filter((row) => words.every((word) => row.path.toLowerCase().includes(word)))
      .filter((row) => namespace === '' || row.namespace === namespace)
      .filter((row) => column === undefined || cells[row.cells[column]].standing !== 'blocked')
      .filter((row) => SHOW[this.show.value]?.(row) ?? true);

    this.count.value = `${shown.length} of ${rows.length} workloads`;
    this.clearButton.disabled = this.inputs.every(({ value }) => value === '');
    this.onChange(shown, column);
  }
}
