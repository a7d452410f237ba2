import { MeshoptSimplifier } from 'meshoptimizer/simplifier';
import { hash } from '../../../engine/math/hash.js';
import type { Vec3 } from '../../../engine/math/types.js';
import { joinMeshes } from '../../geometry/join.js';
import type { MeshData } from '../../geometry/mesh.js';
import { chartsOn } from '../patches/chart.js';
import { type Footing, phaseOf } from '../patches/footing.js';
import { type Attributes, extractPart, simplified } from './finish.js';
import { BORDER, Sheet } from './sheet.js';
import type { Welder } from './welder.js';

/** Relief that is one continuous sheet. */
interface Covering {
  /** Gives the sheet the relief of the triangle that it is at. */
  cover(sheet: Sheet): void;
}

interface CoverOptions extends Attributes {
  readonly depth: number;
  readonly tileSize: number;
  readonly seed: number;
  readonly partCount: number;
  /** How far simplifying may move the surface, in metres. */
  readonly error: number;
  readonly origin: Vec3;
  /** 1 for each triangle of the ground to cover. Default: all. */
  readonly inside?: Uint8Array;
  readonly skirts: boolean;
}

/** The simplifier works in Float32, which resolves its error only in pieces about this many times as wide. */
const PIECE_ERRORS = 1024;
const PIECE_DEPTHS = 48;
const OUTSIDE = 0;

/** Sorts the triangles to cover into squares of the world, and flags the vertices that squares or regions share. */
function cutIntoPieces(footing: Footing, side: number, inside?: Uint8Array) {
  const { positions, indices, chartOf } = footing;
  const pieces = new Map<number, number[]>();
  const borders = new Uint8Array(chartOf.length);
  const firstPiece = new Float64Array(chartOf.length).fill(Number.NaN);
  for (let face = 0; 3 * face < indices.length; face++) {
    if (chartsOn(footing, face).length === 0) continue;
    const [a, b, c] = indices.subarray(3 * face, 3 * face + 3);
    const column = Math.floor((positions[3 * a] + positions[3 * b] + positions[3 * c]) / (3 * side));
    const row = Math.floor((positions[3 * a + 2] + positions[3 * b + 2] + positions[3 * c + 2]) / (3 * side));
    const piece = inside?.[face] === 0 ? OUTSIDE : hash(0, column, row) | 1;
    for (const vertex of [a, b, c]) {
      if (Number.isNaN(firstPiece[vertex])) firstPiece[vertex] = piece;
      if (firstPiece[vertex] !== piece) borders[vertex] |= BORDER.piece;
      if (piece === OUTSIDE) borders[vertex] |= BORDER.region;
    }
    if (piece === OUTSIDE) continue;
    if (!pieces.has(piece)) pieces.set(piece, []);
    pieces.get(piece)?.push(face);
  }
  return { pieces: pieces.values(), borders };
}

/** Covers the patches with relief, and gives one mesh for each of its parts. */
export async function coverPatches(footing: Footing, covering: Covering, options: CoverOptions): Promise<MeshData[]> {
  await MeshoptSimplifier.ready;
  const { depth, tileSize, seed, partCount, error, origin, inside, skirts, uvs } = options;
  const { pieces, borders } = cutIntoPieces(footing, Math.max(PIECE_DEPTHS * depth, PIECE_ERRORS * error), inside);
  const sheet = new Sheet(footing, { depth, size: tileSize, phase: phaseOf(seed), origin, borders, skirts });
  const parts = Array.from({ length: partCount }, (): MeshData[] => []);
  const drain = (welder: Welder, allowed: number) => {
    const triangles = simplified(welder, allowed, uvs ? tileSize : 0);
    for (let part = 0; part < partCount; part++) parts[part].push(extractPart(welder, triangles, part, options));
    welder.clear();
  };
  for (const faces of pieces) {
    for (const face of faces) {
      for (const chart of chartsOn(footing, face)) {
        sheet.moveTo(face, chart);
        covering.cover(sheet);
      }
    }
    drain(sheet.surface, error);
    drain(sheet.skirts, 0);
  }
  return parts.map(joinMeshes);
}
