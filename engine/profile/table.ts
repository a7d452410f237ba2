import { printable } from './printable.js';
import type { ProfileReport } from './report.js';
import { headline, type Section, sectionsOf } from './sections.js';

function layOut({ header, rows }: Section): string {
  const lines = [header, ...rows].map((cells) => cells.map(printable));
  const widths = header.map((_, column) => Math.max(...lines.map((cells) => cells[column].length)));
  const align = (cell: string, column: number): string =>
    column === 0 ? cell.padEnd(widths[0]) : cell.padStart(widths[column]);
  return lines.map((cells) => cells.map(align).join('  ')).join('\n');
}

/** A report as text for a terminal. */
export function formatTable(report: ProfileReport): string {
  return [printable(headline(report)), ...sectionsOf(report).map(layOut)].join('\n\n');
}
