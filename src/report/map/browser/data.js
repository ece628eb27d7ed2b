/** The `MapData` that the page holds. */

/** @typedef {import('../data').MapData} MapData */
/** @typedef {MapData['rows'][number]} Row */
/** @typedef {MapData['cells'][number]} Cell */
/** @typedef {MapData['pools'][number]} Pool */
/** @typedef {MapData['findings'][number]} Finding */
/** @typedef {MapData['scenarios'][number]} Scenario */

/** @type {MapData} */
const { pools, namespaces, cells, rows, findings, scenarios } = JSON.parse(
  byId('data', HTMLScriptElement).text,
);

/** The column of the workloads' names, which is left of the first pool. */
const NAME_COLUMN = -1;

/** @type {Map<string, Finding[]>} Has an entry for the path of every row. */
const findingsByPath = new Map(rows.map(({ path }) => [path, []]));
for (const finding of findings) findingsByPath.get(finding.path)?.push(finding);

/**
 * Worst first.
 * @param {Row} row
 */
function findingsOf(row) {
  return findingsByPath.get(row.path) ?? [];
}

/** @param {Row} row */
function cellsOf(row) {
  return row.cells.map((index) => cells[index]);
}
