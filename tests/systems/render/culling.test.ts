// Meshes in numbers that the GPU culls.
import { DirectionalLight, lookAt, Mesh, Parent, Still, seededRandom, Transform } from 'scarp';
import { describe, expect, test, vi } from 'vitest';
import { countDrawn } from '../../support/drawn.js';
import { BLUE, BOX, chalk, difference, expectColor, GREEN, glowing, RED, SKY, useStudio } from '../../support/gpu.js';

const studio = useStudio();
const CROWD = 600;
const range = (count) => Array.from({ length: count }, (_, index) => index);
const boxesDrawn = async () => (await countDrawn(studio)).get(BOX.indices.length) ?? { direct: 0, indirect: 0 };
/** So many boxes out of the way, but in view, that their batch is left to the GPU. */
const crowd = (material, more) =>
  range(CROWD).map((index) => studio.box([index / 150 - 2, 2.2, 0], [0.1, 0.1, 0.1], material, more));

describe('many meshes of one batch', () => {
  test('are drawn only where they are in the frustum', async () => {
    studio.look([0, 0, 10], [0, 0, 0], 9);
    const material = glowing(RED);
    for (const index of range(40_000)) {
      studio.box([0.5 * (index % 200) - 49.75, 0.5 * Math.floor(index / 200) - 49.75, 0], [0.1, 0.1, 0.1], material);
    }
    expect(await boxesDrawn()).toEqual({ direct: 0, indirect: 32 * 18 });
  });

  test('are left out behind a wall, and are there in the frame in which it goes', async () => {
    studio.settings.antialias = false;
    studio.look([0, 0, 6], [0, 0, 0]);
    const wall = studio.box([0, 0, 0], [5, 4, 0.1], glowing(BLUE));
    const material = glowing(RED);
    for (const index of range(CROWD)) studio.box([index / 300 - 1, 0, -3], [0.3, 0.3, 0.3], material);
    studio.box([3.9, 0, -3], [0.6, 0.6, 0.6], material);
    expect(await boxesDrawn()).toEqual({ direct: 1, indirect: 1 });
    expectColor((await studio.next()).at([4.05, 0, -2.7]), RED);
    studio.world.despawn(wall);
    expectColor((await studio.next()).at([0, 0, -3]), RED);
  });

  test('hide each other', async () => {
    studio.look([0, 0, 6], [0, 0, 0]);
    const material = chalk();
    studio.box([0, 0, 0], [30, 30, 1], material);
    for (const index of range(5000)) studio.box([0, 0, -5 - index / 500], [0.5, 0.5, 0.5], material);
    expect((await boxesDrawn()).indirect).toBeLessThanOrEqual(256);
  });

  test.each([1, CROWD])('are left out when %d are far under a pixel, unless they glow', async (count) => {
    const specks = (material) => range(count).map(() => studio.box([0, 0, 0], [0.01, 0.01, 0.01], material));
    specks(chalk());
    expect(await boxesDrawn()).toEqual({ direct: 0, indirect: 0 });
    specks(glowing(RED));
    const { direct, indirect } = await boxesDrawn();
    expect(direct + indirect).toBe(count);
  });

  test('cast the shadows of those out of view, before and after they move', async () => {
    studio.setSky({ color: [0, 0, 0] });
    studio.world.spawn(Transform({ rotation: lookAt([0, 1, 0], [0, 0, 0]) }), DirectionalLight({ intensity: 3 }));
    studio.floor(chalk());
    const material = chalk();
    const roof = range(CROWD).map(() => studio.box([-2, 12, 0], [1.5, 1, 1.5], material));
    const lit = (picture) => [-2, 0, 2].map((x) => picture.at([x, 0, 0])[0] > 0.3);
    expect(lit(await studio.shoot(4))).toEqual([false, true, true]);
    for (const x of [0, 2]) {
      for (const box of roof) studio.world.set(box, Transform, { position: [x, 12, 0] });
      expect(lit(await studio.next(8))).toEqual([true, x !== 0, x !== 2]);
    }
  });

  test('are blended, whichever pass culled them', async () => {
    studio.floor(glowing(BLUE), { position: [0, -1, 0] });
    const material = { unlit: true, baseColor: [1, 0, 0, 0.5], alphaMode: 'blend' };
    crowd(material);
    studio.box([0, 0, 0], [0.5, 0.5, 0.5], material);
    expectColor((await studio.shoot()).at([0, 0, 0]), [0.5, 0, 0.5]);
  });

  test('keep one that shear has stretched into view', async () => {
    studio.look([0, 0, 10], [0, 0, 0], 6);
    const material = glowing(RED);
    crowd(material);
    const parent = studio.world.spawn(Transform({ position: [40, 0, 0], scale: [50, 1, 1] }));
    const rotation = [0, 0, Math.sin(Math.PI / 8), Math.cos(Math.PI / 8)];
    studio.world.spawn(Transform({ rotation }), Parent({ entity: parent }), Mesh({ geometry: BOX, material }));
    studio.world.set(parent, Transform, { position: [37, 0, 0], scale: [50, 8, 1] });
    expectColor((await studio.shoot()).at([4.5, 0, 0]), RED);
  });

  test('are not hidden by one of them that is nowhere', async () => {
    const material = glowing(RED);
    const [first, second] = crowd(material);
    studio.box([0, 0, 0], [1, 1, 1], material);
    const { position } = studio.world.store(Transform);
    position[3 * first] = Number.NaN;
    position[3 * second] = Infinity;
    expectColor((await studio.shoot()).at([0, 0, 0]), RED);
  });
});

