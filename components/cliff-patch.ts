import type { CliffMethod } from '../assets/cliffs/style/schema.js';
import { defineComponent } from '../engine/ecs/component.js';
import { field } from '../engine/ecs/field.js';

/**
 * Dresses the steep faces of the `Terrain` in a rectangle. Where patches overlap, the smaller one wins. A field left
 * null keeps the style's value. Changing any field, or moving the patch, rebuilds the chunks that it touches.
 */
export const CliffPatch = defineComponent('CliffPatch', {
  /** Metres along x and z, centred on the entity's `Transform`. With [0, 0], it covers the whole terrain. */
  size: field.vec2([0, 0]),
  /** A built-in style's name, a style file's path or URL, or 'none' to keep the region bare. */
  style: field.object<string | null>(null),
  /** 'tile', 'stack', 'strata' or 'displace', or a mesh method with rocks, as in 'tile+stack'. */
  method: field.object<CliffMethod | null>(null),
  /** Degrees. Ground at least this steep is a cliff. */
  minSlope: field.object<number | null>(null),
  /** Metres that the relief stands out. */
  depth: field.object<number | null>(null),
  /** The width of one tile, in metres. */
  tileSize: field.object<number | null>(null),
  seed: field.object<number | null>(null),
  /** The path or URL of the tile mesh. */
  tile: field.object<string | null>(null),
  /** The path or URL of the displacement image. */
  map: field.object<string | null>(null),
  /** The paths or URLs of the rocks. */
  rocks: field.object<readonly string[] | null>(null),
  /** The path or URL of an image over the whole terrain. Cliffs grow only where it is white. */
  mask: field.object<string | null>(null),
  /** Another such image. Where it is white there is a cliff, whatever the slope. */
  include: field.object<string | null>(null),
  /** Another such image. Where it is white there is no cliff. */
  exclude: field.object<string | null>(null),
});
