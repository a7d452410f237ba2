// It is loaded only once a material has a vertex function.
import { lent } from '../lent.js';

const { CELL_METRES } = lent;

/** Defines `movedVertex`, which calls a material's vertex function, and keeps it within its reach. */
export const VERTEX_FUNCTION_WGSL = /* wgsl */ `
struct VertexInput {
  position: vec3f,
  tiled: vec3f,
  local: vec3f,
  origin: vec3f,
  normal: vec3f,
  uv: vec2f,
  uv2: vec2f,
  color: vec4f,
  values: vec4f,
  time: f32,
}

struct VertexOutput { offset: vec3f, normal: vec3f, uv: vec2f, color: vec4f }

// It does not go through the view, so it rounds alike for every camera and shadow, and may be hashed.
fn inWorld(object: Object, local: vec3f) -> vec3f {
  return vec4f(local, 1.0) * object.rows + vec3f(object.cell) * ${CELL_METRES};
}

// The position is in the object's space, and the normal in the world's.
fn movedVertex(given: GivenVertex, read: Vertex, object: Object, position: vec3f, normal: vec3f, time: f32) -> VertexOutput {
  let tiled = relativeTo(object, position) + view.offset;
  let origin = inWorld(object, originOf(given));
  let input = VertexInput(
    inWorld(object, position), tiled, given.positions, origin, normal, read.uv, read.uv2, read.color, valuesOf(given), time,
  );
  parameters = material.vertexParameters;
  var moved = vertex(input, VertexOutput(vec3f(0.0), normal, read.uv, read.color));
  moved.offset *= min(1.0, material.reach / max(length(moved.offset), 1e-20));
  return moved;
}
`;

/** The lines of the vertex stage that apply it: now, and for motion vectors, as it was a frame ago. */
export const MOVE_VERTEX_WGSL = /* wgsl */ `
  let moved = movedVertex(given, vertex, object, vertex.position, normal, view.time);
  var movedBefore: VertexOutput;
  if (hasMoved) {
    movedBefore = movedVertex(given, vertex, previousObjects[given.item.x], positionBefore(given, vertex), normal, view.previousTime);
  } else {
    movedBefore = movedVertex(given, vertex, object, vertex.position, normal, view.previousTime);
  }
  relative += moved.offset;
  before += movedBefore.offset;
  normal = unitOr(moved.normal, normal);
  vertex.uv = moved.uv;
  vertex.color = moved.color;
`;
