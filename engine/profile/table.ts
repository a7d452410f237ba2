import type { ProfileReport } from './report.js';
import { headline, type Section, sectionsOf } from './sections.js';

/** Shows control characters as escapes, so that a game's names cannot steer the terminal or break a row. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, (character) => `\\x${character.charCodeAt(0).toString(16).padStart(2, '0')}`);
}

function layOut({ header, rows }: Section): string {
  const lines = [header, ...rows].map((cells) => cells.map(printable));
  const widths = header.map((_, column) => Math.max(...lines.map((cells) => cells[column].length)));
  const align = (cell: string, column: number): string =>
    column === 0 ? cell.padEnd(widths[0]) : cell.padStart(widths[column]);
  return lines.map((cells) => cells.map(align).join('  ')).join('\n');
}

export function formatTable(report: ProfileReport): string {
  return [printable(headline(report)), ...sectionsOf(report).map(layOut)].join('\n\n');
}
