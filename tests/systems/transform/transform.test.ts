import fc from 'fast-check';
import { mat4, quat, vec3 } from 'gl-matrix';
import { createApp, Interpolated, lookAt, Parent, Still, Transform, WorldMatrices, worldMatrixOf } from 'scarp';
import { expect, test } from 'vitest';

async function scene(options) {
  const app = await createApp(options);
  const state = app.world.resource(WorldMatrices);
  return {
    app,
    world: app.world,
    matrix: (entity) => [...state.matrices.subarray(16 * entity, 16 * entity + 16)],
    place: (entity) => [...state.matrices.subarray(16 * entity + 12, 16 * entity + 15)],
    changes(seconds) {
      app.step(seconds);
      return [...state.changed.subarray(0, state.changedCount)].sort((a, b) => a - b);
    },
  };
}

const near = (values) => [...values].map((value) => expect.closeTo(value, 9));

test('only what moved, and what hangs from it, is recomputed', async () => {
  const { world, changes } = await scene();
  const [root, still] = [world.spawn(Transform()), world.spawn(Transform(), Interpolated())];
  const child = world.spawn(Transform(), Parent({ entity: root }));
  const grandchild = world.spawn(Transform(), Parent({ entity: child }));
  expect(changes()).toEqual([root, still, child, grandchild]);
  expect(changes(0.004)).toEqual([]);
  world.store(Transform).position[3 * root] = 1;
  expect(changes()).toEqual([root, child, grandchild]);
  world.set(child, Transform, { scale: [2, 2, 2] });
  expect(changes()).toEqual([child, grandchild]);
  world.set(child, Transform, { scale: [2, 2, 2] });
  expect(changes()).toEqual([]);
});

test('a new entity with the index and pose of a despawned one is still reported', async () => {
  const { world, changes } = await scene();
  const entity = world.spawn(Transform());
  changes();
  world.despawn(entity);
  world.spawn(Transform());
  expect(changes()).toEqual([entity]);
});

test('a slow walk 10 km out loses no distance', async () => {
  const { app, world, place } = await scene();
  const walker = world.spawn(Transform({ position: [10_000, 0, 0] }));
  app.addSystem('fixed', 'walk', ({ dt }) => {
    world.store(Transform).position[3 * walker] += 0.1 * dt;
  });
  for (let frame = 0; frame < 600; frame++) app.step();
  expect(place(walker)[0]).toBeCloseTo(10_001, 6);
});

test('an interpolated entity and its child are drawn between the last two steps', async () => {
  const { app, world, place, matrix } = await scene({ fixedStep: 1 });
  const mover = world.spawn(Transform({ position: [10, 0, 0] }), Interpolated());
  const rider = world.spawn(Transform({ position: [0, 1, 0] }), Parent({ entity: mover }));
  // A quarter turn, written as the quaternion that lies the long way round.
  const rotation = [0, -Math.SQRT1_2, 0, -Math.SQRT1_2];
  app.addSystem('fixed', 'move', () => world.set(mover, Transform, { position: [18, 0, 0], rotation }));
  app.step(1.5);
  expect(place(rider)).toEqual(near([14, 1, 0]));
  expect(matrix(mover).slice(0, 3)).toEqual(near([Math.SQRT1_2, 0, -Math.SQRT1_2]));
});

test('despawning a parent takes its descendants, even if its index is reused first', async () => {
  const { app, world } = await scene();
  const root = world.spawn(Transform());
  const child = world.spawn(Transform(), Parent({ entity: root }));
  world.spawn(Transform(), Parent({ entity: child }));
  app.step();
  world.despawn(root);
  const newcomer = world.spawn(Transform());
  app.step();
  expect([...world.query(Transform)]).toEqual([newcomer]);
});

test('a loop of parents, and a parent with no Transform, are named', async () => {
  const { app, world } = await scene();
  const first = world.spawn(Transform());
  const second = world.spawn(Transform(), Parent({ entity: first }));
  world.add(first, Parent({ entity: second }));
  expect(() => app.step()).toThrow('form a loop');
  world.set(first, Parent, { entity: world.spawn() });
  expect(() => app.step()).toThrow('needs a Transform');
});

