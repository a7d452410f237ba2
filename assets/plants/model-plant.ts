// An artist's plant: its parts become tiles of one mesh, and coarser levels are made by thinning its leaves.
import { MeshoptSimplifier } from 'meshoptimizer/simplifier';
import { srgbToLinear } from '../../engine/math/color.js';
import { hashUnit } from '../../engine/math/hash.js';
import { loadMeshes, type PlacedMesh } from '../formats/models/load-meshes.js';
import { badFile, pastLimit } from '../formats/refusals.js';
import { joinFloats, joinMeshes } from '../geometry/join.js';
import type { Material } from '../geometry/material.js';
import { blankTile, TILE_TEXELS, type Tile } from './canvas.js';
import type { PlantSize } from './forms.js';
import type { PlantMesh } from './plant-mesh.js';

export interface ModelPlant {
  /** Finest first, and 1 tall. */
  readonly levels: readonly PlantMesh[];
  readonly size: PlantSize;
  /** Those of wood come first. */
  readonly materials: readonly Material[];
  readonly woodTiles: number;
}

export const MOST_PLANT_MATERIALS = 8;
export const MOST_PLANT_TRIANGLES = 500_000;
/** Each level has about this share of the triangles of the last, down to `COARSEST_TRIANGLES`. */
const LEVEL_SHARE = 0.3;
const COARSEST_TRIANGLES = 700;
/** The trunk is measured between these shares of the height. */
const BREAST_HEIGHT = [0.04, 0.16];
/** Sizes are rounded, so that every JavaScript engine finds the same. */
const SIZE_STEPS = 1024;

/** Exporters often mark bark as masked too, so leaves are told by having at least this share of their image cut out. */
const LEAST_CUT_OUT = 0.02;
const ALPHA_SAMPLES = 1009;

function isLeafy({ alphaMode = 'opaque', baseColorTexture }: Material): boolean {
  if (alphaMode === 'opaque' || !baseColorTexture) return alphaMode !== 'opaque';
  const { width, height, data } = baseColorTexture.image;
  const alphas = Array.from(
    { length: ALPHA_SAMPLES },
    (_, at) => data[4 * Math.floor(hashUnit(2, at) * width * height) + 3],
  );
  return alphas.filter((alpha) => alpha < 128).length >= LEAST_CUT_OUT * ALPHA_SAMPLES;
}

export async function loadModelPlant(location: string): Promise<ModelPlant> {
  const parts = await loadMeshes(location);
  const materials = [...new Set(parts.map(({ material }) => material))].sort(
    (a, b) => Number(isLeafy(a)) - Number(isLeafy(b)),
  );
  if (materials.length > MOST_PLANT_MATERIALS)
    throw pastLimit(location, `a plant has at most ${MOST_PLANT_MATERIALS} materials, not ${materials.length}.`);
  const { positions, indices } = joinMeshes(parts.map(({ mesh }) => mesh));
  if (indices.length > 3 * MOST_PLANT_TRIANGLES)
    throw pastLimit(location, `a plant has at most ${MOST_PLANT_TRIANGLES} triangles, not ${indices.length / 3}.`);
  const height = positions.reduce((top, value, at) => (at % 3 === 1 ? Math.max(top, value) : top), 0);
  if (!(height > 0)) throw badFile(location, 'a plant stands on its origin with +Y up, and none of this is above it.');

  await MeshoptSimplifier.ready;
  const meshes = parts.map((part) => plantMeshOf(part, materials.indexOf(part.material), height));
  const levels: PlantMesh[] = [];
  for (
    let share = 1;
    levels.length < 2 || (share * indices.length) / LEVEL_SHARE > 3 * COARSEST_TRIANGLES;
    share *= LEVEL_SHARE
  ) {
    const coarse = meshes.map((mesh, at) => (share === 1 ? mesh : reduced(mesh, share, isLeafy(parts[at].material))));
    levels.push({ ...joinMeshes(coarse), uvs2: joinFloats(coarse.map(({ uvs2 }) => uvs2)) } as PlantMesh);
  }
  const woodTiles = materials.filter((material) => !isLeafy(material)).length;
  return { levels, materials, woodTiles, size: sizeOf(levels[0], woodTiles) };
}

function plantMeshOf({ mesh, material }: PlacedMesh, tile: number, height: number): PlantMesh {
  const count = mesh.positions.length / 3;
  const { uvSet, transform } = material.baseColorTexture ?? {};
  const given = (uvSet === 1 ? mesh.uvs2 : mesh.uvs) ?? new Float32Array(2 * count);
  const flutter = isLeafy(material) ? 0.6 : 0;
  return {
    positions: mesh.positions.map((metres) => metres / height),
    normals: mesh.normals.slice(),
    indices: mesh.indices,
    uvs: given.map((value, at) => (transform ? value * transform.scale[at % 2] + transform.offset[at % 2] : value)),
    uvs2: new Float32Array(2 * count).map((_, at) => (at % 2 === 0 ? tile : 1)),
    colors: new Float32Array(4 * count).map((_, at) => (at % 4 === 3 ? flutter : (mesh.colors?.[at] ?? 1))),
  };
}