test('the shadow of a thing that shrinks to nothing goes, among more movers than are noted one by one', async () => {
  studio.settings.antialias = false;
  studio.setSky({ color: [0, 0, 0] });
  studio.world.spawn(Transform({ rotation: lookAt([0, 1, 0], [0, 0, 0]) }), DirectionalLight({ intensity: 3 }));
  studio.floor(chalk());
  const material = chalk();
  const specks = range(100).map(() => studio.box([0, 12, 0], [1e-4, 1e-4, 1e-4], material));
  const roof = studio.box([0, 12, 0], [2, 1, 2], material);
  const shift = (y) => [...specks, roof].map((box) => studio.world.set(box, Transform, { position: [0, y, 0] }));
  // It keeps the scene's bounds, and so the cascades, where they are.
  studio.box([20, 20, 0], [1, 1, 1], material);
  await studio.shoot();
  shift(11);
  expect((await studio.next(4)).at([0, 0, 0])[0]).toBeLessThan(0.1);
  shift(12);
  studio.world.set(roof, Transform, { scale: [1e-4, 1e-4, 1e-4] });
  expect((await studio.next(4)).at([0, 0, 0])[0]).toBeGreaterThan(0.3);
});

test('meshes with a material each are found without a look at those far away, as they come, move and go', async () => {
  const { world } = studio;
  studio.look([0, 0, 10], [0, 0, 0], 9);
  const boxes = range(3000).map((index) => studio.box([index - 0.5, 0, 0], [0.5, 0.5, 0.5], glowing(RED)));
  expect((await boxesDrawn()).direct).toBe(9);
  const { scene } = studio.renderer();
  const glows = vi.fn(() => true);
  for (const box of boxes)
    Object.defineProperty(scene.meshes.index.leaves[box].owner.batch.material, 'glows', { get: glows });
  await studio.next();
  expect(glows.mock.calls.length).toBeLessThan(600);

  for (const box of boxes.splice(0, 4)) world.despawn(box);
  world.set(boxes.pop(), Transform, { position: [-3, 0, 0] });
  studio.box([-5, 0, 0], [0.5, 0.5, 0.5], glowing(GREEN));
  expect((await boxesDrawn()).direct).toBe(7);
  expect(scene.bounds()).toEqual({ min: [-5.25, -0.25, -0.25], max: [2997.75, 0.25, 0.25] });
});

