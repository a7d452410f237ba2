import { badFile, pastLimit } from '../../refusals.js';
import { notANumber, parseDecimal } from '../../word-scanner.js';
import { MAX_OBJ } from '../limits.js';

/** One line of an OBJ or MTL file. */
export interface Statement {
  readonly line: number;
  /** In lower case. */
  readonly keyword: string;
  readonly words: readonly string[];
}

/** Statements whose text is a name, in which a # starts no comment. */
const NAMING_KEYWORD = /^(o|g|usemtl|newmtl|mtllib|map_\w+)$/;

/** Blank lines and comments are dropped, and a line that ends in a backslash is joined to the next. */
export function* statementsOf(bytes: Uint8Array, name: string): Generator<Statement> {
  if (bytes.subarray(0, 4).includes(0)) throw badFile(name, 'this is UTF-16 or binary. Save it as UTF-8 text.');
  checkAmount('bytes', bytes.length, name);
  const lines = new TextDecoder().decode(bytes).split(/\r\n?|\n/, MAX_OBJ.lines + 1);
  checkAmount('lines', lines.length, name);
  for (let at = 0; at < lines.length; at++) {
    const line = at + 1;
    const pieces = [lines[at].trim()];
    if (pieces[0] === '' || pieces[0].startsWith('#')) continue;
    while (pieces[pieces.length - 1].endsWith('\\') && at + 1 < lines.length) {
      pieces[pieces.length - 1] = pieces[pieces.length - 1].slice(0, -1);
      pieces.push(lines[++at].trim());
    }
    const [first, ...words] = pieces.join(' ').trim().split(/\s+/);
    const keyword = first.toLowerCase();
    const comment = NAMING_KEYWORD.test(keyword) ? -1 : words.findIndex((word) => word.startsWith('#'));
    yield { line, keyword, words: comment < 0 ? words : words.slice(0, comment) };
  }
}

export function checkAmount(what: keyof typeof MAX_OBJ, amount: number, name: string): void {
  if (amount > MAX_OBJ[what]) throw pastLimit(name, `an OBJ may have ${MAX_OBJ[what]} ${what}. Export it as a .glb.`);
}

export function numbersOf({ line, keyword, words }: Statement, fewest: number, name: string): number[] {
  const numbers = words.map((word) => {
    const value = parseDecimal(word);
    if (value !== undefined && Number.isFinite(Math.fround(value))) return value;
    throw badFile(name, `line ${line}: ${notANumber(word)}`);
  });
  if (numbers.length >= fewest) return numbers;
  throw badFile(name, `line ${line}: "${keyword}" needs ${fewest} numbers, but has ${numbers.length}. Is it cut off?`);
}
