import { badFile, quoted } from '../../refusals.js';
import { checkAmount, numbersOf, type Statement, statementsOf } from './statements.js';

/** Stands for a UV or a normal that a corner does not name. */
export const ABSENT = -1;
/** The smoothing of faces in a file that says nothing of it: edges are hard where they are sharp. */
export const BY_ANGLE = '';
export const FLAT = 'off';

export interface Face {
  readonly line: number;
  /** Each corner's position, UV and normal, counted from 0. */
  readonly corners: readonly number[];
  /** `BY_ANGLE`, `FLAT`, or the name of a smoothing group. */
  readonly smoothing: string;
}

export interface ObjFile {
  readonly positions: number[];
  /** r, g, b as written, for each position. Absent if none has a colour. */
  colors?: number[];
  readonly uvs: number[];
  readonly normals: number[];
  /** By object, then by material. */
  readonly objects: Map<string, Map<string, Face[]>>;
  /** The text of each `mtllib`. */
  readonly libraries: Set<string>;
}

const CORNER = /^([-+]?\d+)(?:\/([-+]?\d+)?(?:\/([-+]?\d+)?)?)?$/;
const LIST_NAMES = ['vertex', 'UV', 'normal'];

export function parseObj(bytes: Uint8Array, name: string): ObjFile {
  const file: ObjFile = { positions: [], uvs: [], normals: [], objects: new Map(), libraries: new Set() };
  const current = { object: undefined as string | undefined, group: '', material: '', smoothing: BY_ANGLE };
  let triangles = 0;
  for (const statement of statementsOf(bytes, name)) {
    const { keyword, words, line } = statement;
    if (keyword === 'v') addVertex(file, numbersOf(statement, 3, name));
    else if (keyword === 'vn') file.normals.push(...numbersOf(statement, 3, name).slice(0, 3));
    else if (keyword === 'vt') {
      const [u, v = 0] = numbersOf(statement, 1, name);
      // OBJ counts v from the bottom of an image.
      file.uvs.push(u, 1 - v);
    } else if (keyword === 'f') {
      triangles += words.length - 2;
      checkAmount('triangles', triangles, name);
      const face = { line, corners: cornersOf(statement, file, name), smoothing: current.smoothing };
      facesOf(file, current.object ?? current.group, current.material).push(face);
    } else if (keyword === 'o') current.object = words.join(' ');
    else if (keyword === 'g') current.group = words.join(' ');
    else if (keyword === 'usemtl') current.material = words.join(' ');
    else if (keyword === 'mtllib') file.libraries.add(words.join(' '));
    else if (keyword === 's') current.smoothing = /^(0|off|)$/i.test(words.join('')) ? FLAT : words[0];
  }
  if (file.objects.size === 0) throw badFile(name, 'it has no faces. Export it as an OBJ of polygons.');
  checkIndices(file, name);
  return file;
}

export function* allFaces(file: ObjFile): Generator<Face> {
  for (const materials of file.objects.values()) for (const faces of materials.values()) yield* faces;
}

function addVertex(file: ObjFile, [x, y, z, ...rest]: readonly number[]): void {
  // A single further number is a weight, which only curves use.
  const colored = rest.length >= 3;
  if (colored) file.colors ??= file.positions.map(() => 1);
  file.colors?.push(...(colored ? rest.slice(0, 3) : [1, 1, 1]));
  file.positions.push(x, y, z);
}

function facesOf({ objects }: ObjFile, object: string, material: string): Face[] {
  const materials = objects.get(object) ?? new Map<string, Face[]>();
  const faces = materials.get(material) ?? [];
  objects.set(object, materials.set(material, faces));
  return faces;
}

function countsOf({ positions, uvs, normals }: ObjFile): number[] {
  return [positions.length / 3, uvs.length / 2, normals.length / 3];
}

/** A negative index counts back from the end of its list as that stands at the face. */
function cornersOf({ line, words }: Statement, file: ObjFile, name: string): number[] {
  if (words.length < 3)
    throw badFile(name, `line ${line}: a face needs 3 corners, but has ${words.length}. Is it cut off?`);
  const counts = countsOf(file);
  const corners: number[] = [];
  for (const word of words) {
    const match = CORNER.exec(word);
    if (!match) throw badFile(name, `line ${line}: ${quoted(word)} is not a corner, such as 7, 7/2 or 7/2/5.`);
    for (let list = 0; list < 3; list++) {
      const written = Number(match[list + 1]);
      const index = written < 0 ? counts[list] + written : written - 1;
      if (index < 0)
        throw badFile(name, `line ${line}: there is no ${LIST_NAMES[list]} ${written}. They count from 1.`);
      corners.push(Number.isNaN(index) ? ABSENT : index);
    }
  }
  return corners;
}

/** It is done last, since a face may come before its vertices. */
function checkIndices(file: ObjFile, name: string): void {
  const counts = countsOf(file);
  for (const { line, corners } of allFaces(file)) {
    const at = corners.findIndex((index, place) => index >= counts[place % 3]);
    if (at < 0) continue;
    throw badFile(name, `line ${line}: there is no ${LIST_NAMES[at % 3]} ${corners[at] + 1}, only ${counts[at % 3]}.`);
  }
}
