import { badFile, quoted } from '../../refusals.js';
import { ABSENT, readPlainCorners, readPlainNumbers } from './plain-lines.js';
import { checkAmount, Lines, numbersOf, type Statement } from './statements.js';

/** The smoothing of faces in a file that says nothing of it: edges are hard where they are sharp. */
export const BY_ANGLE = '';
export const FLAT = 'off';

/** A face is its number in the file, counted from 0. */
export type Face = number;

export interface ObjFile {
  readonly positions: number[];
  /** r, g, b as written, for each position. Absent if none has a colour. */
  colors?: number[];
  readonly uvs: number[];
  readonly normals: number[];
  /** Each corner's position, UV and normal, counted from 0. */
  readonly corners: number[];
  /** Where each face starts in `corners`, and then where the last ends. */
  readonly starts: number[];
  /** Each face's line. */
  readonly lines: number[];
  /** For each face: `BY_ANGLE`, `FLAT`, or the name of a smoothing group. */
  readonly smoothings: string[];
  /** By object, then by material. */
  readonly objects: Map<string, Map<string, Face[]>>;
  /** The text of each `mtllib`. */
  readonly libraries: Set<string>;
}

const CORNER = /^([-+]?\d+)(?:\/([-+]?\d+)?(?:\/([-+]?\d+)?)?)?$/;
const LIST_NAMES = ['vertex', 'UV', 'normal'];
const FEWEST_NUMBERS = { v: 3, vt: 1, vn: 3 } as const;
/** A position and a colour with alpha. */
const MOST_PLAIN_NUMBERS = 7;

type VertexKeyword = keyof typeof FEWEST_NUMBERS;

export function parseObj(bytes: Uint8Array, name: string): ObjFile {
  const lines = new Lines(bytes, name);
  const parser = new Parser(name);
  while (lines.advance()) {
    const statement = parser.takePlain(lines) ? undefined : lines.statement();
    if (statement) parser.take(statement);
  }
  return parser.finish();
}

