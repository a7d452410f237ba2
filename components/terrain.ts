import {
  BYTE_ORDERS,
  HEIGHT_ENCODINGS,
  HEIGHT_UNITS,
  HEIGHTMAP_OPTIONS,
  type HeightmapOptions,
  isTileList,
  RAW_TYPES,
  VOID_FILLS,
} from '../assets/formats/heightmaps/options.js';
import { isMaterial } from '../assets/geometry/checks.js';
import type { Material } from '../assets/geometry/material.js';
import type { HeightField } from '../assets/terrain/height-field.js';
import { is } from '../engine/check/is.js';
import { defineComponent } from '../engine/ecs/component.js';
import { field } from '../engine/ecs/field.js';
import { isLocation } from '../engine/io/checks.js';
import type { Vec2 } from '../engine/math/types.js';
import { Transform } from './transform.js';

const isHeightField = is.where('a HeightField', (source) => (source as HeightField | null)?.heights !== undefined);

/** The ground, which `streaming()` loads and draws. It lies at the world's origin, and a world has at most one. */
export const Terrain = defineComponent(
  'Terrain',
  {
    /**
     * A heightmap's path or URL, a list of tiles that make one, a ready field (which is copied), or a baked world's folder or `tileset.json`.
     * With null, a canyon is generated from `seed`.
     */
    source: field.asset<string | URL | readonly (string | URL)[] | HeightField | null>(
      null,
      'heightmap',
      is.anyOf(isLocation, isTileList, isHeightField),
    ),
    /** Metres between samples, for a generated terrain or a file that does not say. */
    cellSize: field.nullable<number | Vec2>({ ...field.object(1, HEIGHTMAP_OPTIONS.cellSize), unit: 'm' }),
    /** The heights of the heightmap format's lowest and highest code. */
    heightRange: field.nullable<Vec2>({ ...field.vec2([0, 1], { unit: 'm' }), ...HEIGHTMAP_OPTIONS.heightRange }),
    /** The unit of a heightmap's heights. Null: the file's, or else metres. */
    heightUnit: field.nullable(field.choice(HEIGHT_UNITS)),
    /** How a colour image holds its heights. */
    encoding: field.nullable(field.choice(HEIGHT_ENCODINGS)),
    /** The samples along x and z of a RAW file that is not square. */
    rawSize: field.nullable<Vec2>({ ...field.vec2([1, 1], { min: 1 }), ...HEIGHTMAP_OPTIONS.rawSize }),
    /** The samples of a RAW file. Null: as its extension, its length and its smoothness say. */
    rawType: field.nullable(field.choice(RAW_TYPES)),
    /** Of a RAW file. Null: little. */
    byteOrder: field.nullable(field.choice(BYTE_ORDERS)),
    /** The part of a heightmap to read: its first column and row, and how many of each. */
    crop: field.nullable<NonNullable<HeightmapOptions['crop']>>(field.object([0, 0, 2, 2], HEIGHTMAP_OPTIONS.crop)),
    /** The distance between samples to resample a heightmap to. */
    resample: field.nullable(field.number(1, { above: 0, unit: 'm' })),
    /** Which of a heightmap's voids to fill: `small` is holes of up to 10,000 samples that do not reach the edge. */
    fillVoids: field.choice(VOID_FILLS),
    /** Whether a heightmap that is distorted by over 1% is reprojected. */
    reproject: field.boolean(true),
    /** The paths or URLs of a heightmap's `.prj`, `.tfw`, `.pgw`, `.aux.xml` or `.msk`. Null: they are looked for beside it. */
    sidecars: field.asset<readonly string[] | null>(null, 'sidecar', HEIGHTMAP_OPTIONS.sidecars),
    seed: field.integer(1),
    /** Samples along each side of a generated terrain. */
    size: field.integer(513, { min: 2 }),
    /**
     * Whether to hold the world's heights in `Ground`, whole or in pages, at six bytes a sample. Navigation, water and
     * edits need them. Turn it off to only fly over a baked world: queries then use the chunks that are drawn.
     */
    loadGround: field.boolean(true),
    /** Null: `terrainMaterial`, in the palette that suits the cliffs. */
    material: field.asset<Material | null>(null, 'material', isMaterial),
    /** For cliffs and rocks whose art has no material of its own. Null: `rockMaterial`. */
    rockMaterial: field.asset<Material | null>(null, 'material', isMaterial),
    /** From dry to soaked, with puddles in hollows. It applies to the default materials. */
    wetness: field.number(0, { min: 0, max: 1 }),
  },
  { plugin: 'streaming' },
);

/** Keeps the ground round an entity loaded in full detail, wherever the camera is. */
export const StreamingAnchor = defineComponent(
  'StreamingAnchor',
  { radius: field.number(50, { min: 0, unit: 'm' }) },
  { requires: [Transform] },
);
