import type { Check } from '../../engine/check/check.js';
import { is } from '../../engine/check/is.js';
import { INSTANCE, type InstanceShape, type ShapeLevel } from './instances.js';
import type { Material, Pixels, SurfaceFunction, Texture, VertexFunction } from './material.js';
import type { MeshData } from './mesh.js';

const side = is.integer({ min: 1 });
const share = is.number({ min: 0, max: 1 });
const typedArray = is.where('a typed array', ArrayBuffer.isView);

/** For objects that many entities share, and that are never changed in place. */
function checkedOnce(rule: Check): Check {
  const accepted = new WeakSet<object>();
  return {
    ...rule,
    accepts: (value) =>
      accepted.has(value as object) || (rule.accepts(value) && Boolean(accepted.add(value as object))),
  };
}

/** Linear r, g, b. */
export const isColor = { ...is.vector(3, { min: 0 }), expects: '[r, g, b], each at least 0' };
/** Linear r, g, b, and perhaps alpha. */
export const isColorWithAlpha = {
  ...is.anyOf(isColor, is.vector(4, { min: 0 })),
  expects: '[r, g, b] or [r, g, b, a], each at least 0',
};

/** `Pixels` or `RadiancePixels`. Whoever reads the data checks its length. */
export const isImage = is.object<Pixels>(
  { width: side, height: side, data: typedArray },
  { required: ['width', 'height', 'data'], open: true },
);

/** A `MeshData`. Whoever reads the arrays checks their lengths and values. */
export const isMesh = checkedOnce(
  is.object<Pick<MeshData, 'positions' | 'indices'>>(
    { positions: typedArray, indices: typedArray },
    { required: ['positions', 'indices'], open: true },
  ),
);

const level = is.object<ShapeLevel>(
  { mesh: isMesh, error: is.number({ min: 0, max: Infinity }) },
  { required: ['mesh', 'error'], open: true },
);

/** An `InstanceShape`. */
export const isInstanceShape = is.object<InstanceShape>(
  { levels: is.list(level, { min: 1 }), crossFade: is.boolean, smallestPixels: is.number({ min: 0 }) },
  { required: ['levels'], open: true },
);

/** Instances laid out as `INSTANCE` says. Whoever reads them checks their values. */
export const isInstances = is.where(
  `a Float32Array of ${INSTANCE.stride} numbers for each instance`,
  (value) => value instanceof Float32Array && value.length % INSTANCE.stride === 0,
);

/** A `Texture`. */
export const isTexture = is.object<Texture & Record<'scale' | 'strength' | 'intensity', number>>(
  {
    image: isImage,
    uvSet: is.choice([0, 1]),
    wrap: is.list(is.choice(['repeat', 'mirror-repeat', 'clamp-to-edge']), { min: 2, max: 2 }),
    filter: is.choice(['linear', 'nearest']),
    transform: is.object({ offset: is.vector(2), rotation: is.number(), scale: is.vector(2) }),
    // Each belongs to one slot, but one texture may be given to several.
    scale: is.number(),
    strength: is.number(),
    intensity: is.number({ min: 0 }),
  },
  { required: ['image'] },
);

const shader = {
  wgsl: is.string,
  parameters: is.list(is.number()),
  textures: is.list(is.object({ image: isImage, srgb: is.boolean }, { required: ['image'] })),
};

const material = is.object<Material>({
  name: is.string,
  baseColor: isColorWithAlpha,
  metallic: share,
  roughness: share,
  emissive: isColor,
  alphaMode: is.choice(['opaque', 'mask', 'blend', 'additive', 'premultiplied']),
  alphaCutoff: is.number({ min: 0 }),
  doubleSided: is.boolean,
  unlit: is.boolean,
  porous: is.boolean,
  baseColorTexture: isTexture,
  metallicRoughnessTexture: isTexture,
  normalTexture: isTexture,
  occlusionTexture: isTexture,
  emissiveTexture: isTexture,
  lightmap: isTexture,
  // The renderer checks their fields, with the code that it loads for them.
  physical: is.record(is.anything),
  liquid: is.record(is.anything),
  surface: is.object<SurfaceFunction>(shader, { required: ['wgsl'] }),
  vertex: is.object<VertexFunction>(
    {
      ...shader,
      reach: is.number({ min: 0 }),
      keepsBounds: is.boolean,
      animatesShadows: is.boolean,
      currentParameters: is.function,
    },
    { required: ['wgsl', 'reach'] },
  ),
});

/** A `Material`. */
export const isMaterial = checkedOnce(material);
