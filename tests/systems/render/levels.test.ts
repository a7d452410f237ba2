import { INSTANCE, InstancedMesh, Mesh, meshFromArrays, sphereMesh, Transform } from 'scarp';
import { loadModel, spawnModel } from 'scarp/models';
import { describe, expect, test } from 'vitest';
import { simplify } from '../../../assets/formats/models/simplify.js';
import { savedGltf } from '../../assets/formats/files.js';
import { countDrawn } from '../../support/drawn.js';
import { difference, useStudio } from '../../support/gpu.js';

const studio = useStudio();
const BALL = sphereMesh({ segments: 96 });

function loadBall() {
  const primitives = [{ attributes: { POSITION: 0, NORMAL: 1 }, indices: 2 }];
  const accessors = [
    ['VEC3', BALL.positions],
    ['VEC3', BALL.normals],
    ['SCALAR', BALL.indices],
  ];
  return loadModel(savedGltf({ meshes: [{ primitives }] }, accessors));
}

/** The indices that a frame draws for each copy. */
async function indicesEach() {
  const counts = [...(await countDrawn(studio))].map(([indices, { direct, indirect }]) => [indices, direct + indirect]);
  const sum = (pick) => counts.reduce((total, count) => total + pick(count), 0);
  return sum(([indices, copies]) => indices * copies) / sum(([, copies]) => copies);
}

describe('a loaded model', () => {
  const placers = {
    alone: (model) => spawnModel(studio.world, model),
    'in a crowd': (model) => Array.from({ length: 800 }, () => spawnModel(studio.world, model)),
    'as an instance': ({ nodes: [{ parts }] }) => {
      const instances = new Float32Array(INSTANCE.stride);
      instances.set([0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1]);
      const shapes = [{ levels: [{ mesh: parts[0].mesh, error: 0 }] }];
      studio.world.spawn(Transform(), InstancedMesh({ shapes, instances }));
    },
  };

  test.each(Object.keys(placers))('has fewer triangles the smaller it is on screen, %s', async (name) => {
    placers[name](await loadBall());
    studio.look([0, 0, 5], [0, 0, 0], 20);
    const far = await indicesEach();
    studio.look([0, 0, 5], [0, 0, 0], 1);
    expect(far).toBeLessThan(BALL.indices.length / 30);
    expect(await indicesEach()).toBeGreaterThan(3 * far);
  });

  test.each(Object.keys(placers))('keeps the vertices that a vertex function may visibly move, %s', async (name) => {
    const { world } = studio;
    placers[name](await loadBall());
    const wgsl = `fn vertex(input: VertexInput, base: VertexOutput) -> VertexOutput {
      var moved = base;
      moved.offset.y = 0.5 * sin(40.0 * input.local.x);
      return moved;
    }`;
    const material = { vertex: { wgsl, reach: 0.5 } };
    for (const kind of [Mesh, InstancedMesh]) for (const one of world.query(kind)) world.set(one, kind, { material });
    studio.look([0, 0, 5], [0, 0, 0], 10);
    expect(await indicesEach()).toBe(BALL.indices.length);
    studio.look([0, 0, 5], [0, 0, 0], 30);
    expect(await indicesEach()).toBeLessThan(BALL.indices.length / 3);
  });

  test('looks the same as in full detail, and a copy of its mesh keeps that', async () => {
    studio.settings.quality = 'medium';
    const ball = spawnModel(studio.world, await loadBall());
    studio.look([0, 0, 3], [0, 0, 0]);
    expect(await indicesEach()).toBeLessThan(BALL.indices.length / 3);
    const coarse = (await studio.shoot(16)).pixels();
    studio.world.set(ball, Mesh, { geometry: { ...studio.world.get(ball, Mesh).geometry } });
    expect(await indicesEach()).toBe(BALL.indices.length);
    const full = (await studio.shoot(16)).pixels();
    expect(full.filter((color, at) => difference(color, coarse[at]) > 0.1).length).toBeLessThan(10);
  });

  test('that goes before its levels come leaves nothing behind', async () => {
    await studio.shoot();
    const model = await loadBall();
    const ball = spawnModel(studio.world, model);
    studio.app.step();
    expect(studio.renderer().busy).toBe(true);
    studio.world.despawn(ball);
    studio.app.step();
    expect(studio.renderer().busy).toBe(false);
    spawnModel(studio.world, model);
    expect(await indicesEach()).toBeLessThan(BALL.indices.length);
  });
});

describe('simplifying', () => {
  const range = (count) => Array.from({ length: count }, (_, index) => index);

  test('keeps every leaf of a crown of cards', async () => {
    const corners = [0, 0, 1, 0, 1, 1, 0, 0, 1, 1, 0, 1];
    const positions = range(400).flatMap((card) =>
      range(6).flatMap((at) => [corners[2 * at], corners[2 * at + 1], card]),
    );
    expect(await simplify({ mesh: meshFromArrays({ positions }) })).toEqual([]);
  });

  test('keeps the elbow of a straight limb', async () => {
    const [around, along] = [24, 41];
    const vertices = range(around * along).map((at) => [
      (2 * Math.PI * (at % around)) / around,
      Math.floor(at / around),
    ]);
    const positions = vertices.flatMap(([angle, ring]) => [Math.cos(angle), ring / 2, Math.sin(angle)]);
    const indices = range(around * (along - 1)).flatMap((at) => {
      const next = at - (at % around) + ((at + 1) % around);
      return [at, at + around, next, next, at + around, next + around];
    });
    const mesh = meshFromArrays({ positions, indices });
    const joints = Float32Array.from(vertices.flatMap(([, ring]) => [Number(ring > 13), 0, 0, 0]));
    const weights = Float32Array.from(vertices.flatMap(() => [1, 0, 0, 0]));
    const [, level] = await simplify({ mesh, deformation: { influences: [{ joints, weights }], targets: [] } });
    const spans = range(level.indices.length / 3)
      .map((triangle) =>
        [...level.indices.subarray(3 * triangle, 3 * triangle + 3)].map((vertex) => vertices[vertex][1]),
      )
      .filter((rings) => Math.min(...rings) <= 13 && Math.max(...rings) > 13)
      .map((rings) => Math.max(...rings) - Math.min(...rings));
    expect(level.indices.length).toBeLessThan(indices.length / 8);
    expect(new Set(spans)).toEqual(new Set([1]));
  });
});
