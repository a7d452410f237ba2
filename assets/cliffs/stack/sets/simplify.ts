import { MeshoptSimplifier } from 'meshoptimizer/simplifier';
import { gather } from '../../../geometry/gather.js';
import type { ShapeLevel } from '../../../geometry/instances.js';
import { type MeshData, triangleCount } from '../../../geometry/mesh.js';
import { levelError } from './level-error.js';

const COARSEST_TRIANGLES = 14;
/** Each level aims at this share of the last one's triangles, and is kept only under `WORTHWHILE_SHARE`. */
const LEVEL_SHARE = 0.3;
const WORTHWHILE_SHARE = 0.75;
const MOST_LEVELS = 5;
const NORMAL_WEIGHTS = [0.05, 0.05, 0.05];
const ATTRIBUTES = ['positions', 'normals', 'uvs', 'uvs2', 'colors', 'tangents'] as const;

/** The mesh with these indices, and only the vertices that they use. */
function compacted(mesh: MeshData, indices: Uint32Array): MeshData {
  const used = [...new Set(indices)];
  const places = new Map(used.map((vertex, place) => [vertex, place]));
  const level = { ...mesh, indices: indices.map((vertex) => places.get(vertex) ?? 0) };
  for (const name of ATTRIBUTES) {
    const values = mesh[name];
    if (!values) continue;
    level[name] = gather(values, used, { width: (3 * values.length) / mesh.positions.length });
  }
  return level;
}

function targetsBelow(triangles: number): number[] {
  const targets: number[] = [];
  for (let target = COARSEST_TRIANGLES; target < triangles && targets.length < MOST_LEVELS - 1; target /= LEVEL_SHARE) {
    targets.unshift(Math.round(target));
  }
  return targets;
}

/** A mesh and ever coarser versions of it. The errors are measured, because the simplifier's own run low. */
export async function simplifiedLevels(mesh: MeshData): Promise<ShapeLevel[]> {
  await MeshoptSimplifier.ready;
  const { indices, positions, normals } = mesh;
  const levels = [{ mesh, error: 0 }];
  for (const target of targetsBelow(triangleCount(mesh))) {
    const finer = levels[levels.length - 1];
    // Without Permissive, the seams of flat-shaded art lock every vertex.
    const [kept] = MeshoptSimplifier.simplifyWithAttributes(
      indices,
      positions,
      3,
      normals,
      3,
      NORMAL_WEIGHTS,
      null,
      3 * target,
      1,
      ['Permissive'],
    );
    if (kept.length === 0 || kept.length > WORTHWHILE_SHARE * finer.mesh.indices.length) continue;
    const level = compacted(mesh, kept);
    levels.push({ mesh: level, error: Math.max(finer.error, levelError({ mesh }, { mesh: level })) });
  }
  return levels;
}
