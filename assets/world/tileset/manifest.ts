// tileset.json: standard 3D Tiles 1.1, with what only Scarp needs in `extras`.
import * as v from 'valibot';
import { badFile, MAX_SIDE, pastLimit } from '../../formats/refusals.js';
import type { Box } from '../../geometry/bounds.js';
import { ROCK_KINDS } from '../../materials/kinds.js';
import { pagesOf, type SampleWindow, wholeWindow } from '../../terrain/window.js';
import { type ChunkAddress, childOf, MESH_CELLS, quadrantsOf, rootOf } from '../grid.js';
import { FILE_NAME } from './files.js';

/** Raised whenever an older Scarp could not read what a newer one writes. Only a world with `layers` needs 2. */
export const FORMAT_VERSION = 2;
/** A change to the form of `CliffStyle` raises this and brings a migration, since stored worlds must stay editable. */
export const LAYOUT_VERSION = 1;
/** Along a side of a page of the ground, so that the usual maps, of a power of two plus one, leave no sliver. */
export const PAGE_SAMPLES = 257;

const finite = v.pipe(v.number(), v.finite());
const positive = v.pipe(finite, v.gtValue(0));
const count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
const side = v.pipe(count, v.minValue(2));
const fileName = v.pipe(v.string(), v.regex(FILE_NAME));

/** Where an array lies in its art's buffer: its offset in bytes, and its length in numbers. */
const span = v.tuple([count, count]);
const storedArt = v.object({
  kind: v.optional(v.picklist([...ROCK_KINDS, 'terrain'])),
  castShadow: v.optional(v.boolean()),
  collider: v.nullish(v.string()),
  /** A `Material` in which each image is the name of a PNG file. */
  material: v.nullable(v.record(v.string(), v.unknown())),
  buffer: v.nullable(v.object({ uri: fileName, byteLength: count })),
  shapes: v.array(v.pipe(v.array(v.object({ error: finite, arrays: v.record(v.string(), span) })), v.nonEmpty())),
});

const storedLayer = v.object({
  name: v.string(),
  surface: v.string(),
  key: v.string(),
  art: v.record(v.string(), storedArt),
});

const worldSchema = v.object({
  format: v.pipe(count, v.minValue(1)),
  width: side,
  height: side,
  cellSize: v.tuple([positive, positive]),
  leafCells: v.picklist([MESH_CELLS / 2, MESH_CELLS]),
  heightRange: v.tuple([finite, finite]),
  /** Heights, and the positions in the chunks, are multiples of this many metres. */
  stepMetres: positive,
  mainRock: v.nullable(v.picklist(ROCK_KINDS)),
  /** The height step of the source, which steep ground is judged by. */
  heightStep: v.optional(positive),
  layout: v.object({ version: count, uri: fileName }),
  art: v.record(v.string(), storedArt),
  /** A game's own. */
  layers: v.optional(v.array(storedLayer)),
  ground: v.array(v.object({ column: count, row: count, columns: count, rows: count, uri: fileName })),
});

export type StoredArt = v.InferOutput<typeof storedArt>;
export type WorldManifest = v.InferOutput<typeof worldSchema>;

export interface Tile {
  readonly boundingVolume: { readonly box: readonly number[] };
  readonly geometricError: number;
  readonly content: { readonly uri: string };
  /** Which quarter of its parent it is, and its size in memory. */
  readonly extras: { readonly quadrant: number; readonly bytes: number };
  readonly children?: readonly Tile[];
}

/** One tile without its children, which `checkTile` visits only as deep as the grid goes. */
const tileSchema = v.object({
  boundingVolume: v.object({ box: v.pipe(v.array(finite), v.length(12)) }),
  geometricError: finite,
  content: v.object({ uri: fileName }),
  extras: v.object({ quadrant: v.pipe(count, v.maxValue(3)), bytes: count }),
  children: v.optional(v.array(v.unknown())),
});

const versionSchema = v.object({ extras: v.object({ scarp: v.object({ format: v.number() }) }) });
const tilesetSchema = v.object({ root: v.unknown(), extras: v.object({ scarp: worldSchema }) });

/** 3D Tiles has z up, and turns glTF's (x, y, z) into (x, -z, y). A box is its centre and three half axes. */
export function toTileBox({ min, max }: Box): number[] {
  const [x, y, z] = min.map((low, axis) => (low + max[axis]) / 2);
  const [halfX, halfY, halfZ] = min.map((low, axis) => (max[axis] - low) / 2);
  return [x, -z, y, halfX, 0, 0, 0, halfZ, 0, 0, 0, halfY];
}

export function fromTileBox([x, north, y, halfX, , , , halfZ, , , , halfY]: readonly number[]): Box {
  return { min: [x - halfX, y - halfY, -north - halfZ], max: [x + halfX, y + halfY, -north + halfZ] };
}

/** The JSON of a tileset, once it is known to be a world in a format that this version of Scarp knows. */
export function parseOwnTileset(bytes: Uint8Array, name: string): unknown {
  let json: unknown;
  try {
    json = JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    throw badFile(name, 'this is not a baked world: it is cut off, or is not JSON in UTF-8.');
  }
  if (!v.is(versionSchema, json)) throw badFile(name, 'this is not a world that `scarp bake` made.');
  const { format } = json.extras.scarp;
  if (format > FORMAT_VERSION) {
    const known = `this Scarp reads up to version ${FORMAT_VERSION}`;
    throw badFile(name, `this world has format version ${format}, and ${known}. Update Scarp.`);
  }
  return json;
}

export function readTileset(bytes: Uint8Array, name: string): { world: WorldManifest; root: Tile } {
  const damagedAt = (path: string): Error => badFile(name, `the tileset is damaged at ${path}. Bake it again.`);
  const parse = <Schema extends v.GenericSchema>(schema: Schema, value: unknown, path: string[]) => {
    const result = v.safeParse(schema, value, { abortEarly: true });
    if (result.success) return result.output;
    throw damagedAt([...path, v.getDotPath(result.issues[0])].filter(Boolean).join('.'));
  };
  const { root, extras } = parse(tilesetSchema, parseOwnTileset(bytes, name), []);
  const world = extras.scarp;
  if (Math.max(world.width, world.height) > MAX_SIDE) {
    throw pastLimit(name, `it is ${world.width} × ${world.height}, and the limit is ${MAX_SIDE} a side.`);
  }
  if (!coversGround(world)) throw damagedAt('extras.scarp.ground');

  function checkTile(value: unknown, path: string[], addressAt: (quadrant: number) => ChunkAddress | undefined): void {
    const { extras, children = [] } = parse(tileSchema, value, path);
    const address = addressAt(extras.quadrant);
    if (!address) throw damagedAt(`${path.join('.')}, for which the grid has no place`);
    const vacant = new Set(quadrantsOf(world, address));
    for (const [index, child] of children.entries()) {
      checkTile(child, [...path, `children.${index}`], (at) => (vacant.delete(at) ? childOf(address, at) : undefined));
    }
  }
  checkTile(root, ['root'], () => rootOf(world));
  return { world, root: root as Tile };
}

function coversGround(world: WorldManifest): boolean {
  const textOf = (pages: readonly SampleWindow[]): string =>
    pages.map(({ column, row, columns, rows }) => [column, row, columns, rows]).join();
  return textOf(world.ground) === textOf(pagesOf(wholeWindow(world), PAGE_SAMPLES));
}
