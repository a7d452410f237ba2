import { isImage } from '../assets/geometry/checks.js';
import type { Pixels, RadiancePixels } from '../assets/geometry/material.js';
import { is } from '../engine/check/is.js';
import { defineComponent } from '../engine/ecs/component.js';
import { field } from '../engine/ecs/field.js';
import { isLocation } from '../engine/io/checks.js';

/** A picture, or where to load one from: Radiance .hdr, OpenEXR, or an sRGB PNG or JPEG. */
export type SkyImage = string | URL | RadiancePixels | Pixels;

const isSkyImage = is.anyOf(isLocation, isImage);

/**
 * What lies beyond everything: the background, and the light and reflections outside every probe volume. The first one
 * counts. With none of `color`, `image` and `faces`, it is an atmosphere that follows the sun, and reddens it when low.
 * A world with no `Sky` gets a fixed daytime one.
 */
export const Sky = defineComponent('Sky', {
  /** A uniform sky of this linear radiance. */
  color: field.nullable(field.color()),
  /** An equirectangular panorama, whose middle lies towards +X. */
  image: field.asset<SkyImage | null>(null, 'image', isSkyImage),
  /** Six square faces of a cube map: +X, -X, +Y, -Y, +Z, -Z. */
  faces: field.asset<readonly SkyImage[] | null>(null, 'image', is.list(isSkyImage, { min: 6, max: 6 })),
  /** Multiplies the radiance. */
  intensity: field.number(1, { min: 0 }),
  /** Degrees by which an image, the faces or the clouds are turned about Y. */
  rotation: field.angle(0),
  /** Dust and droplets in the atmosphere: 0 is none, 1 a clear day, 10 a milky one. */
  haze: field.number(1, { min: 0, max: 100 }),
  /** About the share of the atmosphere that clouds cover. */
  clouds: field.number(0.35, { min: 0, max: 1 }),
  /** The albedo of the land below the atmosphere's horizon. */
  groundColor: field.color([0.16, 0.16, 0.13]),
});
