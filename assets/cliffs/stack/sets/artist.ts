import { ScarpError } from '../../../../engine/errors.js';
import type { Vec3 } from '../../../../engine/math/types.js';
import { boxAround } from '../../../geometry/bounds.js';
import type { InstanceShape } from '../../../geometry/instances.js';
import type { MeshData } from '../../../geometry/mesh.js';
import { formOf, type RockForm, type Role } from '../form.js';
import type { RockSet } from '../rock-set.js';
import { areaNormal, trianglesOf } from '../triangles.js';
import {
  AXES,
  across,
  between,
  cross,
  dot,
  type Frame,
  frameOf,
  length,
  pointAt,
  scaled,
  subtract,
  toFrame,
  unit,
} from '../vector.js';
import { simplifiedLevels } from './simplify.js';

const EVERY_ROLE: readonly Role[] = ['buttress', 'block', 'filler', 'boulder'];
/** How many of a rock's faces are tried as sides of its box, and how many of its points measure each box. */
const TRIED_FACES = 32;
const TRIED_POINTS = 400;
/** A rock thinner than this share of its length is a sheet. */
const THINNEST = 1e-3;
/** Forms are measured on the finest level with no more triangles than this. */
const MEASURED_TRIANGLES = 2000;

/** The 24 ways to stand a box. */
const STANCES = AXES.flatMap((up) => AXES.filter((front) => dot(front, up) === 0).map((front) => frameOf(up, front)));

function spread<Item>(items: readonly Item[], most: number): Item[] {
  const step = Math.ceil(items.length / most);
  return items.filter((_, index) => index % step === 0);
}

/** The axes of a tight box, so that the rock's flattest sides meet the beds and joints however it was saved. */
function boxAxes(normals: readonly Vec3[], points: readonly Vec3[]): Frame {
  let best = { axes: STANCES[0], volume: Infinity };
  for (const up of normals) {
    for (const front of normals.filter((normal) => length(across(normal, up)) > 0.3)) {
      const axes = frameOf(up, front);
      const { min, max } = boxAround(points.map((point) => toFrame(axes, point)));
      const [x, y, z] = subtract(max, min);
      if (x * y * z < best.volume) best = { axes, volume: x * y * z };
    }
  }
  return best.axes;
}

function mapVectors(values: Float32Array, stride: number, change: (vector: Vec3) => Vec3): Float32Array {
  const changed = values.slice();
  for (let at = 0; at < values.length; at += stride)
    changed.set(change([values[at], values[at + 1], values[at + 2]]), at);
  return changed;
}

/** The rock turned onto its box's axes, centred, and scaled to a length of 1. */
function normalised(mesh: MeshData, name: string): MeshData {
  const refuse = (cause: string) => new ScarpError('bad-input', `${name} ${cause}.`);
  if (!mesh.positions.every(Number.isFinite)) throw refuse('has a vertex that is not a number. Export it again');
  const faces = trianglesOf(mesh)
    .map(areaNormal)
    .filter((normal) => length(normal) > 0);
  if (faces.length === 0) throw refuse('has no triangles. Give a solid mesh');
  const points = [...new Set(mesh.indices)].map((vertex) => pointAt(mesh.positions, vertex));
  const largest = faces.toSorted((a, b) => dot(b, b) - dot(a, a)).slice(0, Math.max(TRIED_FACES, faces.length / 4));
  const axes = boxAxes(spread(largest, TRIED_FACES).map(unit), spread(points, TRIED_POINTS));
  const { min, max } = boxAround(points.map((point) => toFrame(axes, point)));
  const size = subtract(max, min);
  const isSheet = faces.every((normal) => length(cross(unit(normal), unit(largest[0]))) < THINNEST);
  if (isSheet || Math.min(...size) < THINNEST * Math.max(...size))
    throw refuse('is flat. Give a solid mesh, or use it as a tile');
  const centre = between(min, max, 0.5);
  const turn = (vector: Vec3) => toFrame(axes, vector);
  return {
    ...mesh,
    positions: mapVectors(mesh.positions, 3, (point) => scaled(subtract(turn(point), centre), 1 / Math.max(...size))),
    normals: mapVectors(mesh.normals, 3, turn),
    ...(mesh.tangents && { tangents: mapVectors(mesh.tangents, 4, turn) }),
  };
}

function formsOf({ levels }: InstanceShape, shape: number): RockForm[] {
  const { mesh } =
    levels.find((level) => level.mesh.indices.length <= 3 * MEASURED_TRIANGLES) ?? levels[levels.length - 1];
  return STANCES.map((axes) => formOf(mesh, { shape, roles: EVERY_ROLE, axes }));
}

/**
 * Makes a set of an artist's rocks, one shape for each mesh and in their order. They may have any size, origin and
 * orientation. `names` are for messages.
 */
export async function prepareRocks(meshes: readonly MeshData[], names: readonly string[] = []): Promise<RockSet> {
  if (meshes.length === 0) throw new ScarpError('bad-input', 'There are no rocks to stack. Give at least one mesh.');
  const rocks = meshes.map((mesh, index) => normalised(mesh, names[index] ?? `Rock ${index + 1} of ${meshes.length}`));
  const shapes = await Promise.all(rocks.map(async (rock) => ({ levels: await simplifiedLevels(rock) })));
  const forms = shapes.flatMap(formsOf);
  return { shapes, forms, roundness: 1 - forms.reduce((sum, { fill }) => sum + fill, 0) / forms.length };
}