test('matrices agree with gl-matrix after any moves and reparenting', async () => {
  const triple = (min, max) => fc.array(fc.integer({ min, max }), { minLength: 3, maxLength: 3 });
  const edit = fc.record({
    pick: fc.nat(7),
    parent: fc.integer({ min: -2, max: 7 }),
    position: triple(-9, 9),
    angles: triple(0, 359),
    scale: triple(-2, 2),
    move: fc.boolean(),
  });
  const property = fc.asyncProperty(fc.array(edit, { maxLength: 20 }), async (edits) => {
    const { app, world, matrix } = await scene();
    const nodes = Array.from({ length: 8 }, () => ({ entity: world.spawn(Transform()), local: mat4.identity([]) }));
    const expected = ({ parent, local }) => (parent ? mat4.multiply([], expected(parent), local) : local);
    for (const { pick, parent, position, angles, scale, move } of edits) {
      const node = nodes[pick];
      if (move) {
        const rotation = quat.fromEuler([], ...angles);
        world.set(node.entity, Transform, { position, rotation, scale });
        mat4.fromRotationTranslationScale(node.local, rotation, position, scale);
      } else {
        // Parents have higher indices than their children, which rules out loops and defeats index order.
        node.parent = parent > pick ? nodes[parent] : undefined;
        if (parent < 0) world.remove(node.entity, Parent);
        else world.add(node.entity, Parent({ entity: node.parent?.entity ?? null }));
      }
      app.step();
      for (const one of nodes) expect(matrix(one.entity)).toEqual(near(expected(one)));
      expect([...worldMatrixOf(world, node.entity)]).toEqual(near(expected(node)));
    }
  });
  await fc.assert(property, { seed: 2, numRuns: 60 });
});

test.each([
  ['update', {}],
  ['transform', { before: ['transforms'] }],
  ['transform', { after: ['transforms'] }],
  ['render', {}],
])('what moves while a system throws in %s, ordered %j, is listed in the next whole frame', async (stage, order) => {
  const { app, world, changes, place } = await scene();
  const [early, late, still] = [0, 1, 2].map(() => world.spawn(Transform()));
  const [carried, child] = [early, still].map((entity) => world.spawn(Transform(), Parent({ entity })));
  changes();
  const mend = app.addSystem(stage, 'faulty', () => JSON.parse('{'), order);
  for (const entity of [early, child, late]) {
    world.set(entity, Transform, { position: [1, 2, 3] });
    expect(() => app.step()).toThrow(/faulty/);
  }
  mend();
  expect(changes()).toEqual([early, late, carried, child]);
  for (const entity of [early, late, carried, child]) expect(place(entity)).toEqual([1, 2, 3]);
  expect(changes()).toEqual([]);
});

test('what moves while the hierarchy is refused is listed once it is mended', async () => {
  const { app, world, changes, place } = await scene();
  const [root, looped] = [world.spawn(Transform()), world.spawn(Transform())];
  const child = world.spawn(Transform(), Parent({ entity: root }));
  changes();
  world.set(root, Transform, { position: [1, 0, 0] });
  world.set(child, Transform, { position: [0, 2, 0] });
  world.add(looped, Parent({ entity: looped }));
  expect(() => app.step()).toThrow(/loop/);
  world.remove(looped, Parent);
  expect(changes()).toEqual(expect.arrayContaining([root, child]));
  expect(place(child)).toEqual([1, 2, 0]);
});

test.each([[[3, -1, 4]], [[0, -5, 0]], [[0, 5, 0]]])('lookAt points -Z at %j', (target) => {
  expect(vec3.transformQuat([], [0, 0, -1], lookAt([0, 0, 0], target))).toEqual(near(vec3.normalize([], target)));
});

test('worldMatrixOf takes a handle, and refuses a stale one', async () => {
  const { world } = await createApp();
  const handle = world.handle(world.spawn(Transform({ position: [1, 2, 3] })));
  expect([...worldMatrixOf(world, handle).subarray(12)]).toEqual([1, 2, 3, 1]);
  world.despawn(handle);
  expect(() => worldMatrixOf(world, handle)).toThrow(/despawned/);
});

test('a Still entity moves when it is set, and with its parent', async () => {
  const { world, changes, place } = await scene();
  const cart = world.spawn(Transform());
  const crate = world.spawn(Transform(), Parent({ entity: cart }), Still());
  changes();
  world.store(Transform).position[3 * crate] = 9;
  expect(changes()).toEqual([]);
  world.set(crate, Transform, { position: [0, 1, 0] });
  expect(changes()).toEqual([crate]);
  world.store(Transform).position[3 * cart] = 2;
  expect(changes()).toEqual([cart, crate]);
  expect(place(crate)).toEqual([2, 1, 0]);
});

