// tileset.json: standard 3D Tiles 1.1, with what only Scarp needs in `extras`.
import * as v from 'valibot';
import { badFile, MAX_SIDE, pastLimit } from '../../formats/refusals.js';
import type { Box } from '../../geometry/bounds.js';
import { ROCK_KINDS } from '../../materials/kinds.js';
import { PROBE_COUNT } from '../../terrain/signature.js';
import { pagesOf, type SampleWindow, wholeWindow } from '../../terrain/window.js';
import { type ChunkAddress, type ChunkGrid, childOf, MESH_CELLS, quadrantsOf, rootOf } from '../grid.js';
import { FILE_NAME } from './files.js';

/** Raised whenever an older Scarp could not read what a newer one writes. A world has the lowest that it needs. */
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
const storedLevel = v.object({
  error: finite,
  topology: v.optional(v.picklist(['points', 'lines'])),
  arrays: v.record(v.string(), span),
});
const storedArt = v.object({
  kind: v.optional(v.picklist([...ROCK_KINDS, 'terrain'])),
  castShadow: v.optional(v.boolean()),
  collider: v.nullish(v.string()),
  /** A `Material` in which each image is the name of a PNG file. */
  material: v.nullable(v.record(v.string(), v.unknown())),
  buffer: v.nullable(v.object({ uri: fileName, byteLength: count })),
  shapes: v.array(v.pipe(v.array(storedLevel), v.nonEmpty())),
});

const storedLayer = v.object({
  name: v.string(),
  surface: v.string(),
  key: v.string(),
  /** From `probeLayer`. */
  probe: v.optional(finite),
  art: v.record(v.string(), storedArt),
});

const wholeGround = v.array(v.object({ column: count, row: count, columns: count, rows: count, uri: fileName }));
/** Its pages are named by the tiles that cover the same squares. */
const pagedGround = v.object({
  overview: fileName,
  /** Those of its `TerrainSignature`. Null is a void. */
  probes: v.pipe(v.array(v.nullable(finite)), v.length(PROBE_COUNT)),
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
  /** The file of its `Shaping`. */
  shapes: v.optional(fileName),
  ground: v.union([wholeGround, pagedGround]),
});

export type StoredArt = v.InferOutput<typeof storedArt>;
export type WorldManifest = v.InferOutput<typeof worldSchema>;

export interface Tile {
  readonly boundingVolume: { readonly box: readonly number[] };
  readonly geometricError: number;
  /** The root of a subtree's file has none. */
  readonly content?: { readonly uri: string };
  readonly extras: {
    /** Which quarter of its parent it is. */
    readonly quadrant: number;
    /** Its size in memory. */
    readonly bytes: number;
    /** The file of its page of the ground. */
    readonly ground?: string;
    /** The quadrants of its children, if another file lists them. Its only child then names that file. */
    readonly subtree?: readonly number[];
  };
  readonly children?: readonly Tile[];
}

const quadrant = v.pipe(count, v.maxValue(3));
/** A subtree's file lies in a folder, so it names others from the folder above. */
const content = v.object({
  uri: v.pipe(
    v.string(),
    v.check((uri) => FILE_NAME.test(uri.replace(/^\.\.\//, ''))),
  ),
});
/** One tile without its children, which `checkChildren` visits only as deep as the grid goes. */
const tileSchema = v.object({
  boundingVolume: v.object({ box: v.pipe(v.array(finite), v.length(12)) }),
  geometricError: finite,
  content,
  extras: v.object({ quadrant, bytes: count, ground: v.optional(fileName), subtree: v.optional(v.array(quadrant)) }),
  children: v.optional(v.array(v.unknown())),
});
const subtreeRootSchema = v.omit(tileSchema, ['content']);
const subtreeLinkSchema = v.tuple([v.object({ content })]);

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

function damagedAt(name: string, path: string): Error {
  return badFile(name, `the tileset is damaged at ${path}. Bake it again.`);
}

function parse<Schema extends v.GenericSchema>(schema: Schema, value: unknown, name: string, path: string) {
  const result = v.safeParse(schema, value, { abortEarly: true });
  if (result.success) return result.output;
  throw damagedAt(name, [path, v.getDotPath(result.issues[0])].filter(Boolean).join('.'));
}

export function readTileset(bytes: Uint8Array, name: string): { world: WorldManifest; root: Tile } {
  const { root, extras } = parse(tilesetSchema, parseOwnTileset(bytes, name), name, '');
  const world = extras.scarp;
  if (Math.max(world.width, world.height) > MAX_SIDE) {
    throw pastLimit(name, `it is ${world.width} × ${world.height}, and the limit is ${MAX_SIDE} a side.`);
  }
  if (!coversGround(world)) throw damagedAt(name, 'extras.scarp.ground');
  checkChildren(parse(tileSchema, root, name, 'root'), rootOf(world), { grid: world, name, path: 'root' });
  return { world, root: root as Tile };
}

/** The file that lists the descendants of one chunk. */
export function readSubtree(bytes: Uint8Array, name: string, grid: ChunkGrid, address: ChunkAddress): Tile {
  const { root } = JSON.parse(new TextDecoder().decode(bytes));
  const checked = parse(subtreeRootSchema, root, name, 'root');
  if (checked.extras.subtree) throw damagedAt(name, 'root.extras.subtree');
  checkChildren(checked, address, { grid, name, path: 'root' });
  return root;
}

function checkChildren(
  { extras, children = [] }: v.InferOutput<typeof subtreeRootSchema>,
  address: ChunkAddress,
  { grid, name, path }: { grid: ChunkGrid; name: string; path: string },
): void {
  const vacant = new Set(quadrantsOf(grid, address));
  const place = (at: number, where: string): ChunkAddress => {
    if (vacant.delete(at)) return childOf(address, at);
    throw damagedAt(name, `${where}, for which the grid has no place`);
  };
  if (extras.subtree) {
    parse(subtreeLinkSchema, children, name, `${path}.children`);
    for (const at of extras.subtree) place(at, `${path}.extras.subtree`);
    return;
  }
  for (const [index, child] of children.entries()) {
    const below = `${path}.children.${index}`;
    const tile = parse(tileSchema, child, name, below);
    checkChildren(tile, place(tile.extras.quadrant, below), { grid, name, path: below });
  }
}

function coversGround({ ground, ...grid }: WorldManifest): boolean {
  const textOf = (pages: readonly SampleWindow[]): string =>
    pages.map(({ column, row, columns, rows }) => [column, row, columns, rows]).join();
  return !Array.isArray(ground) || textOf(ground) === textOf(pagesOf(wholeWindow(grid), PAGE_SAMPLES));
}
