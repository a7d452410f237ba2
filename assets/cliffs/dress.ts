import { check } from '../../engine/check/check.js';
import { is } from '../../engine/check/is.js';
import type { Region, Vec3 } from '../../engine/math/types.js';
import { boxOfPositions } from '../geometry/bounds.js';
import type { MeshData } from '../geometry/mesh.js';
import { meshFromArrays } from '../geometry/mesh-from-arrays.js';
import { faceNormals } from '../geometry/normals.js';
import { isRegion } from '../terrain/checks.js';
import { extentOf, type HeightField, heightAt } from '../terrain/height-field.js';
import { coarseHeightAt } from '../terrain/lattice.js';
import { intersectionOf } from '../terrain/regions.js';
import { checkBudget, cliffAreaOf } from './budget.js';
import { cliffAtOf } from './cliff-mask.js';
import { type ActiveArea, activeAreas, type CliffLayout, isCliffLayout } from './layout.js';
import { type Method, methodFor, type Placement } from './methods.js';
import { fieldGround } from './patches/field-ground.js';
import { facesByChart, footingOf } from './patches/footing.js';
import { type Ground, lengthOf } from './patches/ground.js';
import { maskRule } from './patches/masks.js';
import { areaOf, meshGround } from './patches/mesh-ground.js';
import { findPatches } from './patches/patches.js';
import { CLIFF_EDGE, pickFaces } from './patches/pick.js';
import { fieldSurface, meshSurface, reseatRocks, type StackOptions, stackRocks } from './stack/index.js';
import { type CliffStyle, rockSetOf, type Stacking } from './style/style.js';

/** The part of a dressing that has one material. */
export interface CliffMesh {
  /** An index into the `meshes` of `cliffMaterials`. */
  readonly material: number;
  readonly mesh: MeshData;
}

/** The cliff meshes and rocks for a surface. */
export interface Dressing {
  readonly meshes: readonly CliffMesh[];
  /** In the layout of `INSTANCE`. Their shapes are those of `cliffRocks`. */
  readonly rocks: Float32Array;
}

/** The dressing of one area of a layout. */
export interface CliffDressing extends Dressing {
  /** The index in the layout of the area whose style this is. */
  readonly area: number;
}

/** Which part of a terrain to dress, with what, and how finely. */
export interface DressOptions {
  readonly layout: CliffLayout;
  /** It owns the cells whose centres it holds. Default: the whole field. */
  readonly region?: Region;
  /** The point that positions are given from. Default: the world's origin. */
  readonly origin?: Vec3;
  /** The metres of error that may be traded for speed and size, as in a far chunk. Default: 0. */
  readonly tolerance?: number;
  /** Fits the result to terrain that is drawn from every `step`th sample. Default: 1. */
  readonly step?: number;
  /** Closes the mesh down into the ground at the region's border, for a neighbour of another level. Default: false. */
  readonly skirts?: boolean;
  /** Closes slabs under the ground too, for a model that may be seen from below. Default: false. */
  readonly solid?: boolean;
  /** Gives each patch meshes of its own, to show where the art breaks. Patches that face alike count as one. Default: false. */
  readonly byPatch?: boolean;
}

/** A rock shows from about this many tolerances across. */
const ROCK_TOLERANCES = 3;
/** A mesh's edges are split to this many depths, which is about the width of a rim, or to this share of a larger tile. */
const EDGE_DEPTHS = 6;
const EDGES_IN_TILE = 8;
const WORLD_ORIGIN: Vec3 = [0, 0, 0];

const OPTIONS = is.object<DressOptions>(
  {
    layout: isCliffLayout,
    region: isRegion,
    origin: is.vector(3),
    tolerance: is.number({ min: 0, max: Infinity }),
    step: is.integer({ min: 1 }),
    skirts: is.boolean,
    solid: is.boolean,
    byPatch: is.boolean,
  },
  { required: ['layout'] },
);

function pickedArea(ground: Ground, cliffness: Float32Array, inside?: Uint8Array): number {
  const normals = faceNormals(ground);
  return cliffness.reduce((area, value, face) => {
    if (value < CLIFF_EDGE || inside?.[face] === 0) return area;
    return area + lengthOf(normals[3 * face], normals[3 * face + 1], normals[3 * face + 2]) / 2;
  }, 0);
}

interface ReliefOptions extends Placement {
  readonly style: CliffStyle;
  readonly tolerance: number;
  readonly byPatch: boolean;
}

