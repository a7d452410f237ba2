import { MeshoptSimplifier } from 'meshoptimizer/simplifier';
import { clamp } from '../../../engine/math/scalar.js';
import { badFile } from '../../formats/refusals.js';
import { joinMeshes } from '../../geometry/join.js';
import type { MeshData } from '../../geometry/mesh.js';
import { faceNormals, unitVectors } from '../../geometry/normals.js';
import { NEXT_CORNER } from '../patches/ground.js';
import type { Tile } from './tile.js';

const [X, Y, Z] = [0, 1, 2];
/** How far from a side a vertex on it may be, as a share of the width. */
const ON_SIDE = 0.001;
/** How far opposite edges may differ, as a share of the side's length and of the relief. */
const MISMATCH = 0.01;
const UPRIGHT_HINT = 'A tile lies in the XZ plane, with its relief along +Y.';

type Edge = readonly [from: number, to: number];
/** A piece of a side's profile: the place along the side and the height, at each end. */
type Segment = readonly [number, number, number, number];

/** The edges that have a triangle on one side only. */
function openEdges({ positions, indices }: MeshData): Edge[] {
  const welded = MeshoptSimplifier.generatePositionRemap(positions, 3);
  const open = new Map<string, Edge>();
  indices.forEach((vertex, corner) => {
    const from = welded[vertex];
    const to = welded[indices[corner - (corner % 3) + NEXT_CORNER[corner % 3]]];
    if (from !== to && !open.delete(`${to} ${from}`)) open.set(`${from} ${to}`, [from, to]);
  });
  return [...open.values()];
}

function rangeOf(positions: Float32Array, vertices: Iterable<number>, axis: number): { low: number; size: number } {
  let [low, high] = [Infinity, -Infinity];
  for (const vertex of vertices) {
    low = Math.min(low, positions[3 * vertex + axis]);
    high = Math.max(high, positions[3 * vertex + axis]);
  }
  return { low, size: high - low };
}

function distanceTo([x0, y0, x1, y1]: Segment, x: number, y: number): number {
  const [runX, runY] = [x1 - x0, y1 - y0];
  const share = clamp(((x - x0) * runX + (y - y0) * runY) / (runX * runX + runY * runY) || 0, 0, 1);
  const [apartX, apartY] = [x0 + share * runX - x, y0 + share * runY - y];
  return Math.sqrt(apartX * apartX + apartY * apartY);
}

/** The corner of either profile that is farthest from the other. */
function worstGap(one: readonly Segment[], other: readonly Segment[]): { gap: number; place: number } {
  const gapsFrom = (from: readonly Segment[], to: readonly Segment[]) =>
    from.flatMap((segment) =>
      [0, 2].map((end) => ({
        gap: to.reduce((least, piece) => Math.min(least, distanceTo(piece, segment[end], segment[end + 1])), Infinity),
        place: segment[end],
      })),
    );
  return [...gapsFrom(one, other), ...gapsFrom(other, one)].reduce((worst, next) =>
    next.gap > worst.gap ? next : worst,
  );
}

/** Says how the two sides across an axis differ, if they do. */
function mismatch({ positions, length }: Tile, edges: readonly Edge[], across: number): string[] {
  const along = across === X ? Z : X;
  const [width, side] = across === X ? [1, length] : [length, 1];
  const [acrossName, alongName] = across === X ? 'XZ' : 'ZX';
  const endOf = (vertex: number) => [positions[3 * vertex + along] / side, positions[3 * vertex + Y]] as const;
  const [near, far] = [0, width].map((at) =>
    edges
      .filter((edge) => edge.every((vertex) => Math.abs(positions[3 * vertex + across] - at) <= ON_SIDE))
      .map(([from, to]): Segment => [...endOf(from), ...endOf(to)]),
  );
  const pair = `its -${acrossName} and +${acrossName} edges`;
  if (near.length === 0 || far.length === 0) return [`${pair} are not both straight when seen from above`];
  const { gap, place } = worstGap(near, far);
  if (gap <= MISMATCH) return [];
  return [`${pair} don't match: they differ most ${Math.round(100 * place)}% of the way along ${alongName}`];
}

/** Scales an artist's meshes to a `Tile`, with one part for each, and checks that it repeats. `name` is for messages. */
export async function prepareTile(meshes: readonly MeshData[], name: string): Promise<Tile> {
  await MeshoptSimplifier.ready;
  const mesh = joinMeshes(meshes);
  const edges = openEdges(mesh);
  if (edges.length === 0) throw badFile(name, `this is a closed solid, and a tile is an open sheet. ${UPRIGHT_HINT}`);
  // A ledge may hang out past the outline, so it is the outline that gives the period.
  const outline = edges.flat();
  const ranges = [X, Y, Z].map((axis) => rangeOf(mesh.positions, axis === Y ? mesh.indices : outline, axis));
  const width = ranges[X].size;
  const length = ranges[Z].size / width;
  if (!(length > ON_SIDE && length < 1 / ON_SIDE)) throw badFile(name, `it has no area from above. ${UPRIGHT_HINT}`);

  const scales = [width, ranges[Y].size > ON_SIDE * ON_SIDE * width ? ranges[Y].size : width, width];
  const positions = mesh.positions.map((value, at) => (value - ranges[at % 3].low) / scales[at % 3]);
  const normals = unitVectors(mesh.normals.map((value, at) => value * scales[at % 3]));
  const parts = new Uint16Array(meshes.flatMap(({ positions }, part) => Array(positions.length / 3).fill(part)));
  const [wide, long] = [X, Z].map((axis) => rangeOf(positions, mesh.indices, axis));
  const overhang = Math.max(wide.size - 1, long.size - length, 0);
  const tile = { ...mesh, positions, normals, parts, length, overhang, error: 0 };

  const faults = [X, Z].flatMap((axis) => mismatch(tile, edges, axis));
  if (faults.length > 0) {
    throw badFile(
      name,
      `this tile does not repeat, as ${faults.join(', and ')}. Give opposite edges the same profile. ${UPRIGHT_HINT}`,
    );
  }
  const facing = faceNormals(tile);
  if (facing.reduce((sum, value, at) => (at % 3 === Y ? sum + value : sum), 0) <= 0) {
    throw badFile(name, `its faces point down. Flip its normals. ${UPRIGHT_HINT}`);
  }
  return tile;
}
