import { check } from '../../check/check.js';
import { is } from '../../check/is.js';
import type { Recording } from '../record.js';
import { analyse, type ProfileReport } from '../report.js';
import { headline, mebibytes, type Section, sectionsOf } from '../sections.js';
import { drawChart } from './chart.js';
import { chartsOf } from './charts.js';
import { html, type Markup } from './markup.js';
import { STYLE } from './style.js';

/** A table with more columns than this takes the page's whole width. */
const NARROW_COLUMNS = 6;

function summary({ mainThread, wall, memory: { gc, heapBytes, gpuBytes } }: ProfileReport): Markup[] {
  const figures = [
    ['Main thread, median', mainThread.medianMs.toFixed(2), 'ms'],
    ['Main thread, p99', mainThread.p99Ms.toFixed(2), 'ms'],
    ['Whole frame, median', wall.medianMs.toFixed(1), 'ms'],
    ['Longest collection', gc?.worstMs.toFixed(2), 'ms'],
    ['Heap, peak', heapBytes && mebibytes(heapBytes.peak), 'MiB'],
    ['GPU memory, peak', gpuBytes && mebibytes(gpuBytes.peak), 'MiB'],
  ] as const;
  return figures.flatMap(([label, figure, unit]) =>
    figure ? html`<div><dt>${label}</dt><dd>${figure} <small>${unit}</small></dd></div>` : [],
  );
}

function table({ header, rows }: Section): Markup {
  const body = rows.map((cells) => html`<tr>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>\n`);
  const head = header.map((cell) => html`<th>${cell}</th>`);
  return html`<section><table><thead><tr>${head}</tr></thead><tbody>${body}</tbody></table></section>`;
}

/** One page of charts and tables. It has no script, and loads nothing. */
export function formatHtml(recording: Recording, options: { readonly title?: string } = {}): string {
  check('formatHtml()', options, is.object({ title: is.string }));
  const { title = 'Profile' } = options;
  const report = analyse(recording);
  const sections = sectionsOf(report);
  const wide = sections.filter(({ header }) => header.length > NARROW_COLUMNS);
  const narrow = sections.filter((section) => !wide.includes(section));
  return html`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${title}</title>${STYLE}</head>
<body><h1>${title}</h1><p>${headline(report)}</p><dl>${summary(report)}</dl>
<div class="charts">${chartsOf(recording).map(drawChart)}</div>
${wide.map(table)}<div class="tables">${narrow.map(table)}</div></body></html>
`.source;
}
