import { slot } from '../../../engine/gpu/bindings.js';
import { Struct } from '../../../engine/gpu/uniforms.js';

export const MAX_DIRECTIONAL_LIGHTS = 4;
export const MAX_CASCADES = 4;
/** With those that reach to the horizon. */
const MAX_SUN_MAPS = MAX_CASCADES + 2;
const MAX_RESIDENT_PROBES = 16;

/** The light of one picture. Positions are relative to its view. */
export const LIGHTING = new Struct('Lighting', {
  /** Towards each directional light. The first is the sun. */
  directions: ['vec4f', MAX_DIRECTIONAL_LIGHTS],
  colors: ['vec4f', MAX_DIRECTIONAL_LIGHTS],
  shadowClips: ['mat4x4f', MAX_SUN_MAPS],
  /** A texel's height in metres, the layer, a texel's width, and the metres that its depths span. */
  cascades: ['vec4f', MAX_SUN_MAPS],
  /** Into each box's own space. Probes are in the order that they are asked in. */
  probeFrames: ['mat4x4f', MAX_RESIDENT_PROBES],
  /** Half the size, and the blend distance. */
  probeBoxes: ['vec4f', MAX_RESIDENT_PROBES],
  /** Where the cube was seen from, and which cube it is. A negative one is black. */
  probeCubes: ['vec4f', MAX_RESIDENT_PROBES],
  /** The radiance of the sun's disc in the background. */
  sunDisc: 'vec3f',
  directionalCount: 'u32',
  fogTint: 'vec3f',
  /** At the view's height. */
  fogDensity: 'f32',
  fogHeight: 'f32',
  cascadeCount: 'u32',
  probeCount: 'u32',
  /** Those that give diffuse light. A probe's own face takes it from the bounced light. */
  diffuseProbes: 'u32',
  /** One bit for each probe that is the last of its rank. */
  rankEnds: 'u32',
  skyReflects: 'f32',
  /** 1 for a camera, and 0 for a face of a cube. */
  tracesRays: 'f32',
  /** Left of this many pixels, only the sky reflects. */
  splitPixels: 'f32',
  /** The mip level of the environment that holds roughness 1, which is also the diffuse light. */
  roughestLevel: 'f32',
  exposure: 'f32',
});

export const ENVIRONMENT_SLOTS = {
  lighting: slot.uniform(LIGHTING),
  /** The prefiltered sky, then the probes. */
  environment: slot.texture('float', 'cube-array'),
  trilinear: slot.sampler(),
};

export const LIGHT_SLOTS = {
  ...ENVIRONMENT_SLOTS,
  reflectance: slot.texture(),
  shadowMaps: slot.texture('depth', '2d-array'),
  shadowSampler: slot.comparison(),
};
