import { type Deformation, JOINTS_PER_VERTEX, type MorphTarget } from '../../assets/formats/models/deformation.js';
import { vertexNormals } from '../../assets/geometry/normals.js';
import { withRoom } from '../../engine/arrays.js';

/** A joint, and its weight. */
export const INFLUENCE_WORDS = 2;
/** A target, and what it adds to the position, the normal and the tangent. */
export const MORPH_WORDS = 10;

/**
 * What moves each vertex, for the GPU. It opens with two offsets for each vertex, to its influences and to its morphs,
 * each of which ends at the next offset. Only what is not zero is listed: so a vertex may have any number of joints, and
 * a face's targets cost only the vertices that they move.
 */
export function packVertexRules(deformation: Deformation): Uint32Array {
  const { base, fileVertices } = deformation;
  const vertexCount = base.positions.length / 3;
  const targets = deformation.targets.map((target) => (fileVertices ? forCorners(target, deformation) : target));
  const longest = INFLUENCE_WORDS * JOINTS_PER_VERTEX * deformation.influences.length + MORPH_WORDS * targets.length;
  const rules = new Rules(2 * vertexCount + 1);
  for (let vertex = 0; vertex < vertexCount; vertex++) {
    rules.reserve(longest);
    rules.words[2 * vertex] = rules.end;
    addInfluences(rules, deformation, fileVertices?.[vertex] ?? vertex);
    rules.words[2 * vertex + 1] = rules.end;
    for (let index = 0; index < targets.length; index++) addMorph(rules, index, targets[index], vertex);
  }
  rules.words[2 * vertexCount] = rules.end;
  return rules.words.subarray(0, rules.end);
}

/** Words that are written as whole numbers or as fractions. */
class Rules {
  words: Uint32Array;
  floats: Float32Array;
  end: number;

  constructor(start: number) {
    this.end = start;
    this.words = new Uint32Array(start);
    this.floats = new Float32Array(this.words.buffer);
  }

  reserve(more: number): void {
    this.words = withRoom(this.words, this.end + more);
    if (this.floats.length < this.words.length) this.floats = new Float32Array(this.words.buffer);
  }
}

function addInfluences(rules: Rules, { influences }: Deformation, vertex: number): void {
  const first = rules.end;
  let total = 0;
  for (const { joints, weights } of influences) {
    for (let at = JOINTS_PER_VERTEX * vertex; at < JOINTS_PER_VERTEX * (vertex + 1); at++) {
      if (weights[at] === 0) continue;
      rules.words[rules.end++] = joints[at];
      rules.floats[rules.end++] = weights[at];
      total += weights[at];
    }
  }
  for (let at = first + 1; at < rules.end; at += INFLUENCE_WORDS) rules.floats[at] /= total;
}

function addMorph(rules: Rules, index: number, { positions, normals, tangents }: MorphTarget, vertex: number): void {
  const { floats, end } = rules;
  let moves = false;
  for (let axis = 0; axis < 3; axis++) {
    floats[end + 1 + axis] = positions?.[3 * vertex + axis] ?? 0;
    floats[end + 4 + axis] = normals?.[3 * vertex + axis] ?? 0;
    floats[end + 7 + axis] = tangents?.[3 * vertex + axis] ?? 0;
  }
  for (let at = end + 1; at < end + MORPH_WORDS; at++) moves ||= floats[at] !== 0;
  rules.words[end] = index;
  if (moves) rules.end += MORPH_WORDS;
}

/** A flat-shaded mesh's target, for each corner, with the normals that its triangles have at a weight of 1. */
function forCorners({ positions: offsets }: MorphTarget, { base, fileVertices }: Deformation): MorphTarget {
  if (!(offsets && fileVertices)) return {};
  const positions = base.positions.map((_, at) => offsets[3 * fileVertices[Math.floor(at / 3)] + (at % 3)]);
  const moved = base.positions.map((value, at) => value + positions[at]);
  return { positions, normals: vertexNormals(moved, base.indices).map((value, at) => value - base.normals[at]) };
}