test('more movers than one upload holds all reach their places', async () => {
  studio.settings.antialias = false;
  const material = glowing(RED);
  const boxes = range(70_000).map(() => studio.box([0, 0, 100], [1, 1, 1], material));
  await studio.next();
  const { position } = studio.world.store(Transform);
  for (const box of boxes) position[3 * box + 2] = 101;
  const ends = [Math.min(...boxes), Math.max(...boxes)];
  for (const [index, box] of ends.entries()) position.set([4 * index - 2, 0, 0], 3 * box);
  const picture = await studio.next();
  for (const x of [-2, 2]) expectColor(picture.at([x, 0, 0]), RED);
  expectColor(picture.at([0, 0, 0]), SKY);
});

test('a move in a frame that the GPU refused is not lost', async () => {
  studio.settings.antialias = false;
  const box = studio.box([-2, 0, 0], [1, 1, 1], glowing(RED));
  await studio.shoot();
  const { gpu } = studio.renderer();
  const stop = studio.app.addSystem('late', 'mistake', () => {
    gpu.encoder.clearBuffer(gpu.device.createBuffer({ size: 4, usage: 8 }), 0, 64);
  });
  studio.world.set(box, Transform, { position: [2, 0, 0] });
  await expect(studio.next()).rejects.toMatchObject({ code: 'gpu' });
  stop();
  expectColor((await studio.next()).at([2, 0, 0]), RED);
});

test.each([1, 2])('after any changes, each cell shows what its entity asks for (seed %d)', async (seed) => {
  const [columns, rows] = [40, 22];
  const random = seededRandom(seed);
  const pick = (list) => list[Math.floor(random() * list.length)];
  const { world } = studio;
  studio.settings.antialias = false;
  studio.look([0, 0, 10], [0, 0, 0], 22.5);
  const materials = [RED, RED, GREEN].map(glowing);
  const placeOf = (cell) => [(cell % columns) - columns / 2 + 0.5, Math.floor(cell / columns) - rows / 2 + 0.5, 0];
  const cells = range(columns * rows).map(() => undefined);
  const changes = [
    (entity) => world.set(entity, Mesh, { material: pick(materials) }),
    (entity) => world.set(entity, Mesh, { visible: random() < 0.8 }),
    (entity) => world.set(entity, Mesh, { fade: pick([0, 1, 1, 1, -1]) }),
    (entity) => world.set(entity, Transform, { scale: [pick([-0.9, 0.9]), 0.9, 0.9] }),
    (entity) => {
      if (!world.has(entity, Still)) world.store(Mesh).visible[entity] ^= 1;
    },
    (entity) => (world.has(entity, Still) ? world.remove(entity, Still) : world.add(entity, Still())),
    (entity, cell) => {
      const other = Math.floor(random() * cells.length);
      [cells[cell], cells[other]] = [cells[other], entity];
      for (const at of [cell, other]) if (cells[at]) world.set(cells[at], Transform, { position: placeOf(at) });
    },
    (entity, cell) => {
      world.despawn(entity);
      cells[cell] = undefined;
    },
  ];
  for (let frame = 0; frame < 30; frame++) {
    for (let change = frame % 3 === 0 ? 1500 : 20; change > 0; change--) {
      const cell = Math.floor(random() * cells.length);
      const pose = Transform({ position: placeOf(cell), scale: [0.9, 0.9, 0.9] });
      if (cells[cell]) pick(changes)(cells[cell], cell);
      else cells[cell] = world.spawn(pose, Mesh({ geometry: BOX, material: materials[0] }));
    }
    const picture = await studio.next();
    const wrong = cells.filter((entity, cell) => {
      const mesh = entity && world.get(entity, Mesh);
      return difference(picture.at(placeOf(cell)), mesh?.visible && mesh.fade ? mesh.material.emissive : SKY) > 0.01;
    });
    expect(wrong).toEqual([]);
  }
});
