import {
  DirectionalLight,
  INSTANCE,
  InstancedMesh,
  lookAt,
  meshFromArrays,
  ReflectionProbeVolume,
  sphereMesh,
  Transform,
} from 'scarp';
import { describe, expect, test } from 'vitest';
import { countDrawn } from '../../support/drawn.js';
import {
  BLACK,
  BLUE,
  BOX,
  chalk,
  difference,
  expectColor,
  GREEN,
  glowing,
  RED,
  SKY,
  useStudio,
  WHITE,
} from '../../support/gpu.js';

const studio = useStudio();
const counter = (name) => studio.app.profiler.counters.get(name);
const BOXES = [{ levels: [{ mesh: BOX, error: 0 }] }];
const UNLIT = { unlit: true };

function instancesOf(list) {
  const instances = new Float32Array(INSTANCE.stride * list.length);
  for (const [
    index,
    { position, rotation = [0, 0, 0, 1], scale = [1, 1, 1], tint = WHITE, shape = 0 },
  ] of list.entries()) {
    instances.set([...position, ...rotation, ...scale, ...tint, shape], INSTANCE.stride * index);
  }
  return instances;
}

const scatter = (list, values = {}, pose = {}) =>
  studio.world.spawn(
    Transform(pose),
    InstancedMesh({ shapes: BOXES, material: UNLIT, instances: instancesOf(list), ...values }),
  );

