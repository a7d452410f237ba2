// Scenes that both the path tracer and a renderer can draw, and the error of a picture of one.
import { vec3 } from 'gl-matrix';
import { Camera, DirectionalLight, lookAt, Mesh, PointLight, Sky, seededRandom, Transform } from 'scarp';
import { box, directIlluminance, intersect, mirrorDirection, pixelDirection, traceRadiance } from './path-tracer.mjs';

const SKY = [0.28, 0.48, 0.85];
const LIMEWASH = { albedo: [0.62, 0.6, 0.54] };
const RED_PAINT = { albedo: [0.55, 0.16, 0.1] };
const SOIL = { albedo: [0.33, 0.28, 0.2] };
const RED_ROCK = { albedo: [0.58, 0.33, 0.18] };

/** Inside a hut of 6 by 5 m with walls of 0.3 m. The sun and the sky come in by one window, behind the camera. */
export function hut() {
  const solids = [
    box([-20, -1, -20], [20, 0, 20], SOIL),
    box([-3.3, 2.8, -2.8], [3.3, 3.1, 2.8], LIMEWASH),
    box([-3.3, 0, -2.8], [3.3, 2.8, -2.5], RED_PAINT),
    box([-3.3, 0, 2.5], [3.3, 2.8, 2.8], LIMEWASH),
    box([-3.3, 0, -2.5], [-3, 2.8, 2.5], LIMEWASH),
    // Round the window.
    box([3, 0, -2.5], [3.3, 2.8, -0.9], LIMEWASH),
    box([3, 0, 0.9], [3.3, 2.8, 2.5], LIMEWASH),
    box([3, 0, -0.9], [3.3, 0.9, 0.9], LIMEWASH),
    box([3, 2.3, -0.9], [3.3, 2.8, 0.9], LIMEWASH),
    // A chest.
    box([-2.4, 0, -2], [-1.2, 0.8, -1.2], LIMEWASH),
  ];
  const camera = { eye: [2.4, 1.5, 1.9], target: [-1.5, 0.9, -1], fieldOfView: 55 };
  return { solids, sky: SKY, sun: { direction: [1, 0.6, 0.1], intensity: 6 }, camera };
}

/** The shaded wall of a canyon 40 m wide and 80 m deep, which the sunny wall behind the camera lights. */
export function canyon() {
  const solids = [
    box([-120, -4, -160], [120, 0, 160], RED_ROCK),
    box([20, 0, -160], [120, 80, 160], RED_ROCK, [{ normal: [-3, 1, 0], point: [20, 0, 0] }]),
    box([-120, 0, -160], [-20, 80, 160], RED_ROCK, [{ normal: [3, 1, 0], point: [-20, 0, 0] }]),
  ];
  const camera = { eye: [-8, 2, 0], target: [24, 11, -20], fieldOfView: 55 };
  return { solids, sky: SKY, sun: { direction: [1, 0.8, 0.1], intensity: 6 }, camera };
}

/** The corners of one face of a solid, anticlockwise from outside: the points where it meets two other faces. */
function cornersOf(face, planes) {
  const cross = (a, b) => vec3.cross([0, 0, 0], a, b);
  const corners = [];
  for (const [index, second] of planes.entries()) {
    for (const third of planes.slice(0, index)) {
      const volume = vec3.dot(face.normal, cross(second.normal, third.normal));
      if (Math.abs(volume) < 1e-9) continue;
      const corner = vec3.scale([0, 0, 0], cross(second.normal, third.normal), face.offset / volume);
      vec3.scaleAndAdd(corner, corner, cross(third.normal, face.normal), second.offset / volume);
      vec3.scaleAndAdd(corner, corner, cross(face.normal, second.normal), third.offset / volume);
      const isOnSolid = planes.every(({ normal, offset }) => vec3.dot(normal, corner) < offset + 1e-6);
      if (isOnSolid && corners.every((other) => vec3.distance(other, corner) > 1e-6)) corners.push(corner);
    }
  }
  const [first, ...others] = corners;
  const spoke = (corner) => vec3.subtract([0, 0, 0], corner, first);
  return corners.length < 3 ? [] : [first, ...others.sort((a, b) => vec3.dot(cross(spoke(b), spoke(a)), face.normal))];
}

