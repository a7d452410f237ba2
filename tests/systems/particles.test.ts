import { createApp, DirectionalLight, lookAt, ParticleEmitter, Saved, Transform, Wind } from 'scarp';
import { PARTICLE_PRESETS, particles } from 'scarp/particles';
import { loadWorld, saveWorld } from 'scarp/saves';
import { beforeAll, describe, expect, test } from 'vitest';
import { BLACK, expectColor, glowing, useStudio } from '../support/gpu.js';

describe('with no GPU', () => {
  test('emitters keep time through a save, are counted, and despawn when they end', async () => {
    const app = await createApp({ plugins: [particles()] });
    const { world } = app;
    const effect = { burst: { count: 50 }, life: [1, 1] };
    world.spawn(Transform(), ParticleEmitter({ effect, despawns: true }), Saved());
    for (let frame = 0; frame < 30; frame++) app.step();
    expect(app.profiler.counters.get('particles')).toBe(50);
    loadWorld(world, saveWorld(world));
    expect(world.get(world.query(ParticleEmitter)[0], ParticleEmitter)).toMatchObject({
      effect,
      time: expect.closeTo(0.5),
    });
    for (let frame = 0; frame < 32; frame++) app.step();
    expect(world.query(ParticleEmitter)).toHaveLength(0);
    await app.dispose();
  });

  test('a bad effect, and one of too many particles, are refused by name', async () => {
    const app = await createApp({ plugins: [particles()] });
    const spawn = (effect) => app.world.spawn(Transform(), ParticleEmitter({ effect }));
    expect(() => spawn({ gravty: 1 })).toThrow(/gravty.*gravity/);
    expect(() => spawn('fier')).toThrow(/fire/);
    spawn({ rate: 1e7 });
    expect(() => app.step()).toThrow(/Lower its rate/);
    await app.dispose();
  });
});

describe('drawn', () => {
  const studio = useStudio();
  beforeAll(() => studio.app.use(particles()));

  const ONE = {
    burst: { count: 1 },
    life: [9, 9],
    speed: [0, 0],
    spread: 0,
    size: [0.6],
    sizeVariation: 0,
    color: [[1, 1, 1, 1]],
  };
  function emit(effect, position = [0, 0, 0], values = {}) {
    studio.setSky({ color: BLACK });
    studio.look([0, 0, 8], [0, 0, 0]);
    return studio.world.spawn(Transform({ position }), ParticleEmitter({ effect, ...values }));
  }
  const total = ({ data }) => data.reduce((sum, value) => sum + value, 0);

  test('one flies on its parabola, whether it is played or jumped to, and leaves no trail', async () => {
    const emitter = emit({ ...ONE, speed: [6, 6], gravity: 10 });
    const played = await studio.next(30);
    expectColor(played.at([0, 1.75, 0]), [1, 1, 1]);
    expectColor(played.at([0, 1.3, 0]), BLACK, 0.001);
    studio.world.set(emitter, ParticleEmitter, { time: 1.4 - 1 / 60 });
    expectColor((await studio.next()).at([0, -1.4, 0]), [1, 1, 1]);
  });

  test('it stays behind its emitter, drifts with the wind, and follows its curves', async () => {
    studio.world.spawn(Transform(), Wind({ bearing: 90, speed: 2 }));
    const emitter = emit({
      ...ONE,
      life: [2, 2],
      drag: 100,
      color: [
        [1, 0, 0, 1],
        [0, 0, 1, 1],
      ],
    });
    await studio.next();
    studio.world.set(emitter, Transform, { position: [0, 2, 0] });
    expectColor((await studio.next(29)).at([1, 0, 0]), [0.75, 0, 0.25]);
  });

  test('it bounces off a floor, or dies on it, or falls through', async () => {
    studio.floor(glowing(BLACK), { position: [0, -1, 0] });
    for (const [at, collision] of ['bounce', 'die', 'none'].entries())
      emit({ ...ONE, speed: [-4, -4], collision, bounce: 1 }, [2 * at - 2, 0, 0]);
    const picture = await studio.next(30);
    expectColor(picture.at([-2, 0, 0]), [1, 1, 1]);
    expect(picture.pixels().filter(([red], at) => red > 0.01 && at % picture.width > 0.45 * picture.width)).toEqual([]);
  });

  test('the nearer of two lit ones covers the other, a wall hides both, and shade darkens them', async () => {
    const lit = (color) => ({ ...ONE, blend: 'lit', color: [[...color, 1]] });
    studio.world.spawn(Transform({ rotation: lookAt([0, 1, 0.2], [0, 0, 0]) }), DirectionalLight());
    for (const x of [-2, 0, 2])
      for (const [z, color] of [
        [0, [1, 0, 0]],
        [-0.1, [0, 1, 0]],
      ])
        emit(lit(color), [x, 0, z]);
    studio.box([-2, 0, 0.8], [1.5, 1, 0.1], glowing(BLACK));
    studio.box([2, 2, 0.4], [1.5, 0.1, 2], glowing(BLACK));
    const picture = await studio.shoot();
    const [red, green] = picture.at([0, 0, 0]);
    expect(red).toBeGreaterThan(0.5);
    expect(green).toBeLessThan(0.02 * red);
    for (const x of [-2, 2]) expectColor(picture.at([x, 0, 0]), BLACK, 0.02);
  });

  test('a flipbook plays its frames, upright', async () => {
    const frames = [
      [255, 0, 0, 255],
      [0, 0, 255, 255],
      [0, 0, 0, 0],
      [0, 0, 0, 0],
    ];
    const data = Uint8Array.from({ length: 4 * 64 * 64 }, (_, at) => frames[2 * (at >> 13) + ((at >> 7) & 1)][at & 3]);
    const emitter = emit({
      ...ONE,
      size: [3],
      life: [100, 100],
      look: { image: { width: 64, height: 64, data }, columns: 2 },
    });
    const first = await studio.next();
    expectColor(first.at([0, 0.8, 0]), [1, 0, 0]);
    expectColor(first.at([0, -0.8, 0]), BLACK);
    studio.world.set(emitter, ParticleEmitter, { time: 99 });
    expectColor((await studio.next()).at([0, 0.8, 0]), [0, 0, 1]);
  });

  test('a ribbon has no gap between its particles', async () => {
    const emitter = emit({ ...ONE, burst: undefined, rate: 10, size: [0.3], ribbon: true }, [-3, 0, 0]);
    for (let frame = 0; frame < 30; frame++) {
      studio.world.set(emitter, Transform, { position: [-3 + 0.2 * frame, 0, 0] });
      await studio.app.advance();
    }
    const picture = await studio.next();
    for (let x = -2.5; x < 2; x += 0.25) expect(picture.at([x, 0, 0])[0]).toBeGreaterThan(0.7);
  });

  test.each(Object.keys(PARTICLE_PRESETS))(
    '%s shows, and is gone out of range or with no intensity',
    async (effect) => {
      studio.world.spawn(Transform({ rotation: lookAt([1, 1, 1], [0, 0, 0]) }), DirectionalLight());
      const emitter = emit(effect, [0, 0, 0], { time: 20 });
      expect(total(await studio.next())).toBeGreaterThan(3);
      studio.world.set(emitter, ParticleEmitter, { range: 5 });
      expect(total(await studio.next())).toBe(0);
      studio.world.set(emitter, ParticleEmitter, { range: 50, intensity: 0 });
      expect(total(await studio.next())).toBe(0);
    },
  );
});