describe('meshes', () => {
  test('entities that share a mesh and a material share their memory and their draw call', async () => {
    const material = glowing(RED);
    studio.box([0, 0, 0], [1, 1, 1], material);
    await studio.shoot();
    const calls = counter('drawCalls');
    for (let index = 0; index < 200; index++) studio.box([index / 50 - 2, 1, 0], [0.3, 0.3, 0.3], material);
    expectColor((await studio.next()).at([1.5, 1, 0]), RED, 0.3);
    expect(counter('drawCalls')).toBe(calls);
  });

  test('what is out of view is not drawn', async () => {
    await studio.shoot();
    const calls = counter('drawCalls');
    for (const position of [
      [0, 0, 20],
      [50, 0, 0],
      [0, 50, 0],
    ])
      studio.box(position, [1, 1, 1], glowing(RED));
    await studio.next();
    expect(counter('drawCalls')).toBe(calls);
  });

  test('a hidden mesh is uploaded, and all of it is freed when its last user goes', async () => {
    await studio.shoot();
    const before = counter('gpuBytes');
    const image = { width: 64, height: 64, data: new Uint8Array(4 * 64 * 64) };
    const geometry = sphereMesh();
    const users = [0, 1].map(() =>
      studio.box([0, 0, 0], [1, 1, 1], { baseColorTexture: { image } }, { geometry, visible: false }),
    );
    expectColor((await studio.next()).at([0, 0, 0]), SKY);
    const held = counter('gpuBytes') - before;
    expect(held).toBeGreaterThan(geometry.positions.byteLength + image.data.length);
    studio.world.despawn(users[0]);
    await studio.next();
    expect(counter('gpuBytes') - before).toBeGreaterThan(0.95 * held);
    studio.world.despawn(users[1]);
    await studio.next();
    expect(counter('gpuBytes')).toBe(before);
  });

  test('only a matrix that changed is uploaded, even when the camera moves', async () => {
    const material = glowing(RED);
    const boxes = Array.from({ length: 300 }, (_, index) => studio.box([index, 0, 0], [1, 1, 1], material));
    await studio.shoot();
    const { objects } = studio.renderer().scene.meshes;
    studio.look([5000, 2, 6], [5000, 0, 0]);
    await studio.next();
    expect(objects.uploadedBytes).toBe(0);
    studio.world.set(boxes[150], Transform, { position: [5000, 0, 0] });
    expectColor((await studio.next()).at([5000, 0, 0]), RED);
    expect(objects.uploadedBytes).toBe(64);
  });

  test('a scene a centimetre across looks the same 1,000 km out', async () => {
    const pictures = [];
    for (const x of [0, 1e6 + 0.123]) {
      const box = studio.box([x + 0.003, 0, 0], [0.01, 0.01, 0.01], glowing(RED));
      studio.look([x, 0.02, 0.12], [x, 0, 0]);
      pictures.push((await studio.shoot(1)).pixels());
      studio.world.despawn(box);
    }
    expect(pictures[0].filter((color) => color[0] === 1).length).toBeGreaterThan(50);
    expect(pictures[0].filter((color, at) => difference(color, pictures[1][at]) > 0.01).length).toBeLessThan(3);
  });

  test('a mesh that fades in and one that fades out cover each pixel exactly once', async () => {
    studio.settings.antialias = false;
    studio.box([0, 0, -3], [60, 60, 1], glowing(RED), { fade: 0.3 });
    scatter([{ position: [0, 0, -2], scale: [60, 60, 1], tint: GREEN }], { fade: 0.3 - 1 });
    const pixels = (await studio.shoot()).pixels();
    for (const [red, green, blue] of pixels) expect([red + green, blue]).toEqual([1, 0]);
    expect(pixels.filter(([red]) => red === 1).length / pixels.length).toBeCloseTo(0.3, 1);
  });

  test('a surface function gets the world position, its parameters and its textures', async () => {
    const wgsl = `fn surface(input: SurfaceInput, base: Surface) -> Surface {
      var look = base;
      look.emissive = vec3f(fract(input.tiled.x), input.position.x * parameters[1].x, textureSample(texture0, repeatSampler, input.uv).b);
      return look;
    }`;
    const image = { width: 1, height: 1, data: Uint8Array.of(0, 0, 51, 255) };
    const surface = { wgsl, parameters: [0, 0, 0, 0, 1 / 32000], textures: [{ image, srgb: false }] };
    studio.floor({ ...glowing(BLACK), surface }, { position: [16000, 0, 0] });
    studio.look([16000, 1, 1], [16000, 0, 0]);
    expectColor((await studio.shoot()).at([16000.25, 0, 0]), [0.25, 0.5, 0.2], 0.02);
  });

  test('an image that is wider than a texture may be is drawn from a smaller copy', async () => {
    const width = 16_385;
    const data = new Uint8Array(4 * width).map((_, at) => (at % 4 === (at < 2 * width ? 0 : 1) ? 255 : 0));
    studio.floor({ ...glowing([1, 1, 1]), emissiveTexture: { image: { width, height: 1, data } } }, { size: 4 });
    const picture = await studio.shoot();
    expectColor(picture.at([-1, 0, 0]), [1, 0, 0]);
    expectColor(picture.at([1, 0, 0]), [0, 1, 0]);
  });

  test('a texture is placed by its transform, and from afar is the mean of its light', async () => {
    studio.settings.antialias = false;
    const image = { width: 2, height: 1, data: Uint8Array.of(255, 0, 0, 255, 0, 255, 0, 255) };
    const tile = (x, transform) =>
      studio.floor(
        { unlit: true, baseColorTexture: { image, filter: 'nearest', transform } },
        { position: [x, 0, 0], size: 2 },
      );
    tile(-2, { offset: [0.5, 0] });
    tile(0, {});
    tile(2, { scale: [999, 999] });
    const picture = await studio.shoot();
    for (const [x, color] of [
      [-2.5, GREEN],
      [-1.5, RED],
      [-0.5, RED],
      [0.5, GREEN],
      [2, [0.5, 0.5, 0]],
    ]) {
      expectColor(picture.at([x, 0, 0]), color);
    }
  });

  test('a normal map tilts towards rising u and falling v, with tangents or without', async () => {
    studio.settings.view = 'normals';
    const material = { normalTexture: { image: { width: 1, height: 1, data: Uint8Array.of(189, 204, 209, 255) } } };
    const triangle = { positions: [0, 0, 0, 2, 0, 0, 0, 2, 0], uvs: [0, 1, 1, 1, 0, 0] };
    const tangents = [1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1];
    studio.box([-2, 0, 0], [1, 1, 1], material, { geometry: meshFromArrays(triangle) });
    studio.box([1, 0, 0], [1, 1, 1], material, { geometry: meshFromArrays({ ...triangle, tangents }) });
    const picture = await studio.shoot();
    for (const x of [-1.5, 1.5]) expectColor(picture.at([x, 0.5, 0]), [189 / 255, 204 / 255, 209 / 255], 0.02);
  });

  test('a mesh whose arrays disagree is refused', async () => {
    studio.box([0, 0, 0], [1, 1, 1], {}, { geometry: { ...BOX, normals: new Float32Array(3) } });
    await expect(studio.shoot()).rejects.toMatchObject({
      code: 'bad-input',
      message: expect.stringContaining('normals'),
    });
  });
});

