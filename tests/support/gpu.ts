import { boxMesh, Camera, createApp, lookAt, Mesh, planeMesh, Sky, Transform, Viewport } from 'scarp';
import { captureFrame, RenderSettings, rendering, settleScene } from 'scarp/render';
import { afterAll, beforeAll, beforeEach, expect } from 'vitest';
import { BUFFER } from '../../engine/gpu/flags.js';
import { CurrentSession } from '../../systems/render/session.js';

export const BOX = boxMesh();
export const PLANE = planeMesh();
export const BLACK = [0, 0, 0];
export const WHITE = [1, 1, 1];
export const RED = [1, 0, 0];
export const GREEN = [0, 1, 0];
export const BLUE = [0, 0, 1];
export const SKY = [0.25, 0.5, 1];

/** Gives off exactly this radiance, and reflects nothing. */
export const glowing = (emissive) => ({ baseColor: BLACK, metallic: 1, roughness: 1, emissive });
/** Reflects all the light that falls on it. */
export const silver = (roughness = 0) => ({ baseColor: WHITE, metallic: 1, roughness });
export const chalk = (baseColor = WHITE) => ({ baseColor, roughness: 1 });
/** Where a point's image in the floor lies. */
export const mirrored = ([x, y, z]) => [x, -y, z];

export const difference = (a, b) => Math.max(...[0, 1, 2].map((channel) => Math.abs(a[channel] - b[channel])));

export function expectColor(actual, expected, tolerance = 0.05) {
  expect(difference(actual, expected), `${actual} should be ${expected}`).toBeLessThanOrEqual(tolerance);
}

const SIZE = [160, 90];
const FIELD_OF_VIEW = 50;
const subtract = (a, b) => a.map((part, axis) => part - b[axis]);
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = ([a, b, c], [x, y, z]) => [b * z - c * y, c * x - a * z, a * y - b * x];
const unit = (vector) => vector.map((part) => part / Math.hypot(...vector));

/** A frame's radiance, which can be read by pixel or by the point of the world that it shows. */
function pictureOf({ width, height, data }, { eye, target, viewHeight }) {
  const forward = unit(subtract(target, eye));
  const right = unit(cross(forward, [0, 1, 0]));
  const up = cross(right, forward);
  const pixel = (x, y) => [...data.subarray(3 * (y * width + x), 3 * (y * width + x + 1))];
  function pixelOf(point) {
    const offset = subtract(point, eye);
    const span = viewHeight ?? 2 * dot(offset, forward) * Math.tan((FIELD_OF_VIEW * Math.PI) / 360);
    const x = Math.floor(width / 2 + (height * dot(offset, right)) / span);
    const y = Math.floor(height / 2 - (height * dot(offset, up)) / span);
    if (!(x >= 0 && x < width && y >= 0 && y < height)) throw new Error(`${point} is outside the picture.`);
    return [x, y];
  }
  const pixels = () => Array.from({ length: width * height }, (_, at) => pixel(at % width, Math.floor(at / width)));
  return { width, height, data, pixel, pixels, pixelOf, at: (point) => pixel(...pixelOf(point)) };
}

/**
 * One offscreen app for a file of tests, because compiling shaders is most of their time. Each test starts with a uniform
 * sky, a camera, and no fog or bloom. Unless `settings` ask for it, no light comes by way of the world, so that what a
 * pixel should be can be worked out from the lights alone.
 */
export function useStudio(settings = {}) {
  let defaults = {};
  let pose = {};
  const studio = {
    app: undefined,
    world: undefined,
    settings: undefined,
    camera: 0,
    sky: 0,
    look(eye, target, viewHeight) {
      pose = { eye, target, viewHeight };
      studio.world.set(studio.camera, Transform, { position: eye, rotation: lookAt(eye, target) });
      if (viewHeight) studio.world.set(studio.camera, Camera, { projection: 'orthographic', viewHeight });
    },
    renderer: () => studio.world.resource(CurrentSession).renderer,
    setSky: (values) => studio.world.set(studio.sky, Sky, { color: null, image: null, ...values }),
    resize: (width, height) => Object.assign(studio.world.resource(Viewport), { width, height }),
    box: (position, scale, material, more = {}) =>
      studio.world.spawn(Transform({ position, scale }), Mesh({ geometry: BOX, material, ...more })),
    floor: (material, { position = [0, 0, 0], size = 60 } = {}) =>
      studio.world.spawn(Transform({ position, scale: [size, 1, size] }), Mesh({ geometry: PLANE, material })),
    /** Draws more frames, and reads the last. */
    async next(frames = 1) {
      for (let frame = 0; frame < frames; frame++) await studio.app.advance();
      return pictureOf(await captureFrame(studio.app, { linear: true }), pose);
    },
    /** Finishes the probes, then draws from a fresh start. */
    async shoot(frames = 2) {
      await settleScene(studio.app);
      return studio.next(frames);
    },
  };

  beforeAll(async () => {
    const plain = { fog: 0, bloom: 0, quality: 'low', bouncedLight: false, worldRays: false };
    studio.app = await createApp({ plugins: [rendering({ ...plain, ...settings })] });
    studio.world = studio.app.world;
    studio.settings = studio.world.resource(RenderSettings);
    defaults = { ...studio.settings };
    // What the GPU's culling finds stays there, so it is made readable for `countDrawn`.
    const { gpu } = studio.renderer();
    const { buffer } = gpu;
    gpu.buffer = (label, size, usage) =>
      buffer.call(gpu, label, size, usage | (usage & BUFFER.indirect ? BUFFER.copySource : 0));
  });
  beforeEach(() => {
    const { world } = studio;
    for (const entity of [...world.query(Transform), ...world.query(Sky)]) world.despawn(entity);
    Object.assign(studio.settings, defaults);
    studio.resize(...SIZE);
    studio.sky = world.spawn(Sky({ color: SKY }));
    studio.camera = world.spawn(Transform(), Camera({ fieldOfView: FIELD_OF_VIEW }));
    studio.look([0, 2, 6], [0, 0, 0]);
  });
  afterAll(() => studio.app?.dispose());
  return studio;
}
