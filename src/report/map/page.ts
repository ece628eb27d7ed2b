/**
 * The placement map: one HTML page that needs nothing else. This file writes its frame, `data.ts`
 * what it shows, and the script and style in `browser` draw that when the page is opened.
 */
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { mapData } from './data';
import { CheckReport } from '../../rules/finding';
import { summarizeCheck } from '../check-text';
import { describeGaps } from '../partial';
import { safeLine } from '../plain-text';
import { describeUnread, summarizeWhere, WhereReport } from '../where';

const LEGEND = [
  ['required', 'held here by its selector or affinity'],
  ['allowed', 'can run here'],
  ['blocked', 'cannot run here'],
  ['unknown', 'cannot be judged'],
];

export function formatMapPage(report: WhereReport, check: CheckReport, cluster?: string): string {
  const title = html(cluster ? `Placement map of ${cluster}` : 'Placement map');
  const script = browserFile('map.js');
  const style = browserFile('map.css');
  // Only the page's own script and style may run, and nothing may be fetched.
  const policy = `default-src 'none'; script-src '${digest(script)}'; style-src '${digest(style)}'`;
  // No name may end the element that holds the data.
  const data = JSON.stringify(mapData(report, check)).replaceAll('<', '\\u003c');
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
<details id="findings"${check.findings.length > 0 ? ' open' : ''}>
<summary><h2>Findings</h2> ${html(summarizeCheck(check))}</summary>
<ul id="finding-list"></ul>
</details>
<div id="filters" role="search">
<label>Search <input id="search" type="search"
  placeholder="name, kind or namespace" aria-keyshortcuts="/"></label>
<label>Namespace <select id="namespace"><option value="">all</option></select></label>
<label>Can run on <select id="pool"><option value="">any pool, or none</option></select></label>
<label>Show <select id="show">
<option value="">every workload</option><option value="findings">with findings</option>
<option value="nowhere">with nowhere to run</option><option value="unknown">with unknowns</option>
</select></label>
<output id="count"></output>
</div>
<main>
<div id="scroller">
<table id="grid" role="grid" tabindex="0"
  aria-label="Workloads against pools. Arrow keys move between cells.">
<thead></thead><tbody></tbody>
</table>
</div>
<aside id="detail" aria-live="polite" aria-label="The selected cell"></aside>
</main>
<footer>
<ul>${LEGEND.map(legendItem).join('')}
<li>* on some nodes</li></ul>
<p><kbd>/</kbd> search,
<kbd>&larr;</kbd> <kbd>&uarr;</kbd> <kbd>&darr;</kbd> <kbd>&rarr;</kbd> move</p>
</footer>
<script id="data" type="application/json">${data}</script>
<script>${script}</script>
</body>
</html>
`;
}

/** What the grid does not show. */
function noticeList({ missing, changes = [], unread }: WhereReport): string {
  const notices: string[] = [];
  if (missing.length > 0) notices.push(`Partial view: ${describeGaps(missing)}`);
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
