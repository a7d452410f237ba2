import {
  DirectionalLight,
  InstancedMesh,
  lookAt,
  Mesh,
  ReflectionProbeVolume,
  RenderFeatures,
  screenEffect,
  Transform,
} from 'scarp';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { CurrentSession } from '../../../systems/render/session.js';
import {
  BLACK,
  BLUE,
  BOX,
  chalk,
  expectColor,
  GREEN,
  glowing,
  RED,
  SKY,
  silver,
  useStudio,
} from '../../support/gpu.js';

const studio = useStudio();
const SHAPES = [{ levels: [{ mesh: BOX, error: 0 }] }];
const instancesAt = (...positions) =>
  Float32Array.from(positions.flatMap((at) => [...at, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 0]));

const changing = (statement, more = {}) => ({
  reach: 50,
  wgsl: `fn vertex(input: VertexInput, base: VertexOutput) -> VertexOutput { var moved = base; ${statement}; return moved; }`,
  ...more,
});
const moving = (offset, more) => changing(`moved.offset = ${offset}`, more);
const shifted = (parameters) => moving('parameters[0].xyz', { parameters });

/** Moves along x by `step` metres in each frame, from the next frame on. */
async function sliding(step) {
  const times = [];
  const remove = studio.world
    .resource(RenderFeatures)
    .add(() => [{ name: 'clock', phase: 'prepare', run: ({ time }) => times.push(time) }]);
  await studio.next(2).finally(remove);
  const parameters = [times[1], step / (times[1] - times[0])];
  return moving('vec3f((input.time - parameters[0].x) * parameters[0].y, 0.0, 0.0)', { parameters });
}

function shadowPassesIn(work) {
  const passes = vi.spyOn(studio.world.resource(CurrentSession).renderer.gpu, 'renderPass');
  return work()
    .then(() => passes.mock.calls.filter(([name]) => name === 'shadows').length)
    .finally(() => passes.mockRestore());
}

function sunlitFloor(size = 60) {
  studio.setSky({ color: BLACK });
  studio.floor(chalk(), { size });
  studio.world.spawn(
    Transform({ rotation: lookAt([0, 1, 1e-3], [0, 0, 0]) }),
    DirectionalLight({ intensity: Math.PI }),
  );
}

