import {
  Buoyant,
  CharacterController,
  Collider,
  Mesh,
  planeMesh,
  RigidBody,
  Transform,
  Water,
  WaterSurface,
  waterAt,
} from 'scarp';
import { expect, test } from 'vitest';
import { fieldOf, stage } from './support.js';

const LIQUID = { liquid: { clarity: 2 } };

/** Water at y = 0 over a bed 6 m down. */
async function lake(water = {}) {
  const scene = await stage({ field: fieldOf(() => -6) });
  scene.app.allowMissingPlugin('streaming');
  scene.world.spawn(Transform(), Water(water));
  const raft = (density, { rotation = [0, 0, 0, 1], mass = 1, size = [4, 1, 4], x = 30 } = {}) =>
    scene.world.spawn(
      Transform({ position: [x, 2, 30], rotation }),
      RigidBody(),
      Collider({ size, mass }),
      ...(density ? [Buoyant({ density })] : []),
    );
  return { ...scene, raft };
}

test("a raft displaces its own weight, whatever its mass, and what is denser or isn't buoyant sinks", async () => {
  const { raft, run, place } = await lake();
  const rafts = [raft(0.25, { x: 10 }), raft(0.75, { x: 20, mass: 900 }), raft(2, { x: 30 }), raft(0, { x: 40 })];
  run(10);
  expect(rafts.map((entity) => place(entity)[1])).toEqual([0.25, -0.25, -5.5, -5.5].map((y) => expect.closeTo(y, 1)));
});

test('a tilted raft rights itself, and a thin light board comes to rest', async () => {
  const { world, raft, run, place } = await lake();
  const tilted = raft(0.5, { rotation: [Math.sin(0.4), 0, 0, Math.cos(0.4)] });
  const board = raft(0.05, { size: [1, 0.01, 1], x: 10 });
  run(12);
  const [x, , z] = world.get(tilted, Transform).rotation;
  expect(Math.hypot(x, z)).toBeLessThan(0.01);
  expect(Math.abs(place(board)[1])).toBeLessThan(0.05);
  const rest = place(board)[1];
  run(0.5, () => expect(place(board)[1]).toBeCloseTo(rest, 3));
});

test('a float rides the waves', async () => {
  const { world, raft, run, place } = await lake({ waves: 1.5 });
  const float = raft(0.5, { size: [0.6, 0.6, 0.6] });
  run(5);
  const [heights, gaps] = [[], []];
  run(10, () => {
    const [x, y, z] = place(float);
    heights.push(y);
    gaps.push(Math.abs(y - waterAt(world, x, z, 5 + heights.length / 60).level));
  });
  expect(Math.max(...heights) - Math.min(...heights)).toBeGreaterThan(1);
  expect(Math.max(...gaps)).toBeLessThan(0.3);
});

test("a mesh's flow carries a ball and a swimmer, who wades where it is shallow", async () => {
  const { world, run, place, ball, character } = await stage({ field: fieldOf((_, z) => (z > 50 ? 0.5 : -6)) });
  const geometry = { ...planeMesh(), uvs2: new Float32Array([2, 0, 2, 0, 2, 0, 2, 0]) };
  const placed = Transform({ position: [32, 1, 32], scale: [64, 1, 64] });
  world.spawn(placed, Mesh({ geometry, material: LIQUID }), WaterSurface());
  const [float, swimmer, wader] = [ball([5, 1, 10]), character([5, 0, 20]), character([5, 0.6, 58])];
  for (const entity of [float, swimmer, wader]) world.add(entity, Buoyant({ density: 0.75 }));
  run(8);
  expect(world.get(float, RigidBody).velocity[0]).toBeCloseTo(2, 1);
  expect(world.get(swimmer, CharacterController).velocity[0]).toBeCloseTo(2, 1);
  expect(place(swimmer)[1]).toBeCloseTo(1 - 0.75 * 1.8, 1);
  expect(place(wader)).toEqual([5, 0.5, 58].map((part) => expect.closeTo(part, 1)));
});

test('only a sea goes past the map, and a place must be finite', async () => {
  expect(waterAt((await lake()).world, -50, 5, 0)).toBeNull();
  const { world } = await lake({ sea: true });
  expect(waterAt(world, -50, 5, 0).level).toBe(0);
  expect(() => waterAt(world, Number.NaN, 0, 0)).toThrow(/waterAt/);
});
