import { readGridMap, readScenario } from 'scarp/navigation';
import { expect, test } from 'vitest';

const MAP = 'type octile\nheight 2\nwidth 4\nmap\n.GS@\nOTW.\n';
const SCENARIO = 'version 1\n0\tmaps/my town.map\t4\t2\t0\t1\t3\t0\t3.41421\n';
const SAVINGS = [
  ['plainly', (text) => text],
  ['with CRLF and blank lines', (text) => `${text}\n\n`.replaceAll('\n', '\r\n')],
  ['with a byte order mark and no last newline', (text) => new TextEncoder().encode(`\uFEFF${text.trim()}`)],
  ['with spaces for tabs and at the ends of lines', (text) => text.replaceAll('\t', '  ').replaceAll('\n', ' \n')],
];

test.each(SAVINGS)('a map and a scenario are read when saved %s', (_, save) => {
  expect(readGridMap(save(MAP))).toEqual({ width: 4, height: 2, cells: Uint8Array.of(1, 1, 1, 0, 0, 0, 0, 1) });
  expect(readScenario(save(SCENARIO))).toEqual([{ start: [0, 1], goal: [3, 0], length: 3.41421 }]);
});

test.each([
  ['', /a.map: this is not a Moving AI map/],
  [MAP.replace('width 4\n', ''), /has no width/],
  [MAP.replace('height 2', 'height two'), /line 2.*whole number/],
  [MAP.replace('height 2', 'height 3'), /height 3, but it has 2 rows/],
  [MAP.replace('OTW.', 'OTW'), /line 6 has 3 cells/],
  [MAP.replace('G', '?'), /line 5, column 2: "\?"/],
  [MAP.replace('width 4', 'width 100000'), /the limit is 8192/],
])('a bad map is refused with its cause (%#)', (text, message) => {
  expect(() => readGridMap(text, 'a.map')).toThrow(message);
});

test.each([
  ['', /a.scen: it is empty/],
  [SCENARIO.replace('3.41421', '3,41421'), /line 2.*decimal point/],
  ['version 1\n0 a.map 4 2 0 1 3 0', /line 2.*is not a query/],
  [SCENARIO.replace('\t3\t', '\t4\t'), /line 2: 0,1 to 4,0 is off the 4×2 map/],
])('a bad scenario is refused with its cause (%#)', (text, message) => {
  expect(() => readScenario(text, 'a.scen', { width: 4, height: 2 })).toThrow(message);
});
