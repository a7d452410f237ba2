import { boxMesh, Camera, Mesh, Parent, Transform, worldMatrixOf } from 'scarp';
import { profileScene } from 'scarp/scenes';
import { expect, test } from 'vitest';

const QUICK = { gpu: 'none', size: [16, 16], warmUp: 1 };
const MEBIBYTE = 2 ** 20;

const sceneOf = (setup) => ({ plugins: () => [], setup: async (app) => setup(app) });

const stall = (milliseconds) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);

test('a slow system, an allocating one and a one-frame hitch are each named', async () => {
  const kept = {};
  let frame = 0;
  const scene = sceneOf((app) => {
    app.addSystem('fixed', 'slow', () => stall(50));
    // More than the young generation holds, so that a collection falls inside every call.
    app.addSystem('fixed', 'litter', () => {
      for (let index = 0; index < 40 * 128; index++) kept.list = new Array(1024);
    });
    app.addSystem('fixed', 'buffers', () => {
      kept.buffer = new Uint8Array(MEBIBYTE);
    });
    app.addSystem('fixed', 'hitch', () => stall(frame++ === 2 + 12 ? 1500 : 0));
  });
  const { report, failures } = await profileScene(scene, { ...QUICK, frames: 16, budgets: { slow: 40, hitch: 40 } });
  const mostOf = (figure) => report.systems.toSorted((a, b) => b[figure] - a[figure]);
  expect(mostOf('p10Ms')[0].name).toBe('slow');
  const [litter, buffers] = mostOf('allocatedBytes');
  expect([litter.name, buffers.name]).toEqual(['litter', 'buffers']);
  expect(litter.allocatedBytes / MEBIBYTE).toBeCloseTo(40, -1);
  expect(report.memory.gc.count).toBeGreaterThanOrEqual(16);
  expect(report.memory.heapBytes.peak).toBeGreaterThan(MEBIBYTE);
  expect(report.worstFrames[0]).toMatchObject({ frame: 12, cause: 'hitch' });
  expect(failures).toEqual([expect.stringMatching(/^"slow" takes/)]);
});

test('a seed fixes Math.random from the opening of a scene, and only while it is profiled', async () => {
  const { random } = Math;
  async function drawn(seed) {
    const open = () => {
      const first = Math.random();
      return sceneOf(({ profiler }) => profiler.gauge('drawn', first + Math.random()));
    };
    return (await profileScene(open, { ...QUICK, frames: 1, seed })).report.counters.drawn;
  }
  const first = await drawn(5);
  expect(await drawn(5)).toBe(first);
  expect(await drawn(6)).not.toBe(first);
  await expect(profileScene(() => Promise.reject(new Error('no scene')))).rejects.toThrow('no scene');
  expect(Math.random).toBe(random);
});

test.each([false, true])('without terrain, a camera on a mount circles what it looks at (still: %s)', async (still) => {
  const matrix = new Float64Array(16);
  const scene = sceneOf((app) => {
    const { world } = app;
    const mount = world.spawn(Transform({ position: [0, 0, 8] }));
    world.spawn(Transform(), Parent({ entity: mount }), Camera());
    world.spawn(Transform(), Mesh({ geometry: boxMesh() }));
    app.addSystem('late', 'watch', () => {
      const camera = world.query(Camera).find((entity) => world.get(entity, Camera).active);
      worldMatrixOf(world, camera, matrix);
    });
  });
  await profileScene(scene, { ...QUICK, frames: 10, still });
  expect(matrix[12] > 0.1).toBe(!still);
  // Eight metres back along its own Z from the box.
  for (const axis of [0, 1, 2]) expect(matrix[12 + axis]).toBeCloseTo(8 * matrix[8 + axis], 4);
});

test('a camera that the scene moves is left to it', async () => {
  const scene = sceneOf((app) => {
    const camera = app.world.spawn(Transform(), Camera());
    app.addSystem('update', 'dolly', ({ time }) => app.world.set(camera, Transform, { position: [time, 0, 0] }));
  });
  const { report } = await profileScene(scene, { ...QUICK, frames: 1 });
  expect(report.systems.map(({ name }) => name)).not.toContain('camera path');
});
