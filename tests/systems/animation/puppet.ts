// A unit cube as glTF, with a skin, a morph target and clips; and by glTF's formulae, where those put its vertices.
import { mat4, vec3 } from 'gl-matrix';
import { boxMesh, meshFromArrays } from 'scarp';
import { gltf } from '../../assets/formats/files.js';

const CUBE = boxMesh();
const vertices = Array.from({ length: CUBE.positions.length / 3 }, (_, at) => [
  ...CUBE.positions.subarray(3 * at, 3 * at + 3),
]);
/** The morph target makes the top three times as deep, and lifts it. */
const offsetOf = ([, y, z]) => (y > 0 ? [0, 0.5, 2 * z] : [0, 0, 0]);
/** How far a vertex follows the tip. The rest of it follows the base. */
const tipShareOf = ([, y]) => (y > 0 ? 1 : 0.75);
const floats = (make) => new Float32Array(vertices.flatMap(make));
const aboutZ = (radians) => [0, 0, Math.sin(radians / 2), Math.cos(radians / 2)];
const TIP_HEIGHT = 0.5;

/** In the clip "lean", the tip travels and turns this far in a second, while the weight goes from 0 to 1. */
export const LEAN = { metres: 2, radians: 0.5 };

/** Its second joint is in a second set of influences. Flat, it has no normals. */
export function puppetGltf({ flat = false, mirrored = false, material = {} } = {}) {
  const attributes = { POSITION: 0, ...(!flat && { NORMAL: 1 }), JOINTS_0: 3, WEIGHTS_0: 4, JOINTS_1: 5, WEIGHTS_1: 6 };
  const channel = (sampler, node, path) => ({ sampler, target: { node, path } });
  const json = {
    scenes: [{ nodes: [0, 1] }],
    nodes: [
      { name: 'cube', mesh: 0, skin: 0, translation: [99, 0, 0] },
      { name: 'base', children: [2], scale: [mirrored ? -1 : 1, 1, 1] },
      { name: 'tip', translation: [0, TIP_HEIGHT, 0] },
    ],
    meshes: [{ primitives: [{ attributes, indices: 2, material: 0, targets: [{ POSITION: 7 }] }] }],
    materials: [material],
    skins: [{ joints: [1, 2], inverseBindMatrices: 8 }],
    animations: [
      {
        name: 'lean',
        samplers: [10, 11, 12].map((output) => ({ input: 9, output })),
        channels: [channel(0, 2, 'translation'), channel(1, 2, 'rotation'), channel(2, 0, 'weights')],
      },
      { samplers: [{ input: 9, output: 12, interpolation: 'STEP' }], channels: [channel(0, 0, 'weights')] },
    ],
  };
  return gltf(json, [
    ['VEC3', CUBE.positions],
    ['VEC3', CUBE.normals],
    ['SCALAR', CUBE.indices],
    ['VEC4', new Uint8Array(4 * vertices.length)],
    ['VEC4', floats((vertex) => [0, 0, 1 - tipShareOf(vertex), 0])],
    ['VEC4', new Uint8Array(4 * vertices.length).fill(1)],
    ['VEC4', floats((vertex) => [tipShareOf(vertex), 0, 0, 0])],
    ['VEC3', floats(offsetOf)],
    ['MAT4', new Float32Array([...mat4.create(), ...mat4.fromTranslation([], [0, -TIP_HEIGHT, 0])])],
    ['SCALAR', new Float32Array([0, 1])],
    ['VEC3', new Float32Array([0, TIP_HEIGHT, 0, LEAN.metres, TIP_HEIGHT, 0])],
    ['VEC4', new Float32Array([...aboutZ(0), ...aboutZ(LEAN.radians)])],
    ['SCALAR', new Uint8Array([0, 255]), { normalized: true }],
  ]);
}

/** A plain mesh in the shape that "lean" has at a time. Its normals are those of its faces, or the cube's, turned. */
export function leaningMesh(time, { flat = false } = {}) {
  const tip = mat4.fromRotationTranslation([], aboutZ(time * LEAN.radians), [time * LEAN.metres, TIP_HEIGHT, 0]);
  mat4.translate(tip, tip, [0, -TIP_HEIGHT, 0]);
  const moved = (point, share) => vec3.lerp([], point, vec3.transformMat4([], point, tip), share);
  const positions = floats((vertex) => moved(vec3.scaleAndAdd([], vertex, offsetOf(vertex), time), tipShareOf(vertex)));
  const normals = floats((vertex, at) => {
    const normal = CUBE.normals.subarray(3 * at, 3 * at + 3);
    return vec3.subtract([], moved(normal, tipShareOf(vertex)), moved([0, 0, 0], tipShareOf(vertex)));
  });
  return meshFromArrays({ positions, indices: CUBE.indices, ...(!flat && { normals }) }, { flat });
}