/** A solid's triangles, around a `position` in the world. */
export function meshOf({ planes }) {
  const faces = planes.map((face) => ({ normal: face.normal, corners: cornersOf(face, planes) }));
  const all = faces.flatMap(({ corners }) => corners);
  const position = [0, 1, 2].map((axis) => all.reduce((sum, corner) => sum + corner[axis], 0) / all.length);
  const [positions, normals, indices] = [[], [], []];
  for (const { normal, corners } of faces) {
    const first = positions.length / 3;
    for (const [index, corner] of corners.entries()) {
      positions.push(...vec3.subtract([0, 0, 0], corner, position));
      normals.push(...normal);
      if (index >= 2) indices.push(first, first + index - 1, first + index);
    }
  }
  const geometry = {
    positions: Float32Array.from(positions),
    normals: Float32Array.from(normals),
    indices: Uint32Array.from(indices),
  };
  return { position, geometry };
}

/** The metal-rough material that is nearest to a surface. */
export function materialOf({ mirror, albedo = mirror ? [1, 1, 1] : [0, 0, 0], emissive = [0, 0, 0] }) {
  return { baseColor: albedo, emissive, metallic: mirror ? 1 : 0, roughness: mirror ? 0 : 1 };
}

/** Spawns whichever parts a scene has, and returns their entities. With a studio, leave out `sky` and `camera`. */
export function spawnScene(world, { solids, sky, sun, lamps = [], camera }) {
  const spawnSolid = (solid) => {
    const { position, geometry } = meshOf(solid);
    return world.spawn(Transform({ position }), Mesh({ geometry, material: materialOf(solid.surface) }));
  };
  const spawnSun = ({ direction, ...light }) =>
    world.spawn(Transform({ rotation: lookAt(direction, [0, 0, 0]) }), DirectionalLight(light));
  const spawnCamera = ({ eye, target, fieldOfView }) =>
    world.spawn(Transform({ position: eye, rotation: lookAt(eye, target) }), Camera({ fieldOfView }));
  return {
    solids: solids.map(spawnSolid),
    lamps: lamps.map(({ position, ...light }) => world.spawn(Transform({ position }), PointLight(light))),
    sun: sun && spawnSun(sun),
    sky: sky && world.spawn(Sky({ color: sky })),
    camera: camera && spawnCamera(camera),
  };
}

/** What a pixel shows, after one mirror if there is one. Its `kind` is `sky`, `lit` or `shade`, or `mirrored` before one. */
function shownAt(scene, size, pixel) {
  const direction = pixelDirection(scene.camera, size, pixel);
  const first = intersect(scene, scene.camera.eye, direction);
  const isMirror = first?.surface.mirror;
  const hit = isMirror ? intersect(scene, first.point, mirrorDirection(direction, first.normal)) : first;
  const light = hit && (Math.max(...directIlluminance(scene, hit)) > 0 ? 'lit' : 'shade');
  return { kind: `${isMirror ? 'mirrored ' : ''}${light ?? 'sky'}`, firstFace: first?.face, face: hit?.face };
}

/** The true light of every `stride`th pixel, as { pixel, kind, radiance }, but for the sky and within `margin` of an edge. */
export function traceReference(scene, size, { stride = 10, margin = 3, paths = 1000, seed = 1 } = {}) {
  const random = seededRandom(seed);
  const samples = [];
  for (let y = stride >> 1; y < size[1]; y += stride) {
    for (let x = stride >> 1; x < size[0]; x += stride) {
      const { kind, firstFace, face } = shownAt(scene, size, [x, y]);
      const around = [-margin, margin].flatMap((across) =>
        [-margin, margin].map((down) => shownAt(scene, size, [x + across, y + down])),
      );
      const isAlike = (other) => other.kind === kind && other.firstFace === firstFace && other.face === face;
      if (kind === 'sky' || !around.every(isAlike)) continue;
      const direction = pixelDirection(scene.camera, size, [x, y]);
      const radiance = traceRadiance(scene, scene.camera.eye, direction, { paths, random });
      samples.push({ pixel: [x, y], kind, radiance });
    }
  }
  return samples;
}

/**
 * For each kind of pixel in a reference, a linear picture's error as a share of the true light, summed over pixels and
 * channels. They are kept apart, or what is lit would hide the errors in the shade.
 */
export function errorsOf({ width, data }, reference) {
  const sums = {};
  for (const { pixel, kind, radiance } of reference) {
    sums[kind] ??= { error: 0, light: 0 };
    for (const [channel, truth] of radiance.entries()) {
      sums[kind].error += Math.abs(data[3 * (pixel[1] * width + pixel[0]) + channel] - truth);
      sums[kind].light += truth;
    }
  }
  return Object.fromEntries(Object.entries(sums).map(([kind, { error, light }]) => [kind, error / light]));
}
