import { createHash } from 'node:crypto';
import { mapData } from './data';
import { SCRIPT } from './script';
import { STYLE } from './style';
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

/**
 * One page that needs nothing else. Its policy lets only its own script and style run, and nothing
 * be fetched.
 */
export function formatMapPage(report: WhereReport, check: CheckReport, cluster?: string): string {
  const title = html(cluster ? `Placement map of ${cluster}` : 'Placement map');
  const data = JSON.stringify(mapData(report, check)).replaceAll('<', '\\u003c');
  const removed = (report.changes ?? [])
    .filter(({ after }) => !after)
    .map(({ before }) => before!.workload.path);
  const notices = [
    ...(report.missing.length > 0 ? [`Partial view: ${describeGaps(report.missing)}`] : []),
    ...(removed.length > 0 ? [`Removed: ${removed.join(', ')}`] : []),
    ...report.unread.map(describeUnread),
  ];
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src '${digest(SCRIPT)}'; style-src '${digest(STYLE)}'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>${STYLE}</style>
</head>
<body>
<header><h1>${title}</h1><p>${html(summarizeWhere(report))}</p></header>
${notices.length > 0 ? `<ul id="notices">${notices.map((notice) => `<li>${html(notice)}</li>`).join('')}</ul>` : ''}
<noscript>This map needs JavaScript. "cdk8s-placement where" prints the same as text.</noscript>
<details id="findings"${check.findings.length > 0 ? ' open' : ''}>
<summary><h2>Findings</h2> ${html(summarizeCheck(check))}</summary>
<ul></ul>
</details>
<div id="filters" role="search">
<label>Search <input id="search" type="search" placeholder="name, kind or namespace" aria-keyshortcuts="/"></label>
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
<table id="grid" role="grid" tabindex="0" aria-label="Workloads against pools. Arrow keys move between cells."><thead></thead><tbody></tbody></table>
</div>
<aside id="detail" aria-live="polite" aria-label="The selected cell"></aside>
</main>
<footer>
<ul>${LEGEND.map(([standing, meaning]) => `<li><span class="mark ${standing}">${standing}</span> ${meaning}</li>`).join('')}
<li>* on some nodes</li></ul>
<p><kbd>/</kbd> search, <kbd>&larr;</kbd> <kbd>&uarr;</kbd> <kbd>&darr;</kbd> <kbd>&rarr;</kbd> move</p>
</footer>
<script id="data" type="application/json">${data}</script>
<script>${SCRIPT}</script>
</body>
</html>
`;
}

function html(text: string): string {
  return safeLine(text).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

function digest(text: string): string {
  return `sha256-${createHash('sha256').update(text).digest('base64')}`;
}
