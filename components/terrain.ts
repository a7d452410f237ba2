import type { HeightUnit } from '../assets/formats/heightmaps/units.js';
import type { Material } from '../assets/geometry/material.js';
import type { HeightField } from '../assets/terrain/height-field.js';
import { defineComponent } from '../engine/ecs/component.js';
import { field } from '../engine/ecs/field.js';
import type { Vec2 } from '../engine/math/types.js';
import { Transform } from './transform.js';

/** The ground, which `streaming()` loads and draws. It lies at the world's origin, and a world has at most one. */
export const Terrain = defineComponent('Terrain', {
  /**
   * A heightmap's path or URL, a ready field (which is copied), or a baked world's folder or `tileset.json`.
   * With null, a canyon is generated from `seed`.
   */
  source: field.object<string | URL | HeightField | null>(null),
  /** Metres between samples, for a generated terrain or a file that does not say. */
  cellSize: field.object<number | Vec2 | null>(null),
  /** The heights of the heightmap format's lowest and highest code. */
  heightRange: field.object<Vec2 | null>(null),
  /** The unit of a heightmap's heights. Null: the file's, or else metres. */
  heightUnit: field.object<HeightUnit | null>(null),
  /** How a colour PNG holds its heights. */
  encoding: field.object<'terrarium' | 'terrain-rgb' | null>(null),
  /** The samples along x and z of a RAW file that is not square. */
  rawSize: field.object<Vec2 | null>(null),
  /** Of a RAW file. Null: little. */
  byteOrder: field.object<'little' | 'big' | null>(null),
  /** The paths or URLs of a heightmap's `.prj`, `.tfw`, `.aux.xml` or `.msk`. Null: they are looked for beside it. */
  sidecars: field.object<readonly string[] | null>(null),
  seed: field.integer(1),
  /** Samples along each side of a generated terrain. */
  size: field.integer(513, { min: 2 }),
  /**
   * Whether to hold the whole world's heights in `Ground`, at six bytes a sample. Navigation, water and edits need
   * them. Turn it off to only fly over a vast baked world: queries then use the chunks that are drawn.
   */
  loadGround: field.boolean(true),
  /** Null: `terrainMaterial`, in the palette that suits the cliffs. */
  material: field.object<Material | null>(null),
  /** For cliffs and rocks whose art has no material of its own. Null: `rockMaterial`. */
  rockMaterial: field.object<Material | null>(null),
  /** From dry to soaked, with puddles in hollows. It applies to the default materials. */
  wetness: field.number(0, { min: 0, max: 1 }),
});

/** Keeps the ground round an entity loaded in full detail, wherever the camera is. */
export const StreamingAnchor = defineComponent(
  'StreamingAnchor',
  { radius: field.number(50, { min: 0 }) },
  { requires: [Transform] },
);
