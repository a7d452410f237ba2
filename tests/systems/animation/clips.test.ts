import { Animator, ClipFinished, createApp, Saved, Transform, World } from 'scarp';
import { animation, createClip, playClip } from 'scarp/animation';
import { createModel, findModelNode, spawnModel } from 'scarp/models';
import { loadWorld, saveWorld } from 'scarp/saves';
import { describe, expect, it } from 'vitest';

const NODES = [
  { name: 'hips', position: [0, 1, 0] },
  { name: 'arm', parent: 'hips', position: [0, 0, 5] },
];
const aboutY = (degrees) => [0, Math.sin((degrees * Math.PI) / 360), 0, Math.cos((degrees * Math.PI) / 360)];
const near = (numbers) => numbers.map((number) => expect.closeTo(number, 4));
/** Carries a node along x, from one place to another in a second. */
const slide = (name, from, to, node = 'hips') =>
  createClip(name, [{ node, property: 'position', times: [0, 1], values: [from, 0, 0, to, 0, 0] }]);

async function stage(...clips) {
  const app = await createApp({ plugins: [animation()], maxFixedSteps: 1000 });
  const { world } = app;
  const model = createModel(NODES, clips);
  const root = spawnModel(world, model);
  const pose = (name = 'hips', of = root) => world.get(findModelNode(world, of, name), Transform);
  return { app, world, model, root, pose, x: (of = root) => pose('hips', of).position[0] };
}

async function sampled(track, times) {
  const { app, world, root, pose } = await stage(createClip('clip', [{ node: 'hips', ...track }]));
  return times.map((time) => {
    playClip(world, root, 'clip', { time, loop: false, fade: 0 });
    app.step(0);
    return pose()[track.property];
  });
}

describe('interpolation', () => {
  const keys = { property: 'scale', times: [1, 2, 4], values: [1, 1, 1, 3, 1, 1, 7, 1, 1] };

  it('holds a step until the next key, and the end keys beyond them', async () => {
    const scales = await sampled({ ...keys, interpolation: 'step' }, [0, 1.99, 2, 3.99, 9]);
    expect(scales.map(([x]) => x)).toEqual([1, 1, 3, 3, 7]);
  });

  it('runs in a straight line between uneven keys', async () => {
    expect((await sampled(keys, [0.5, 1.25, 3.5])).map(([x]) => x)).toEqual([1, 1.5, 6]);
  });

  it('turns at an even rate, the short way round', async () => {
    const values = [aboutY(0), aboutY(160).map((part) => -part)];
    const [rotation] = await sampled({ property: 'rotation', times: [0, 1], values }, [0.25]);
    expect(rotation).toEqual(near(aboutY(40)));
  });

  it('follows a cubic exactly, given its values and slopes', async () => {
    const curve = (t) => t ** 3 - 4 * t;
    const slope = (t) => 3 * t ** 2 - 4;
    const times = [0, 0.5, 3];
    const values = times.flatMap((t, key) => [key ? slope(t) : 99, curve(t), key < 2 ? slope(t) : 99]);
    const track = { property: 'position', interpolation: 'cubic', times, values: values.map((x) => [x, 0, 0]) };
    const asked = [0, 0.2, 1.1, 2.9, 3];
    expect((await sampled(track, asked)).map(([x]) => x)).toEqual(near(asked.map(curve)));
  });

  it('keeps a cubic rotation of unit length', async () => {
    const still = [0, 0, 0, 0];
    const values = [still, aboutY(0), still, still, aboutY(120), still];
    const [rotation] = await sampled({ property: 'rotation', interpolation: 'cubic', times: [0, 1], values }, [0.5]);
    expect(rotation).toEqual(near(aboutY(60)));
  });
});

