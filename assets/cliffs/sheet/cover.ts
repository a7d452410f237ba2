import { MeshoptSimplifier } from 'meshoptimizer/simplifier';
import { hash, hashUnit } from '../../../engine/math/hash.js';
import type { Vec3 } from '../../../engine/math/types.js';
import type { MeshData } from '../../geometry/mesh.js';
import { joinMeshes } from '../join-meshes.js';
import { NO_CHART } from '../patches/patches.js';
import type { CliffStyle } from '../style/style.js';
import { type Attributes, extractPart, simplified } from './finish.js';
import type { Footing } from './footing.js';
import { BORDER, Sheet } from './sheet.js';

/** A mesh method, ready to run. */
export interface Covering extends Attributes {
  /** Gives the sheet the relief of the triangle that it is at. */
  cover(sheet: Sheet): void;
  /** The metres in one unit of the chart. */
  readonly size: number;
  readonly partCount: number;
  /** How far simplifying may move the surface, in metres. */
  readonly error: number;
  /** The metres that an error of 1 in a UV counts as. */
  readonly uvWeight: number;
  /** About how many triangles it makes of a square metre. */
  readonly density: number;
  readonly bedding?: Vec3;
}

export interface CliffMesh {
  /** An index into the `meshes` of `cliffMaterials`. */
  readonly material: number;
  readonly mesh: MeshData;
}

export interface CoverOptions {
  readonly style: CliffStyle;
  readonly origin: Vec3;
  /** 1 for each triangle of the ground to cover. Default: all. */
  readonly inside?: Uint8Array;
  readonly skirts: boolean;
}

/** The simplifier works in Float32, which resolves its error only in pieces about this many times as wide. */
const PIECE_ERRORS = 2048;
const PIECE_DEPTHS = 128;
const OUTSIDE = 0;

/** Sorts the triangles to cover into squares of the world, and flags the vertices that squares or regions share. */
function cutIntoPieces({ positions, indices, chartOf }: Footing, side: number, inside?: Uint8Array) {
  const pieces = new Map<number, number[]>();
  const borders = new Uint8Array(chartOf.length);
  const firstPiece = new Float64Array(chartOf.length).fill(Number.NaN);
  for (let face = 0; 3 * face < indices.length; face++) {
    const [a, b, c] = [indices[3 * face], indices[3 * face + 1], indices[3 * face + 2]];
    if (chartOf[a] === NO_CHART && chartOf[b] === NO_CHART && chartOf[c] === NO_CHART) continue;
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

function coverFace(sheet: Sheet, { indices, chartOf }: Footing, face: number, covering: Covering): void {
  const charts = [chartOf[indices[3 * face]], chartOf[indices[3 * face + 1]], chartOf[indices[3 * face + 2]]];
  for (let corner = 0; corner < 3; corner++) {
    if (charts[corner] === NO_CHART || charts.indexOf(charts[corner]) < corner) continue;
    sheet.moveTo(face, charts[corner]);
    covering.cover(sheet);
  }
}

/** Covers the patches with a method's relief, and gives one mesh for each material that is used. */
export async function coverPatches(footing: Footing, covering: Covering, options: CoverOptions): Promise<CliffMesh[]> {
  await MeshoptSimplifier.ready;
  const { style, origin, inside, skirts } = options;
  const { size, bedding, error, uvWeight, partCount } = covering;
  const side = Math.max(PIECE_DEPTHS * style.depth, (PIECE_ERRORS * error) / 2);
  const { pieces, borders } = cutIntoPieces(footing, side, inside);
  const phase = [hashUnit(style.seed, 0), hashUnit(style.seed, 1)] as const;
  const sheet = new Sheet(footing, { depth: style.depth, size, phase, origin, bedding, borders, skirts });
  const parts = Array.from({ length: partCount }, (): MeshData[] => []);
  for (const faces of pieces) {
    for (const face of faces) coverFace(sheet, footing, face, covering);
    for (const welder of [sheet.surface, sheet.skirts]) {
      const triangles = simplified(welder, welder === sheet.surface ? error : 0, uvWeight);
      for (let part = 0; part < partCount; part++) parts[part].push(extractPart(welder, triangles, part, covering));
      welder.clear();
    }
  }
  return parts
    .map((meshes, material) => ({ material, mesh: joinMeshes(meshes) }))
    .filter(({ mesh }) => mesh.indices.length > 0);
}
