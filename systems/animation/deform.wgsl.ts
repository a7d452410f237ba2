import { Bindings, slot } from '../../engine/gpu/bindings.js';
import { STAGE } from '../../engine/gpu/flags.js';
import { INFLUENCE_WORDS, MORPH_WORDS } from './vertex-rules.js';

export const DEFORM_BINDINGS = new Bindings(
  'deformation',
  {
    poses: slot.read('array<vec4f>'),
    previousPoses: slot.read('array<vec4f>'),
    // For each entity: where in `poses` its joints start, and its weights.
    poseStarts: slot.read('array<vec2u>'),
    vertexRules: slot.read('array<u32>'),
  },
  STAGE.vertex,
);

const deformingWgsl = (name: string, poses: string): string => /* wgsl */ `
fn ${name}(given: Vertex, index: u32, entity: u32) -> Vertex {
  var vertex = given;
  let starts = poseStarts[entity];
  let firstInfluence = vertexRules[2u * index];
  let firstMorph = vertexRules[2u * index + 1u];
  let end = vertexRules[2u * index + 2u];

  for (var at = firstMorph; at < end; at += ${MORPH_WORDS}u) {
    let morph = vertexRules[at];
    let weight = ${poses}[starts.y + morph / 4u][morph % 4u];
    if (weight == 0.0) { continue; }
    vertex.position += weight * ruleVector(at + 1u);
    vertex.normal += weight * ruleVector(at + 4u);
    vertex.tangent += vec4f(weight * ruleVector(at + 7u), 0.0);
  }
  if (firstInfluence == firstMorph) { return vertex; }

  var rows = mat3x4f();
  for (var at = firstInfluence; at < firstMorph; at += ${INFLUENCE_WORDS}u) {
    let joint = starts.x + 3u * vertexRules[at];
    rows += mat3x4f(${poses}[joint], ${poses}[joint + 1u], ${poses}[joint + 2u]) * bitcast<f32>(vertexRules[at + 1u]);
  }
  return skinned(vertex, rows);
}
`;

export const DEFORM_WGSL = /* wgsl */ `
fn ruleVector(at: u32) -> vec3f {
  return bitcast<vec3f>(vec3u(vertexRules[at], vertexRules[at + 1u], vertexRules[at + 2u]));
}

// Normals go through the cofactors, which is right for a joint that is stretched or mirrored.
fn skinned(given: Vertex, rows: mat3x4f) -> Vertex {
  let turn = mat3x3f(rows[0].xyz, rows[1].xyz, rows[2].xyz);
  let cofactors = mat3x3f(cross(turn[1], turn[2]), cross(turn[2], turn[0]), cross(turn[0], turn[1]));
  let handedness = select(1.0, -1.0, dot(turn[0], cofactors[0]) < 0.0);
  var vertex = given;
  vertex.position = vec4f(given.position, 1.0) * rows;
  vertex.normal = given.normal * cofactors * handedness;
  vertex.tangent = vec4f(given.tangent.xyz * turn, given.tangent.w * handedness);
  return vertex;
}
${deformingWgsl('deformed', 'poses')}${deformingWgsl('deformedByPrevious', 'previousPoses')}
fn deformedBefore(position: vec3f, index: u32, entity: u32) -> vec3f {
  var vertex: Vertex;
  vertex.position = position;
  return deformedByPrevious(vertex, index, entity).position;
}
`;