test('an entity that stops being Interpolated is drawn at its own pose', async () => {
  const { app, world, place } = await scene();
  const ball = world.spawn(Transform(), Interpolated());
  app.addSystem('fixed', 'roll', () => world.set(ball, Transform, { position: [4, 0, 0] }));
  app.step(1.5 / 60);
  expect(place(ball)[0]).toBeCloseTo(2);
  world.remove(ball, Interpolated);
  app.step(0);
  expect(place(ball)).toEqual([4, 0, 0]);
});

test('a parent that loses its Transform is named', async () => {
  const { app, world } = await scene();
  const parent = world.spawn(Transform());
  world.spawn(Transform(), Parent({ entity: parent }));
  app.step();
  world.remove(parent, Transform);
  expect(() => app.step()).toThrow('needs a Transform');
});

test('the hierarchy agrees with a plain model through spawns, despawns, reparenting, loops and Still', async () => {
  const kinds = ['spawn', 'spawn', 'despawn', 'move', 'write', 'adopt', 'adopt', 'rewrite', 'free', 'still'];
  const act = fc.tuple(fc.constantFrom(...kinds), fc.nat(), fc.nat(), fc.nat(9));
  const property = fc.asyncProperty(fc.array(fc.array(act, { maxLength: 8 }), { size: 'medium' }), async (frames) => {
    const { app, world, place, changes } = await scene();
    let nodes = [];
    const chainOf = (node) => {
      const chain = new Set();
      for (let link = node; link && !chain.has(link); link = link.gone ? null : link.parent) chain.add(link);
      return [...chain];
    };
    for (const acts of frames) {
      for (const [kind, first, second, x] of acts) {
        const [node, other] = [first, second].map((pick) => nodes[pick % nodes.length]);
        if (kind === 'spawn' || !node) {
          const inits = [
            Transform({ position: [x, 0, 0] }),
            x % 2 && Still(),
            other && Parent({ entity: other.handle }),
          ];
          nodes.push({ handle: world.handle(world.spawn(...inits.filter(Boolean))), x, parent: other });
          continue;
        }
        const { handle } = node;
        const isStill = world.has(handle, Still);
        if (kind === 'despawn') {
          world.despawn(handle);
          node.gone = true;
          nodes = nodes.filter((one) => one !== node);
        } else if (kind === 'still') {
          if (isStill) world.remove(handle, Still);
          else world.add(handle, Still());
        } else if (kind === 'move' || kind === 'write') {
          if (kind === 'move' || isStill) world.set(handle, Transform, { position: [x, 0, 0] });
          else world.store(Transform).position[3 * handle.entity] = x;
          node.x = x;
        } else {
          node.parent = kind === 'free' ? undefined : other;
          if (kind === 'free') world.remove(handle, Parent);
          else if (kind === 'adopt' || isStill || !world.has(handle, Parent))
            world.add(handle, Parent({ entity: other.handle }));
          else world.store(Parent).entity[handle.entity] = other.handle;
        }
      }
      for (const node of nodes) {
        if (!chainOf(node.parent).includes(node)) continue;
        expect(() => app.step()).toThrow('form a loop');
        world.remove(node.handle, Parent);
        node.parent = undefined;
      }
      const listed = changes();
      nodes = nodes.filter((node) => !chainOf(node).some(({ gone }) => gone));
      expect([...world.query(Transform)]).toEqual(nodes.map(({ handle }) => handle.entity).sort((a, b) => a - b));
      expect(listed).toEqual([...new Set(listed)].filter((entity) => world.isAlive(entity)));
      const wrong = nodes.filter((node) => {
        const { handle, drawnAt } = node;
        node.drawnAt = chainOf(node).reduce((sum, link) => sum + link.x, 0);
        const isPlaced = place(handle.entity).join() === `${node.drawnAt},0,0`;
        return !(isPlaced && (node.drawnAt === drawnAt || listed.includes(handle.entity)));
      });
      expect(wrong).toEqual([]);
      expect(changes()).toEqual([]);
    }
  });
  await fc.assert(property, { seed: 5, numRuns: 100 });
});