function sizeOf({ positions, uvs2 }: PlantMesh, woodTiles: number): PlantSize {
  let spread = 0;
  const [atFoot, atBreast]: number[][] = [[], []];
  for (let vertex = 0; vertex < positions.length / 3; vertex++) {
    const [x, y, z] = positions.subarray(3 * vertex, 3 * vertex + 3);
    const radius = Math.sqrt(x * x + z * z);
    spread = Math.max(spread, radius);
    if (uvs2[2 * vertex] < woodTiles && y < BREAST_HEIGHT[1]) (y > BREAST_HEIGHT[0] ? atBreast : atFoot).push(radius);
  }
  // Roots flare at the foot, and low boughs may outnumber the trunk at breast height. So the thinner of the two counts.
  const medians = [atFoot, atBreast].flatMap((radii) => radii.sort((a, b) => a - b)[radii.length >> 1] ?? []);
  const trunk = medians.length > 0 ? Math.min(...medians) : 0;
  return {
    spread: Math.ceil(spread * SIZE_STEPS + 1) / SIZE_STEPS,
    trunk: Math.round(trunk * SIZE_STEPS) / SIZE_STEPS,
  };
}

/** For each vertex, a vertex that stands for its connected piece. */
function piecesOf({ positions, indices }: PlantMesh): Uint32Array {
  const pieces = MeshoptSimplifier.generatePositionRemap(positions, 3);
  const rootOf = (vertex: number): number => {
    let root = vertex;
    while (pieces[root] !== root) {
      pieces[root] = pieces[pieces[root]];
      root = pieces[root];
    }
    return root;
  };
  for (let at = 0; at < indices.length; at++) pieces[rootOf(indices[at])] = rootOf(indices[at - (at % 3)]);
  return pieces.map((_, vertex) => rootOf(vertex));
}

/** Keeps a share of the leaves, and enlarges them to cover as much (Cook et al. 2007). Wood is simplified. */
function reduced(mesh: PlantMesh, share: number, isLeaves: boolean): PlantMesh {
  const pieces = piecesOf(mesh);
  if (!isLeaves || new Set(pieces).size * share < 8) {
    const wanted = 3 * Math.ceil((share * mesh.indices.length) / 3);
    return {
      ...mesh,
      indices: MeshoptSimplifier.simplify(mesh.indices, mesh.positions, 3, wanted, 0.05, ['Permissive', 'Prune'])[0],
    };
  }
  const sums = new Float64Array(4 * pieces.length);
  for (const [vertex, piece] of pieces.entries()) {
    for (let part = 0; part < 4; part++) sums[4 * piece + part] += part < 3 ? mesh.positions[3 * vertex + part] : 1;
  }
  const growth = share ** -0.4;
  const positions = mesh.positions.map((value, at) => {
    const piece = pieces[Math.floor(at / 3)];
    const middle = sums[4 * piece + (at % 3)] / sums[4 * piece + 3];
    return hashUnit(1, piece) < share ? middle + growth * (value - middle) : value;
  });
  const kept = { ...mesh, positions, indices: mesh.indices.filter((vertex) => hashUnit(1, pieces[vertex]) < share) };
  // Larger leaves would swell the crown.
  for (let axis = 0; axis < 3; axis++) {
    const [before, after] = [mesh, kept].map((one) => scatterOf(one, axis));
    const scale = Math.min(1, before.deviation / after.deviation || 1);
    for (let at = axis; at < positions.length; at += 3)
      positions[at] = before.mean + scale * (positions[at] - after.mean);
  }
  return kept;
}

function scatterOf({ positions, indices }: PlantMesh, axis: number): { mean: number; deviation: number } {
  const meanOf = (measure: (value: number) => number): number =>
    indices.reduce((sum, vertex) => sum + measure(positions[3 * vertex + axis]), 0) / indices.length;
  const mean = meanOf((value) => value);
  return { mean, deviation: Math.sqrt(meanOf((value) => (value - mean) ** 2)) };
}

const LINEAR = Float32Array.from({ length: 256 }, (_, code) => srgbToLinear(code / 255));

/** A material's base colour, resampled to a tile. Its alpha becomes the share that passes the cutoff. */
export function tileOf(material: Material): Tile {
  const { baseColor = [1, 1, 1], alphaCutoff = 0.5 } = material;
  const { width, height, data } = material.baseColorTexture?.image ?? {
    width: 1,
    height: 1,
    data: new Uint8Array(4).fill(255),
  };
  const samples = Math.min(4, Math.ceil(Math.max(width, height) / TILE_TEXELS));
  const side = samples * TILE_TEXELS;
  const isCutOut = isLeafy(material);
  const tile = blankTile();
  for (let y = 0; y < side; y++) {
    for (let x = 0; x < side; x++) {
      const from = 4 * (Math.floor((y * height) / side) * width + Math.floor((x * width) / side));
      if (isCutOut && (data[from + 3] / 255) * (baseColor[3] ?? 1) < alphaCutoff) continue;
      const to = 4 * (Math.floor(y / samples) * TILE_TEXELS + Math.floor(x / samples));
      for (let part = 0; part < 4; part++)
        tile[to + part] += (part < 3 ? LINEAR[data[from + part]] * baseColor[part] : 1) / samples ** 2;
    }
  }
  return tile;
}
