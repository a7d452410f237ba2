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

/** Walks the lines of an OBJ or MTL file. */
export class Lines {
  /** The whole file, with a line feed at the end of each line but the last. */
  readonly text: string;
  /** Where the current line starts and ends in `text`. */
  start = 0;
  end = -1;
  /** Counted from 1. */
  line = 0;
  readonly #name: string;

  constructor(bytes: Uint8Array, name: string) {
    if (bytes.subarray(0, 4).includes(0)) throw badFile(name, 'this is UTF-16 or binary. Save it as UTF-8 text.');
    checkAmount('bytes', bytes.length, name);
    this.text = new TextDecoder().decode(bytes).replace(/\r\n?/g, '\n');
    this.#name = name;
  }

  /** Moves to the next line, and returns whether there was one. */
  advance(): boolean {
    const { text } = this;
    if (this.end >= text.length) return false;
    if (++this.line > MAX_OBJ.lines) checkAmount('lines', this.line, this.#name);
    this.start = this.end + 1;
    const feed = text.indexOf('\n', this.start);
    this.end = feed < 0 ? text.length : feed;
    return true;
  }

  /** The current line, unless it is blank or a comment. One that ends in a backslash is joined to the next. */
  statement(): Statement | undefined {
    const { line } = this;
    const pieces = [this.#trimmed()];
    if (pieces[0] === '' || pieces[0].startsWith('#')) return undefined;
    while (pieces[pieces.length - 1].endsWith('\\') && this.advance()) {
      pieces[pieces.length - 1] = pieces[pieces.length - 1].slice(0, -1);
      pieces.push(this.#trimmed());
    }
    const [first, ...words] = pieces.join(' ').trim().split(/\s+/);
    const keyword = first.toLowerCase();
    const comment = NAMING_KEYWORD.test(keyword) ? -1 : words.findIndex((word) => word.startsWith('#'));
    return { line, keyword, words: comment < 0 ? words : words.slice(0, comment) };
  }

  #trimmed(): string {
    return this.text.slice(this.start, this.end).trim();
  }
}

export function* statementsOf(bytes: Uint8Array, name: string): Generator<Statement> {
  const lines = new Lines(bytes, name);
  while (lines.advance()) {
    const statement = lines.statement();
    if (statement) yield statement;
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
