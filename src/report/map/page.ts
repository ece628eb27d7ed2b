/**
 * The placement map: one HTML page that needs nothing else. This file writes its frame, `data.ts`
 * what it shows, and the scripts and styles in `browser` draw that when the page is opened.
 */
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { mapData, MapReport, removedPools } from './data';
import { count } from '../../model/text';
import { CheckReport } from '../../rules/finding';
import { summarizeCheck } from '../check-text';
import { describeGaps } from '../partial';
import { safeLine } from '../plain-text';
import { describeUnread, summarizeWhere, WhereReport } from '../where';

/** The scripts share one scope. Each uses only those before it, and the last starts the page. */
const SCRIPTS = [
  'dom',
  'data',
  'marks',
  'names',
  'grid',
  'capacity',
  'detail',
  'findings',
  'filters',
  'map',
];
const STYLES = ['map', 'grid', 'capacity'];

const LEGEND = [
  ['required', 'held here'],
  ['allowed', 'may run here'],
  ['blocked', 'kept out'],
  ['unknown', 'not judged'],
];

// The script keeps the filters in the address, so the browser must not restore them too.
const FILTERS = `<div id="filters" role="search">
<input id="search" type="search" autocomplete="off" aria-label="Search" aria-keyshortcuts="/"
  placeholder="Search workloads">
<select id="namespace" autocomplete="off" aria-label="Namespace">
<option value="">every namespace</option></select>
<select id="pool" autocomplete="off" aria-label="Can run on">
<option value="">on any pool, or none</option></select>
<select id="show" autocomplete="off" aria-label="Show">
<option value="">every workload</option><option value="findings">with findings</option>
<option value="nowhere">with nowhere to run</option><option value="unknown">with unknowns</option>
</select>
<button id="clear" class="link">Clear filters</button>
<output id="count"></output>
</div>`;

// Panels of one name close each other, which leaves room for the grid.
const CAPACITY_PANEL = `<details id="capacity" class="panel" name="panels">
<summary><h2>Capacity</h2> </summary>
</details>`;

const NO_CAPACITY = `<p id="no-capacity" class="soft">This cluster is too large to size in passing.
Run <code>cdk8s-placement capacity</code> for each pool's use.</p>`;

export function formatMapPage(report: MapReport): string {
  const { cluster, capacity } = report;
  const check = checkOfShownRows(report);
  const title = html(cluster ? `Placement map of ${cluster}` : 'Placement map');
  const script = SCRIPTS.map((name) => browserFile(`${name}.js`)).join('\n');
  const style = STYLES.map((name) => browserFile(`${name}.css`)).join('\n');
  // Only the page's own script and style may run, and nothing may be fetched.
  const policy = `default-src 'none'; script-src '${digest(script)}'; style-src '${digest(style)}'`;
  // No name may end the element that holds the data.
  const data = JSON.stringify(mapData({ ...report, check })).replaceAll('<', '\\u003c');
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>${style}</style>
</head>
<body>
<header><h1>${title}</h1><p>${html(summarizeWhere(report))}</p></header>
${noticeList(report)}
<noscript>This map needs JavaScript. "cdk8s-placement where" prints the same as text.</noscript>
${findingsPanel(check, report.check.findings.length - check.findings.length)}
${capacity ? CAPACITY_PANEL : NO_CAPACITY}
${FILTERS}
<main>
<div id="scroller">
<table id="grid" role="grid" tabindex="0"
  aria-label="Workloads against pools. Arrow keys move between cells.">
<thead role="rowgroup"></thead><tbody role="rowgroup"></tbody>
</table>
</div>
<aside id="detail" aria-live="polite" aria-label="The selected cell"></aside>
<button id="back" class="link">&uarr; Back to the findings</button>
</main>
<footer>
<ul>${LEGEND.map(legendItem).join('')}
<li>* on some nodes</li></ul>
<p><kbd>/</kbd> search <kbd>f</kbd> findings</p>
</footer>
<script id="data" type="application/json">${data}</script>
<script>${script}</script>
</body>
</html>
`;
}

/** With a base, what is wrong with an unchanged workload is not what the reader came for. */
function checkOfShownRows({ map, changes, check }: MapReport): CheckReport {
  if (!changes) return check;
  const changed = changes.flatMap(({ after }) => after?.workload.path ?? []);
  const unchanged = new Set(map.rows.map(({ workload }) => workload.path));
  for (const path of changed) unchanged.delete(path);
  const isShown = ({ path }: { path: string }): boolean => !unchanged.has(path);
  return {
    ...check,
    findings: check.findings.filter(isShown),
    acknowledged: check.acknowledged.filter(isShown),
    unjudged: check.unjudged.filter(isShown),
    workloadCount: changed.length,
  };
}

function findingsPanel(check: CheckReport, leftOut: number): string {
  const note = leftOut > 0 ? ` Left out: ${count(leftOut, 'finding')} of unchanged workloads.` : '';
  const open = check.findings.length > 0 ? ' open' : '';
  return `<details id="findings" class="panel" name="panels"${open}>
<summary aria-keyshortcuts="f"><h2>Findings</h2> ${html(summarizeCheck(check) + note)}</summary>
<ul id="finding-list"></ul>
</details>`;
}

/** What the grid does not show, or may have scrolled out of sight. */
function noticeList({ missing, changes = [], unread }: WhereReport): string {
  const notices: string[] = [];
  if (missing.length > 0) notices.push(`Partial view: ${describeGaps(missing)}`);
  const pools = removedPools(changes).map(({ name }) => name);
  if (pools.length > 0) notices.push(`Removed pools: ${pools.join(', ')}`);
  const removed = changes.filter(({ after }) => !after).map(({ before }) => before!.workload.path);
  if (removed.length > 0) notices.push(`Removed: ${removed.join(', ')}`);
  const items = [...notices, ...unread.map(describeUnread)].map((text) => `<li>${html(text)}</li>`);
  return items.length > 0 ? `<ul id="notices">${items.join('')}</ul>` : '';
}

function legendItem([standing, meaning]: string[]): string {
  return `<li><span class="mark ${standing}">${standing}</span> ${meaning}</li>`;
}

function browserFile(name: string): string {
  return readFileSync(join(__dirname, 'browser', name), 'utf8');
}

function html(text: string): string {
  return safeLine(text).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

function digest(text: string): string {
  return `sha256-${createHash('sha256').update(text).digest('base64')}`;
}