async function buildRelief(
  ground: Ground,
  cliffness: Float32Array,
  method: Method,
  options: ReliefOptions,
): Promise<CliffMesh[]> {
  const { style, inside, tolerance, byPatch } = options;
  if (!cliffness.some((value) => value >= CLIFF_EDGE)) return [];
  checkBudget(pickedArea(ground, cliffness, inside), style, tolerance);
  const patches = findPatches(ground, cliffness, style, method.slabs);
  const footing = footingOf(ground, patches, style);
  const built: CliffMesh[] = [];
  for (const faces of byPatch ? facesByChart(footing, inside) : [inside]) {
    const meshes = await method.build(footing, { ...options, inside: faces });
    built.push(...meshes.map((mesh, material) => ({ material, mesh })));
  }
  return built.filter(({ mesh }) => mesh.indices.length > 0);
}

function stackOptions({ depth, seed, relief }: CliffStyle, stacking: Stacking): StackOptions {
  return { style: stacking.style, rocks: rockSetOf(stacking), depth, seed, overMesh: relief !== undefined };
}

export async function meshesOn(
  field: HeightField,
  { style, ruleAt }: ActiveArea,
  options: Required<DressOptions>,
): Promise<CliffMesh[]> {
  const { region, origin, tolerance, step, skirts, solid, byPatch } = options;
  const method = methodFor(style, tolerance);
  if (!method) return [];
  const ground = fieldGround(field, region, style, step);
  const cliffness = pickFaces(ground, style.minSlope, ruleAt);
  return buildRelief(ground, cliffness, method, {
    style,
    origin,
    skirts,
    solid,
    tolerance,
    byPatch,
    inside: ground.inside,
  });
}

export function rocksOn(field: HeightField, area: ActiveArea, settled: Required<DressOptions>): Float32Array {
  const { layout, region, origin, tolerance, step } = settled;
  const { style } = area;
  if (!style.stacking) return new Float32Array(0);
  // Under a mesh method the rocks have been counted already, and at a tolerance there are few.
  if (!style.relief && tolerance === 0) {
    checkBudget(cliffAreaOf(field, style, intersectionOf(region, layout[area.area].region ?? region)), style);
  }
  const options = { ...stackOptions(style, style.stacking), region, origin, minSize: ROCK_TOLERANCES * tolerance };
  const rocks = stackRocks(fieldSurface(field, cliffAtOf(field, area)), options);
  if (step === 1) return rocks;
  return reseatRocks(rocks, {
    rocks: options.rocks,
    origin,
    fine: (x, z) => heightAt(field, x, z),
    coarse: (x, z) => coarseHeightAt(field, step, x, z),
  });
}

/**
 * Builds the cliffs of one region of a terrain, in time that follows the region's size. Neighbouring regions meet
 * exactly, in whatever order and on whatever thread they are built. Areas that put nothing there are left out.
 */
export async function dressTerrain(field: HeightField, options: DressOptions): Promise<CliffDressing[]> {
  check('dressTerrain()', options, OPTIONS);
  const { layout, region = extentOf(field), origin = WORLD_ORIGIN } = options;
  const { tolerance = 0, step = 1, skirts = false, solid = false, byPatch = false } = options;
  const settled = { layout, region, origin, tolerance, step, skirts, solid, byPatch };
  const dressings: CliffDressing[] = [];
  for (const area of activeAreas(field, layout, region, step)) {
    const meshes = await meshesOn(field, area, settled);
    const rocks = rocksOn(field, area, settled);
    if (meshes.length > 0 || rocks.length > 0) dressings.push({ area: area.area, meshes, rocks });
  }
  return dressings;
}

function footprintOf(positions: Float32Array): Region {
  const { min, max } = boxOfPositions(positions);
  return { minX: min[0], minZ: min[2], maxX: max[0], maxZ: max[2] };
}

/** Dresses any mesh, open or closed, in its own coordinates. Masks are laid over it from above. */
export async function dressMesh(
  mesh: Pick<MeshData, 'positions' | 'indices'>,
  style: CliffStyle,
  options: Pick<DressOptions, 'byPatch'> = {},
): Promise<Dressing> {
  check('dressMesh()', options, is.object({ byPatch: is.boolean }));
  const { byPatch = false } = options;
  const longest = Math.max(EDGE_DEPTHS * style.depth, style.relief ? style.tileSize / EDGES_IN_TILE : 0);
  const checked = meshFromArrays({ positions: mesh.positions, indices: mesh.indices });
  checkBudget(areaOf(faceNormals(checked)), style);
  const ground = await meshGround(checked, longest);
  const cliffness = pickFaces(ground, style.minSlope, maskRule(style.masks, footprintOf(checked.positions)));
  const method = methodFor(style, 0);
  const { stacking } = style;
  return {
    meshes: method
      ? await buildRelief(ground, cliffness, method, {
          style,
          origin: WORLD_ORIGIN,
          skirts: false,
          solid: true,
          tolerance: 0,
          byPatch,
        })
      : [],
    rocks: stacking ? stackRocks(meshSurface(ground, cliffness), stackOptions(style, stacking)) : new Float32Array(0),
  };
}
