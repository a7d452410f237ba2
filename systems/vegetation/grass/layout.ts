// What the shader that sows grass and the one that draws it share.
import { MOST_GRASS_KINDS } from '../../../assets/ground/schema.js';
import type { Quality } from '../../../components/render-settings.js';
import { Struct } from '../../../engine/gpu/uniforms.js';
import { clamp } from '../../../engine/math/scalar.js';

export interface GrassBudget {
  /** Between the tufts nearest to the camera. */
  readonly spacing: number;
  /** The metres within which all of them stand. Each doubling of the distance keeps a quarter, and doubles their width. */
  readonly near: number;
}

export const GRASS_BUDGETS: Readonly<Record<Quality, GrassBudget>> = {
  low: { spacing: 0.16, near: 5 },
  medium: { spacing: 0.115, near: 8 },
  high: { spacing: 0.095, near: 11 },
};

/** How many sizes of lattice there are. */
export const RANKS = 4;
export const TUFT_BLADES = 8;
export const TUFT_BYTES = 64;
/** Blades have this many segments within so many times `near`. */
export const BLADE_LEVELS = [
  { segments: 3, within: 0.75 },
  { segments: 2, within: 2 },
  { segments: 1, within: 2 ** (RANKS - 1) },
] as const;
export const MOST_BENDERS = 64;

/** A small picture cannot show as many blades, so they thin out sooner, as far as this share of the preset's distance. */
const LEAST_SHARE = 0.6;
const FULL_PIXELS = 1080;

export function budgetFor(quality: Quality, pictureHeight: number): GrassBudget {
  const { spacing, near } = GRASS_BUDGETS[quality];
  return { spacing, near: near * clamp(Math.sqrt(pictureHeight / FULL_PIXELS), LEAST_SHARE, 1) };
}

export const rangeOf = ({ near }: GrassBudget): number => near * 2 ** (RANKS - 1);
/** The cells along a side of each lattice. It is a whole number of workgroups. */
export const latticeSideOf = ({ spacing, near }: GrassBudget): number => 8 * Math.ceil(((2 * near) / spacing + 4) / 8);
/** All the blades of a list are one strip, so each repeats its first and last vertex. A lone triangle needs no strip. */
export const bladeVerticesOf = (segments: number): number => (segments === 1 ? 3 : 2 * segments + 3);

export const GRASS = new Struct('Grass', {
  /** The cell of the finest lattice that the camera is in, in x and z, and the metres from the camera to its corner. */
  cell: 'vec3i',
  spacing: 'f32',
  corner: 'vec2f',
  near: 'f32',
  side: 'u32',
  /** Its direction, its strength and its gustiness. */
  wind: 'vec4f',
  /** How far the gusts have travelled, now and a frame ago. */
  drift: 'vec4f',
  kindCount: 'u32',
  benderCount: 'u32',
  /** How many tufts each level's list has room for. */
  room: 'vec3i',
  /** The shortest and the tallest, its cover, and a bit for each layer that it grows on. */
  kinds: ['vec4f', MOST_GRASS_KINDS],
  /** Its colour, or a negative one for the ground's, and its form. */
  looks: ['vec4f', MOST_GRASS_KINDS],
  /** The foot of each, from the camera, and its radius. */
  benders: ['vec4f', MOST_BENDERS],
  /** In x, how hard each presses. */
  presses: ['vec4f', MOST_BENDERS],
});

export const TUFT_WGSL = /* wgsl */ `
struct Tuft {
  // From the camera.
  root: vec3f,
  height: f32,
  // How far wind and feet lean it, in heights: now, and a frame ago.
  lean: vec4f,
  color: vec3f,
  seed: u32,
  slope: vec2f,
  kind: u32,
  // From 1 down to 0, as it gives way to its wider neighbours.
  presence: f32,
}

fn grassScrambled(seed: u32) -> u32 {
  var bits = (seed ^ (seed >> 16u)) * 2246822507u;
  bits = (bits ^ (bits >> 13u)) * 3266489909u;
  return bits ^ (bits >> 16u);
}

// Four numbers from 0 to 1.
fn grassRandom(seed: u32) -> vec4f { return unpack4x8unorm(grassScrambled(seed)); }
`;
