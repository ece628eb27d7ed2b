/** The pane that tells all about the selected cell, or about the workload whose name is selected. */

const MOST_POOLS_LISTED = 12;

/** @type {Partial<Record<Cell['standing'], string>>} */
const WHY_IT_RUNS = {
  required: 'Its selector or affinity holds it here.',
  allowed: 'Nothing keeps it out, and nothing holds it here.',
};

function noMatch() {
  const hasNotices = document.getElementById('notices') !== null;
  return `No workload matches.${hasNotices ? ' What has no row is listed at the top.' : ''}`;
}

/**
 * @param {Row | undefined} row
 * @param {number} column
 * @param {(column: number) => void} goToColumn
 */
function detailOf(row, column, goToColumn) {
  if (!row) return element('div', {}, element('p', {}, noMatch()));
  const pool = pools[column];
  const name = row.name.join('');
  // Those about this pool come first, so that the fix of a finding that led here is in sight.
  const isHere = (/** @type {Finding} */ finding) => Number(finding.pool === pool?.name);
  const own = [...findingsOf(row)].sort((a, b) => isHere(b) - isHere(a));
  return element(
    'div',
    {},
    element('h2', {}, pool ? `${name} on ${pool.name}` : name),
    element('p', { class: 'soft' }, row.path, row.place && element('br', {}), row.place),
    ...(pool ? describeCell(cells[row.cells[column]]) : []),
    ...own.flatMap(describeFinding),
    ...(pool ? [] : describePools(row, goToColumn)),
    ...section('Not fully judged', row.unjudged && bullets(row.unjudged)),
    ...(pool ? describePool(column) : []),
  );
}

/**
 * @param {string} heading
 * @param {Content} content without it, there is no section
 */
function section(heading, content) {
  return content ? [element('h3', {}, heading), content] : [];
}

/** @param {Cell} cell */
function describeCell(cell) {
  const { share, standing, sizeNotJudged, reasons, change } = cell;
  const whyItRuns = WHY_IT_RUNS[standing];
  const caveat = sizeNotJudged ? 'Size not judged' : 'On the other nodes';
  const reasonList = reasons.length > 0 && element('div', { class: 'reasons' }, bullets(reasons));
  return [
    element('p', {}, standingMark(cell), share && ` on ${share}`),
    change &&
      element(
        'p',
        { class: 'change' },
        labelled('Before', change.before),
        labelled('After', change.after),
      ),
    whyItRuns && element('p', {}, whyItRuns),
    ...(whyItRuns ? section(caveat, reasonList) : [reasonList]),
  ];
}

/**
 * Where the workload can run, and what it has lost. Each pool leads to its cell.
 * @param {Row} row
 * @param {(column: number) => void} goToColumn
 */
function describePools(row, goToColumn) {
  const all = cellsOf(row).map((cell, column) => ({ cell, column }));
  const changed = all.filter(({ cell }) => cell.change);
  const open = all.filter(({ cell }) => cell.standing !== 'blocked');
  /** @param {typeof all} listed */
  const poolList = (listed) => {
    const items = listed.slice(0, MOST_POOLS_LISTED).map(({ cell, column }) => {
      const pool = link(pools[column].name, () => goToColumn(column));
      return element('li', {}, standingMark(cell, cell.change?.brief), ' ', pool);
    });
    const more = listed.length - items.length;
    return element(
      'ul',
      { class: 'pools' },
      ...items,
      more > 0 && element('li', {}, `and ${more} more`),
    );
  };
  return [
    ...section('Changed', changed.length > 0 && poolList(changed)),
    ...section('Where it can run', open.length > 0 ? poolList(open) : element('p', {}, 'Nowhere')),
  ];
}

/** @param {number} column */
function describePool(column) {
  const { name, taints } = pools[column];
  const taintList =
    taints.length > 0
      ? bullets(taints.map((taint) => element('code', {}, taint)))
      : element('p', { class: 'soft' }, 'None');
  return [
    ...section(`Taints of ${name}`, taintList),
    ...section(`Use of ${name}`, poolUse(column)),
  ];
}

/** @param {Finding} finding */
function describeFinding(finding) {
  return [
    element('h3', {}, severityLabel(finding), ` ${finding.rule}`),
    element('p', {}, headline(finding)),
    element('p', { class: 'fix' }, labelled('Fix', finding.fix)),
  ];
}

/**
 * @param {string} label
 * @param {string} text
 */
function labelled(label, text) {
  return element('span', { class: 'labelled' }, element('strong', {}, `${label}: `), text);
}