describe('playing', () => {
  it('loops each copy at its own time and speed, in either direction', async () => {
    const { app, world, model, root, x } = await stage(slide('walk', 0, 10));
    const others = [spawnModel(world, model), spawnModel(world, model)];
    playClip(world, root, 'walk');
    playClip(world, others[0], 'walk', { time: 0.5, speed: 2 });
    world.add(others[1], Animator({ clip: 'walk', speed: -1 }));
    app.step(1.3);
    expect([root, ...others].map((one) => x(one))).toEqual(near([3, 1, 7]));
  });

  it.each([
    [1, 10],
    [-1, 0],
  ])('stops at the end at speed %d and says so once, though asked to play in every frame', async (speed, end) => {
    const { app, world, root, x } = await stage(slide('jump', 0, 10));
    const finished = world.reader(ClipFinished);
    app.addSystem('update', 'jump', () => playClip(world, root, 'jump', { loop: false, speed }));
    app.step(0);
    app.step(0.5);
    expect([x(), finished.read()]).toEqual([5, []]);
    for (let frame = 0; frame < 4; frame++) app.step(0.3);
    expect([x(), finished.read()]).toEqual([end, [{ entity: world.handle(root), clip: 'jump' }]]);
    playClip(world, root, 'jump', { loop: false, speed, time: 0.5 });
    app.step(0.6);
    expect(finished.read()).toHaveLength(1);
  });

  it('cross-fades while both clips run, and rests what the new one leaves alone', async () => {
    const { app, world, root, pose } = await stage(slide('wave', 0, 8, 'arm'), slide('walk', 10, 20));
    playClip(world, root, 'wave');
    app.step(0.25);
    playClip(world, root, 'walk', { fade: 1 });
    app.step(0.25);
    expect(pose('arm').position).toEqual(near([0.75 * 4, 0, 0.25 * 5]));
    expect(pose().position).toEqual(near([0.25 * 12.5, 0.75, 0]));
    app.step(1);
    expect([pose('arm').position, pose().position]).toEqual([near([0, 0, 5]), near([12.5, 0, 0])]);
    playClip(world, root, null, { fade: 0 });
    app.step(0);
    expect(pose().position).toEqual([0, 1, 0]);
  });

  it('never jumps, nor piles clips up, when cross-fades interrupt each other', async () => {
    const { app, world, root, x } = await stage(slide('a', 0, 0), slide('b', 10, 10), slide('c', -10, -10));
    playClip(world, root, 'a');
    for (let turn = 1; turn < 60; turn++) {
      app.step(0.1);
      const before = x();
      playClip(world, root, 'abc'[turn % 3], { fade: 0.5 });
      app.step(0);
      expect(x()).toBeCloseTo(before, 6);
      expect(world.get(root, Animator).fadingOut.length).toBeLessThan(3);
    }
  });

  it('plays a further clip that the same system has only just given, to an old model or a new', async () => {
    const { app, world, model, root, x } = await stage();
    let spawned = 0;
    world.defer(() => {
      spawned = spawnModel(world, model);
      world.add(spawned, Animator({ clips: [slide('dance', 0, 4)] }));
      world.add(root, Animator({ clips: [slide('dance', 0, 8)] }));
      for (const one of [spawned, root]) playClip(world, one, 'dance');
    });
    app.step(0.5);
    expect([x(spawned), x()]).toEqual([2, 4]);
  });

  it('goes on from the middle of a cross-fade after a save and a load', async () => {
    const first = await stage(slide('walk', 0, 10), slide('run', 50, 90));
    const options = { assets: { figure: first.model } };
    first.world.add(first.root, Saved());
    playClip(first.world, first.root, 'walk', { speed: 0.5 });
    first.app.step(0.4);
    playClip(first.world, first.root, 'run', { fade: 1 });
    first.app.step(0.2);
    const second = await stage();
    loadWorld(second.world, saveWorld(first.world, options), options);
    second.app.step(0.2);
    expect(second.x(second.world.query(Animator)[0])).toBeCloseTo(0.6 * 4 + 0.4 * 66);
  });
});

describe('mistakes', () => {
  it('lists the clips when a name is unknown, and goes on with what was playing', async () => {
    const { app, world, root, x } = await stage(slide('walk', 0, 10), slide('run', 0, 1));
    playClip(world, root, 'walk');
    expect(() => playClip(world, root, 'Run')).toThrow('no clip "Run". Its clips are: "walk", "run".');
    app.step(0.5);
    expect(x()).toBe(5);
    world.set(root, Animator, { clip: 'fly' });
    expect(() => app.step()).toThrow('Its clips are: "walk", "run".');
  });

  it('names a missing plugin, node or parent', async () => {
    const bare = new World();
    expect(() => playClip(bare, spawnModel(bare, createModel(NODES)), 'walk')).toThrow('animation() plugin');
    const { world, root } = await stage(slide('kick', 0, 1, 'leg'));
    expect(() => playClip(world, root, 'kick')).toThrow(
      '"leg", which the model lacks, and none that it has. Its nodes are: "hips", "arm".',
    );
    expect(() => createModel([NODES[1]])).toThrow('"hips" does not');
    expect(() => createModel([NODES[0], NODES[0]])).toThrow('a name of its own');
  });

  it.each([
    [{ times: [1, 0] }, 'never fall'],
    [{ times: [] }, 'no keys'],
    [{ values: [0, 0, 0, 1, 1, Number.NaN] }, 'must be finite'],
    [{ property: 'rotation' }, 'each needs a value of 4 numbers'],
    [{ interpolation: 'cubic' }, 'three values of 3 numbers'],
    [{ property: 'translation' }, 'one of position, rotation'],
  ])('refuses a track with %j', (fault, message) => {
    const track = { node: 'hips', property: 'position', times: [0, 1], values: [0, 0, 0, 1, 1, 1], ...fault };
    expect(() => createClip('walk', [track])).toThrow(message);
  });
});

describe('a clip that is lent to a model', () => {
  const lent = [slide('walk', 4, 4)];

  it('cuts if it is the first', async () => {
    const { app, world, root, x } = await stage();
    world.add(root, Animator({ clips: lent }));
    app.step(0.05);
    playClip(world, root, 'walk');
    app.step(0.05);
    expect(x()).toBe(4);
  });

  it('cuts if one system both lends and plays it', async () => {
    const { app, world, root, x } = await stage();
    app.addSystem('update', 'start', () => {
      if (world.has(root, Animator)) return;
      world.add(root, Animator({ clips: lent }));
      playClip(world, root, 'walk');
    });
    app.step(0.05);
    expect(x()).toBe(4);
  });

  it('fades in from a rest pose that was asked for', async () => {
    const { app, world, root, x } = await stage();
    const rest = x();
    world.add(root, Animator({ clips: lent }));
    for (const clip of ['walk', null]) {
      playClip(world, root, clip, { fade: 0 });
      app.step(0.05);
    }
    playClip(world, root, 'walk', { fade: 0.1 });
    app.step(0.05);
    expect(x()).toBeCloseTo((rest + 4) / 2);
  });
});