describe('instances', () => {
  test.each([1, -1])(
    'look as plain meshes do, in light, shadow, rays and probes, under a scale of %d',
    async (flip) => {
      studio.world.spawn(Transform({ rotation: lookAt([1, 2, 1], [0, 0, 0]) }), DirectionalLight({ intensity: 2 }));
      studio.world.spawn(Transform({ position: [0, 2, 2] }), ReflectionProbeVolume({ size: [20, 4, 20] }));
      studio.floor({ baseColor: [0.8, 0.8, 0.8], metallic: 0.7, roughness: 0.1 });
      const turn = (sign) => [0, sign * Math.sin(0.3), 0, Math.cos(0.3)];
      const list = [
        { position: [-1.5, 0.5, 0], rotation: turn(1), scale: [1, 1, 2], tint: RED },
        { position: [1.5, 1, 0], scale: [1, 2, 1], tint: GREEN },
        { position: [0, 4.5, -1], scale: [6, 1, 3], tint: BLUE },
      ];
      const group = scatter(list, { material: chalk() }, { scale: [flip, 1, 1] });
      const instanced = (await studio.shoot(4)).pixels();
      studio.world.despawn(group);
      for (const {
        position: [x, y, z],
        rotation,
        scale,
        tint,
      } of list) {
        const box = studio.box([flip * x, y, z], [flip * scale[0], scale[1], scale[2]], chalk(tint));
        if (rotation) studio.world.set(box, Transform, { rotation: turn(flip) });
      }
      const plain = (await studio.shoot(4)).pixels();
      expect(plain.filter(([red, green]) => red > 4 * green).length).toBeGreaterThan(200);
      expect(plain.filter((color, at) => difference(color, instanced[at]) > 0.05).length).toBeLessThan(20);
    },
  );

  test('take the same draw calls however many instances and entities there are, and free their memory', async () => {
    const row = (count, y) =>
      Array.from({ length: count }, (_, index) => ({
        position: [(4 * index) / count - 2, y, 0],
        scale: [0.3, 0.2, 0.2],
        tint: RED,
      }));
    const first = scatter(row(10, -1));
    await studio.shoot();
    const calls = counter('drawCalls');
    const more = Array.from({ length: 30 }, (_, index) => scatter(row(200, index / 20)));
    const picture = await studio.next(2);
    expect(counter('drawCalls')).toBe(calls);
    for (const y of [-1, 0.1, 1.4]) expectColor(picture.at([0, y, 0]), RED);
    const most = counter('gpuBytes');
    for (const entity of [first, ...more.slice(0, -1)]) studio.world.despawn(entity);
    const left = await studio.next(2);
    expectColor(left.at([0, 1.45, 0]), RED);
    expectColor(left.at([0, 0.5, 0]), SKY);
    expect(most - counter('gpuBytes')).toBeGreaterThan(4000 * 4 * INSTANCE.stride);
  });

  test('are drawn when they take more workgroups than one row of a dispatch holds', async () => {
    const behindCamera = Array(4095).fill({ position: [0, 0, 1000] });
    const instances = instancesOf([...behindCamera, { position: [0, 0, 0], tint: RED }]);
    // 1,025 entities of 64 workgroups each, where a row holds 65,535.
    for (let index = 0; index < 1024; index++) scatter([], { instances }, { position: [-2, 0, 0] });
    scatter([], { instances }, { position: [2, 0, 0] });
    const picture = await studio.next();
    for (const x of [-2, 2]) expectColor(picture.at([x, 0, 0]), RED);
  });

  const painted = (color) => ({
    ...BOX,
    colors: Float32Array.from({ length: (4 * BOX.positions.length) / 3 }, (_, at) => color[at % 4] ?? 1),
  });

  test('use their own shape, at the coarsest level whose error is too small to see', async () => {
    const shapes = [
      {
        levels: [
          { mesh: painted(RED), error: 0 },
          { mesh: painted(GREEN), error: 0.5 },
        ],
      },
      { levels: [{ mesh: painted(BLUE), error: 0 }] },
    ];
    studio.look([0, 0, 0], [0, 0, -1]);
    scatter([{ position: [-2, 0, -5] }, { position: [0, 0, -22] }, { position: [2, 0, -5], shape: 1 }], { shapes });
    const picture = await studio.shoot();
    expectColor(picture.at([-2, 0, -5]), RED);
    expectColor(picture.at([0, 0, -22]), GREEN);
    expectColor(picture.at([2, 0, -5]), BLUE);
  });

  test('are culled behind a mesh, and not when they peep out or stand in front', async () => {
    studio.look([0, 0, 6], [0, 0, 0]);
    studio.box([0, 0, 0], [5, 4, 0.1], glowing(BLUE));
    const small = { scale: [0.6, 0.6, 0.6], tint: RED };
    const hidden = Array.from({ length: 20 }, (_, index) => ({ ...small, position: [index / 10 - 1, 0, -3] }));
    scatter([...hidden, { ...small, position: [3.8, 0, -3] }, { ...small, position: [0, 0, 1] }], {
      shapes: [...BOXES],
    });
    expect((await countDrawn(studio)).get(BOX.indices.length)).toEqual({ direct: 1, indirect: 2 });
    const picture = await studio.next();
    expectColor(picture.at([4, 0, -2.7]), RED);
    expectColor(picture.at([0, 0, 1]), RED);
  });

  test('with a shape that does not exist are refused', async () => {
    scatter([{ position: [0, 0, 0], shape: 1 }]);
    await expect(studio.shoot()).rejects.toThrow('Instance 0 of an InstancedMesh');
  });
});