describe.each([
  ['a Mesh', (position, material) => studio.box(position, [1, 1, 1], material)],
  [
    'an InstancedMesh',
    (position, material) =>
      studio.world.spawn(Transform(), InstancedMesh({ shapes: SHAPES, instances: instancesAt(position), material })),
  ],
])('the vertex function of %s', (_, spawnCube) => {
  test('brings it into view from outside the frustum, and from behind a wall', async () => {
    studio.look([0, 0, 6], [0, 0, 0]);
    studio.box([2, 0, 0], [3, 3, 0.1], glowing(BLUE));
    spawnCube([-40, 0, 0], { ...glowing(RED), vertex: shifted([38, 0, 0]) });
    spawnCube([3, 0, -4], { ...glowing(GREEN), vertex: shifted([-3, 0, 4]) });
    const picture = await studio.shoot();
    expectColor(picture.at([-2, 0, 0.5]), RED);
    expectColor(picture.at([0, 0, 0.5]), GREEN);
  });

  test('moves it no further than its reach', async () => {
    spawnCube([0, 0, 0], { ...glowing(RED), vertex: { ...shifted([30, 0, 0]), reach: 2 } });
    expectColor((await studio.shoot()).at([2, 0, 0.5]), RED);
  });

  test('moves its shadow, which stays cached while time is not read', async () => {
    sunlitFloor();
    spawnCube([0, 2, 0], { vertex: shifted([2, 0, 0]) });
    const picture = await studio.shoot(3);
    expect(picture.at([2, 0, 0])[0]).toBeLessThan(0.1);
    expect(picture.at([0, 0, 0])[0]).toBeGreaterThan(0.8);
    expect(await shadowPassesIn(() => studio.next(2))).toBe(0);
  });

  test('moves its shadow with time alone', async () => {
    sunlitFloor();
    studio.settings.antialias = false;
    spawnCube([-2, 2, 0], { vertex: await sliding(0.5) });
    expect((await studio.next(2)).at([-1, 0, 0])[0]).toBeLessThan(0.1);
    const later = await studio.next(6);
    expect(later.at([-1, 0, 0])[0]).toBeGreaterThan(0.8);
    expect(later.at([2, 0, 0])[0]).toBeLessThan(0.1);
  });

  test('gives motion vectors that lead to where it was', async () => {
    studio.look([0, 0, 6], [0, 0, 0], 9);
    spawnCube([0, 0, 0], { vertex: await sliding(0.25) });
    const wgsl = 'fn effect(uv: vec2f) -> vec3f { return vec3f(-16.0 * motionAt(uv).x); }';
    onTestFinished(
      studio.world.resource(RenderFeatures).add(screenEffect({ name: 'metres moved', reads: ['gbuffer'], wgsl })),
    );
    expect((await studio.next(4)).at([1, 0, 0.5])[0]).toBeCloseTo(0.25, 2);
  });

  test('is seen by a probe', async () => {
    studio.look([0, 0, 6], [0, 0, 0]);
    studio.box([0, 0, 0], [2, 2, 0.1], silver());
    studio.world.spawn(Transform({ position: [0, 0, 5] }), ReflectionProbeVolume({ size: [12, 12, 12] }));
    spawnCube([30, 0, 8], { ...glowing(RED), vertex: shifted([-30, 0, 0]) });
    expectColor((await studio.shoot()).at([0, 0, 0]), RED);
  });

  test('knows the origin and the mesh’s own space, reads a texture, and sets the colour', async () => {
    const textures = [{ image: { width: 1, height: 1, data: Uint8Array.of(0, 0, 51, 255) }, srgb: false }];
    const blue = 'textureSampleLevel(vertexTexture0, repeatSampler, input.uv, 0.0).b';
    const vertex = changing(`moved.color = vec4f(input.origin.x / 4.0, input.local.z, ${blue}, 1.0)`, { textures });
    spawnCube([1, 0, 1], { unlit: true, vertex });
    expectColor((await studio.shoot()).at([1, 0, 1.5]), [0.25, 0.5, 0.2], 0.01);
  });
});

test('a vertex function turns the normal', async () => {
  studio.settings.view = 'normals';
  studio.floor({ vertex: changing('moved.normal = vec3f(3.0, 4.0, 0.0)') });
  expectColor((await studio.shoot()).at([0, 0, 0]), [0.8, 0.9, 0.5], 0.01);
});

test('a cut-out that changes with time takes its shadow along', async () => {
  sunlitFloor();
  studio.settings.antialias = false;
  const { parameters } = await sliding(1);
  const wgsl = `fn surface(input: SurfaceInput, base: Surface) -> Surface {
    var look = base;
    look.alpha = f32((input.time - parameters[0].x) * parameters[0].y < 3.5);
    return look;
  }`;
  studio.box([0, 2, 0], [1, 1, 1], { alphaMode: 'mask', surface: { wgsl, parameters } });
  expect((await studio.next(2)).at([0, 0, 0])[0]).toBeLessThan(0.1);
  expect((await studio.next(4)).at([0, 0, 0])[0]).toBeGreaterThan(0.8);
});

test('something that sways redraws only the cascades in which that shows', async () => {
  sunlitFloor(2000);
  const passesWith = async (position, reach) => {
    const cube = studio.box(position, [4, 4, 4], { vertex: moving('vec3f(sin(input.time), 0.0, 0.0)', { reach }) });
    await studio.shoot(4);
    return shadowPassesIn(() => studio.next(2)).finally(() => studio.world.despawn(cube));
  };
  // Of three cascades, the last is drawn in alternate frames. Half a texel of the second is over 0.1 m.
  expect(await passesWith([0, 2, 0], 3)).toBe(5);
  expect(await passesWith([0, 2, -700], 3)).toBe(1);
  expect(await passesWith([0, 2, 0], 0.05)).toBe(2);
});

