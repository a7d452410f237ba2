import { CLIFF_METHODS, CLIFF_METRES } from '../assets/cliffs/style/names.js';
import { is } from '../engine/check/is.js';
import { defineComponent } from '../engine/ecs/component.js';
import { field } from '../engine/ecs/field.js';
import { isLocation } from '../engine/io/checks.js';

const metres = field.nullable(field.number(1, { ...CLIFF_METRES, unit: 'm' }));
const image = field.asset<string | null>(null, 'image', isLocation);

/**
 * Dresses the steep faces of the `Terrain` in a rectangle. Where patches overlap, the smaller one wins. A field left
 * null keeps the style's value. Changing any field, or moving the patch, rebuilds the chunks that it touches.
 */
export const CliffPatch = defineComponent(
  'CliffPatch',
  {
    /** Metres along x and z, centred on the entity's `Transform`. With [0, 0], it covers the whole terrain. */
    size: field.vec2([0, 0], { min: 0, unit: 'm' }),
    /** A built-in style's name, a style file's path or URL, or 'none' to keep the region bare. */
    style: field.asset<string | null>(null, 'cliff style', isLocation),
    /** 'tile', 'stack', 'strata' or 'displace', or a mesh method with rocks, as in 'tile+stack'. */
    method: field.nullable(field.choice(CLIFF_METHODS)),
    /** Degrees. Ground at least this steep is a cliff. */
    minSlope: field.nullable(field.angle(0, { min: 0, max: 90 })),
    /** Metres that the relief stands out. */
    depth: metres,
    /** The width of one tile, in metres. */
    tileSize: metres,
    seed: field.nullable(field.number(0, { check: is.integer() })),
    /** The path or URL of the tile mesh. */
    tile: field.asset<string | null>(null, 'model', isLocation),
    /** The path or URL of the displacement image. */
    map: image,
    /** The paths or URLs of the rocks. */
    rocks: field.asset<readonly string[] | null>(null, 'model', is.list(isLocation)),
    /** The path or URL of an image over the whole terrain. Cliffs grow only where it is white. */
    mask: image,
    /** Another such image. Where it is white there is a cliff, whatever the slope. */
    include: image,
    /** Another such image. Where it is white there is no cliff. */
    exclude: image,
  },
  { plugin: 'streaming' },
);
