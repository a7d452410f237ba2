import { check } from '../../engine/check/check.js';
import { is } from '../../engine/check/is.js';
import { mix } from '../../engine/math/scalar.js';
import type { Vec2, Vec3 } from '../../engine/math/types.js';
import type { Material, SurfaceFunction } from '../geometry/material.js';
import { frequencyOf, type SurfaceTexture, slopeImage } from './artist-textures.js';
import { ROCK_MATERIAL_OPTIONS, TERRAIN_MATERIAL_OPTIONS } from './checks.js';
import { imageOf } from './images/image-cache.js';
import type { PaletteName, RockKind } from './kinds.js';
import { PALETTES, ROCKS, type TerrainPalette } from './looks.js';
import { rockSurfaceWgsl } from './shaders/rock-surface.wgsl.js';
import { terrainSurfaceWgsl } from './shaders/terrain-surface.wgsl.js';

/** How wet a material is, from rain and from standing water. */
export interface WetOptions {
  /** From 0, dry, through damp level ground with puddles at about 0.5, to 1, where every face is wet. Default: 0. */
  readonly wetness?: number;
  /** The height of open water. Whatever stands just above it is wet. Default: none. */
  readonly waterLevel?: number;
}

/** An artist's images, in place of the generated ones. */
export interface TerrainTextures {
  /** For steep faces. */
  readonly rock?: SurfaceTexture;
  /** For everything else. */
  readonly ground?: SurfaceTexture;
}

/** What `terrainMaterial` takes. */
export interface TerrainMaterialOptions extends WetOptions {
  /** Default: canyon. */
  readonly palette?: PaletteName | TerrainPalette;
  /** What steep faces and their scree are made of. Default: the palette's rock. */
  readonly rock?: RockKind;
  /** The lowest and highest ground, in metres, which places the grass line. Default: the palette's. */
  readonly heightRange?: Vec2;
  readonly textures?: TerrainTextures;
}

/** What `rockMaterial` takes. */
export interface RockMaterialOptions extends WetOptions {
  /** Default: sandstone. */
  readonly kind?: RockKind;
  readonly textures?: Pick<TerrainTextures, 'rock'>;
}

/** A water level that is below any ground. */
const NO_WATER = -1e9;
const PLAIN_ROUGHNESS = 0.88;
const MIN_RELIEF_METRES = 1;

/** What the rock and terrain shaders both read. */
function bindings(
  kind: RockKind,
  options: WetOptions,
  textures: TerrainTextures,
  paved = false,
): Required<Omit<SurfaceFunction, 'wgsl'>> {
  const { wetness = 0, waterLevel = NO_WATER } = options;
  const { rock, ground } = textures;
  return {
    parameters: [wetness, waterLevel, rock ? frequencyOf(rock) : 0, ground ? frequencyOf(ground) : 0],
    textures: [
      { image: rock?.color ?? imageOf(kind), srgb: rock !== undefined },
      { image: ground?.color ?? imageOf('soil'), srgb: ground !== undefined },
      { image: imageOf('broad'), srgb: false },
      { image: paved ? imageOf('pavement') : slopeImage(rock?.normal, ground?.normal), srgb: false },
    ],
  };
}

/** Roughly what a palette's gentle ground looks like from afar, for viewers that run no surface function. */
function plainGroundColor({ soil, grass, grassCover, grassLine }: TerrainPalette): Vec3 {
  const [red, green, blue] = soil.map((value, channel) => mix(value, grass[0][channel], grassCover * grassLine * 0.7));
  return [red, green, blue];
}

/**
 * Ground that turns to scree and bare rock as it steepens, and loses its grass as it climbs. It reads two values from a
 * mesh's first UV set, both zero by default: the share of the sky that is hidden, and hollowness from -1 to 1.
 */
export function terrainMaterial(options: TerrainMaterialOptions = {}): Material {
  check('terrainMaterial()', options, is.object<TerrainMaterialOptions>(TERRAIN_MATERIAL_OPTIONS));
  const { palette: chosen = 'canyon', textures = {} } = options;
  const given = typeof chosen === 'string' ? PALETTES[chosen] : chosen;
  const { rock = given.rock } = options;
  const look = ROCKS[rock];
  const palette = rock === given.rock ? given : { ...given, rock, scree: look.beds[2] };
  const [low, high] = options.heightRange ?? palette.heightRange;
  // The slabs by the water take the image that an artist's normal maps would, and would not match an artist's colours.
  const paved = options.waterLevel !== undefined && !textures.rock && !textures.ground;
  const bound = bindings(rock, options, textures, paved);
  const wgsl = terrainSurfaceWgsl({
    palette,
    look,
    texturedRock: !!textures.rock,
    texturedGround: !!textures.ground,
    paved,
  });
  return {
    name: 'terrain',
    baseColor: plainGroundColor(palette),
    roughness: PLAIN_ROUGHNESS,
    surface: { ...bound, wgsl, parameters: [...bound.parameters, low, Math.max(high, low + MIN_RELIEF_METRES), 0, 0] },
  };
}

/**
 * The rock of `terrainMaterial`'s steep faces, for cliff meshes and rock instances. It needs no UVs. Vertex colours and
 * instance tints multiply it, so keep them near white.
 */
export function rockMaterial(options: RockMaterialOptions = {}): Material {
  check('rockMaterial()', options, is.object<RockMaterialOptions>(ROCK_MATERIAL_OPTIONS));
  const { kind = 'sandstone', textures = {} } = options;
  const look = ROCKS[kind];
  return {
    name: kind,
    baseColor: look.beds[1],
    roughness: PLAIN_ROUGHNESS,
    surface: { ...bindings(kind, options, { rock: textures.rock }), wgsl: rockSurfaceWgsl(look, !!textures.rock) },
  };
}