test.each([0, 100])(
  'a caster that leaves every cascade takes its shadow along, among %i others that move',
  async (count) => {
    sunlitFloor(2000);
    studio.settings.antialias = false;
    const others = Array.from({ length: count }, () => studio.box([0, 2, -900], [1, 1, 1], {}));
    const cube = studio.box([0, 2, 0], [1, 1, 1], {});
    for (const x of [0, 2]) {
      studio.world.set(cube, Transform, { position: [x, 2, 0] });
      expect((await studio.shoot(3)).at([x, 0, 0])[0]).toBeLessThan(0.1);
    }
    for (const entity of [...others, cube]) studio.world.set(entity, Transform, { position: [900, 2, -900] });
    expect((await studio.next()).at([2, 0, 0])[0]).toBeGreaterThan(0.8);
  },
);

describe('values', () => {
  const wgsl = `fn surface(input: SurfaceInput, base: Surface) -> Surface {
    var look = base;
    look.emissive = input.values.rgb;
    return look;
  }`;
  const colored = { ...glowing(BLACK), surface: { wgsl } };
  const raised = { ...colored, vertex: moving('vec3f(0.0, input.values.w, 0.0)') };
  const instances = instancesAt([-2, 0, 0], [2, 0, 0]);

  test('differ between instances, and between entities that share the instances', async () => {
    const spawn = (y, more) =>
      studio.world.spawn(
        Transform({ position: [0, y, 0] }),
        InstancedMesh({ shapes: SHAPES, instances, material: raised, ...more }),
      );
    const first = spawn(0, { values: Float32Array.of(...RED, 0, ...GREEN, 1.5) });
    spawn(-1.5, {});
    const picture = await studio.shoot();
    expectColor(picture.at([-2, 0, 0.5]), RED);
    expectColor(picture.at([2, 1.5, 0.5]), GREEN);
    expectColor(picture.at([2, 0, 0.5]), SKY);
    expectColor(picture.at([2, -1.5, 0.5]), BLACK);
    studio.world.set(first, InstancedMesh, { values: Float32Array.of(...BLUE, 0, ...BLUE, 0) });
    expectColor((await studio.next(3)).at([2, 0, 0.5]), BLUE);
  });

  test('that only the surface reads leave the shadows of instances in place', async () => {
    sunlitFloor();
    const values = new Float32Array(8).fill(1);
    studio.world.spawn(
      Transform({ position: [0, 2, 0] }),
      InstancedMesh({ shapes: SHAPES, instances, values, material: colored }),
    );
    const picture = await studio.shoot();
    for (const x of [-2, 2]) expect(picture.at([x, 0, 0])[0]).toBeLessThan(0.1);
  });

  test('differ between the meshes of one draw call, and may change at any time, shadow and all', async () => {
    sunlitFloor();
    const material = { ...colored, vertex: moving('vec3f(input.values.w, 0.0, 0.0)') };
    studio.box([-2, 1.5, 0], [1, 1, 1], material, { values: [...RED, 0] });
    const second = studio.box([0, 1.5, 0], [1, 1, 1], material, { values: [...GREEN, 0] });
    expectColor((await studio.shoot()).at([0, 1.5, 0.5]), GREEN);
    studio.world.set(second, Mesh, { values: [...BLUE, 2] });
    const picture = await studio.next(4);
    expectColor(picture.at([-2, 1.5, 0.5]), RED);
    expectColor(picture.at([2, 1.5, 0.5]), BLUE);
    expect([0, 2].map((x) => picture.at([x, 0, 0])[0] > 0.5)).toEqual([true, false]);
  });

  test('of the wrong length are refused', async () => {
    studio.world.spawn(Transform(), InstancedMesh({ shapes: SHAPES, instances, values: new Float32Array(2) }));
    await expect(studio.shoot()).rejects.toThrow(
      'InstancedMesh.values must hold 4 numbers for each instance: 8, not 2',
    );
  });
});

test('mistakes in a vertex function are named', async () => {
  expect(() => studio.box([0, 0, 0], [1, 1, 1], { vertex: { wgsl: '' } })).toThrow(/material\.vertex\.reach must be/);
  studio.box([0, 0, 0], [1, 1, 1], { name: 'reed', vertex: moving('gust') });
  await expect(studio.next()).rejects.toThrow(/"reed[\s\S]*:1:\d+.*gust/);
});