class Parser {
  readonly #file: ObjFile = {
    positions: [],
    uvs: [],
    normals: [],
    corners: [],
    starts: [0],
    lines: [],
    smoothings: [],
    objects: new Map(),
    libraries: new Set(),
  };
  readonly #name: string;
  readonly #numbers = new Float64Array(MOST_PLAIN_NUMBERS);
  /** Of positions, UVs and normals. */
  readonly #counts = [0, 0, 0];
  #object: string | undefined;
  #group = '';
  #material = '';
  #smoothing = BY_ANGLE;
  /** Those of the current object and material, once it has any. */
  #faces: Face[] | undefined;
  #triangles = 0;

  constructor(name: string) {
    this.#name = name;
  }

  /** Returns whether the line was a vertex or a face in its usual form. */
  takePlain(lines: Lines): boolean {
    const { text, start } = lines;
    if (text[start] === 'f' && text[start + 1] === ' ') return this.#takePlainFace(lines);
    if (text[start] !== 'v') return false;
    const second = text[start + 1];
    const keyword = second === 't' ? 'vt' : second === 'n' ? 'vn' : 'v';
    if (text[start + keyword.length] !== ' ') return false;
    const count = readPlainNumbers(lines, keyword.length, this.#numbers);
    if (count < FEWEST_NUMBERS[keyword]) return false;
    this.#addNumbers(keyword, this.#numbers, count);
    return true;
  }

  take(statement: Statement): void {
    const { keyword, words } = statement;
    if (keyword === 'v' || keyword === 'vt' || keyword === 'vn') {
      const numbers = Float64Array.from(numbersOf(statement, FEWEST_NUMBERS[keyword], this.#name));
      this.#addNumbers(keyword, numbers, numbers.length);
    } else if (keyword === 'f') this.#takeFace(statement);
    else if (keyword === 'o') this.#object = words.join(' ');
    else if (keyword === 'g') this.#group = words.join(' ');
    else if (keyword === 'usemtl') this.#material = words.join(' ');
    else if (keyword === 'mtllib') this.#file.libraries.add(words.join(' '));
    else if (keyword === 's') this.#smoothing = /^(0|off|)$/i.test(words.join('')) ? FLAT : words[0];
    this.#faces = undefined;
  }

  /** Indices are checked last, since a face may come before its vertices. */
  finish(): ObjFile {
    const { corners, starts, lines } = this.#file;
    const counts = this.#counts;
    if (lines.length === 0) throw badFile(this.#name, 'it has no faces. Export it as an OBJ of polygons.');
    for (let at = 0; at < corners.length; at++) {
      const list = at % 3;
      if (corners[at] < counts[list]) continue;
      const line = lines[starts.findLastIndex((start) => start <= at)];
      throw this.#refusal(line, `there is no ${LIST_NAMES[list]} ${corners[at] + 1}, only ${counts[list]}.`);
    }
    return this.#file;
  }

  #addNumbers(keyword: VertexKeyword, numbers: Float64Array, count: number): void {
    const file = this.#file;
    if (keyword === 'vt') {
      // OBJ counts v from the bottom of an image.
      file.uvs.push(numbers[0], count > 1 ? 1 - numbers[1] : 1);
      this.#counts[1]++;
    } else if (keyword === 'vn') {
      file.normals.push(numbers[0], numbers[1], numbers[2]);
      this.#counts[2]++;
    } else {
      // A single further number is a weight, which only curves use.
      if (count >= 6) {
        file.colors ??= file.positions.map(() => 1);
        file.colors.push(numbers[3], numbers[4], numbers[5]);
      } else file.colors?.push(1, 1, 1);
      file.positions.push(numbers[0], numbers[1], numbers[2]);
      this.#counts[0]++;
    }
  }

  #takePlainFace(lines: Lines): boolean {
    const { corners } = this.#file;
    const start = corners.length;
    const count = readPlainCorners(lines, this.#counts, corners) ? (corners.length - start) / 3 : 0;
    if (count < 3) {
      corners.length = start;
      return false;
    }
    this.#endFace(lines.line, count);
    return true;
  }

  /** A negative index counts back from the end of its list as that stands at the face. */
  #takeFace({ line, words }: Statement): void {
    if (words.length < 3) throw this.#refusal(line, `a face needs 3 corners, but has ${words.length}. Is it cut off?`);
    for (const word of words) {
      const match = CORNER.exec(word);
      if (!match) throw this.#refusal(line, `${quoted(word)} is not a corner, such as 7, 7/2 or 7/2/5.`);
      for (let list = 0; list < 3; list++) {
        const written = Number(match[list + 1]);
        const index = written < 0 ? this.#counts[list] + written : written - 1;
        if (index < 0) throw this.#refusal(line, `there is no ${LIST_NAMES[list]} ${written}. They count from 1.`);
        this.#file.corners.push(Number.isNaN(index) ? ABSENT : index);
      }
    }
    this.#endFace(line, words.length);
  }

  #endFace(line: number, cornerCount: number): void {
    const { corners, starts, lines, smoothings } = this.#file;
    this.#triangles += cornerCount - 2;
    checkAmount('triangles', this.#triangles, this.#name);
    this.#faces ??= facesOf(this.#file, this.#object ?? this.#group, this.#material);
    this.#faces.push(lines.length);
    starts.push(corners.length);
    lines.push(line);
    smoothings.push(this.#smoothing);
  }

  #refusal(line: number, cause: string): Error {
    return badFile(this.#name, `line ${line}: ${cause}`);
  }
}

function facesOf({ objects }: ObjFile, object: string, material: string): Face[] {
  const materials = objects.get(object) ?? new Map<string, Face[]>();
  const faces = materials.get(material) ?? [];
  objects.set(object, materials.set(material, faces));
  return faces;
}
