import {
  Animator,
  CharacterController,
  ClipEventReached,
  Collider,
  FootPlanting,
  Locomotion,
  LookAt,
  Saved,
  StateMachine,
  Transform,
  worldMatrixOf,
} from 'scarp';
import { animation, createClip, playClip, playLayer } from 'scarp/animation';
import { createModel, findModelNode, spawnModel } from 'scarp/models';
import { loadWorld, saveWorld } from 'scarp/saves';
import { expect, test } from 'vitest';
import { near, stage } from '../physics/support.js';

const slide = (node, seconds, ...values) => ({
  node,
  property: 'position',
  times: values.map((_, key) => (seconds * key) / (values.length - 1)),
  values,
});
/** A foot goes back along the ground for half a cycle, and comes forward through the air. */
const cycle = (stride) => [
  [0, -0.45, stride],
  [0, -0.45, 0],
  [0, -0.45, -stride],
  [0, -0.2, 0],
];
const from = (keys, first) => [0, 1, 2, 3, 4].map((key) => keys[(first + key) % 4]);
const gait = (name, seconds, stride, first) =>
  createClip(name, [
    slide('left foot', seconds, ...from(cycle(stride), first)),
    slide('right foot', seconds, ...from(cycle(stride), first + 2)),
  ]);
const leg = (side, x) => [
  { name: `${side} hip`, parent: 'pelvis', position: [x, 0, 0] },
  { name: `${side} knee`, parent: `${side} hip`, position: [0, -0.45, 0.05] },
  { name: `${side} foot`, parent: `${side} knee`, position: [0, -0.45, -0.05] },
];
const MODEL = createModel(
  [
    { name: 'pelvis', position: [0, 1, 0] },
    { name: 'head', parent: 'pelvis', position: [0, 0.7, 0] },
    { name: 'hand', parent: 'pelvis' },
    ...leg('left', 0.2),
    ...leg('right', -0.2),
  ],
  [
    createClip('Idle', [slide('hand', 2, [0, 0, 0], [0, 0, 0])]),
    {
      ...gait('Walking', 1, 0.3, 0),
      events: [
        { time: 0, name: 'left step' },
        { time: 0.5, name: 'right step' },
      ],
    },
    gait('Running', 0.5, 0.5, 2),
    createClip('Jump', [slide('hand', 1, [0, 1, 0], [0, 1, 0])]),
    createClip('Wave', [slide('hand', 1, [0, 0, 0], [2, 0, 0]), slide('head', 1, [9, 9, 9], [9, 9, 9])]),
    createClip('Lunge', [slide('pelvis', 1, [0, 1, 0], [0, 0.8, 1], [0, 1, 2])]),
  ],
);

async function actor(...parts) {
  const made = await stage({ plugins: [animation()] });
  const { world } = made;
  const root = spawnModel(world, MODEL);
  for (const part of parts) world.add(root, part);
  const nodeOf = (name, of = root) => findModelNode(world, of, name);
  return {
    ...made,
    root,
    local: (name, of) => world.get(nodeOf(name, of), Transform).position,
    matrixOf: (name) => [...worldMatrixOf(world, nodeOf(name))],
  };
}

test('a blend space mixes its nearest clips at one phase, in a line or a plane, and through a save', async () => {
  const line = [
    { clip: 'Walking', at: 1 },
    { clip: 'Running', at: 3, phase: 0.5 },
  ];
  const plane = [
    { clip: 'Idle', at: [0, 0] },
    { clip: 'Jump', at: [0, 1] },
    { clip: 'Walking', at: [1, 0] },
  ];
  const { world, root, run, local } = await actor(Saved(), Animator({ blendSpaces: { line, plane }, blendAt: [2, 0] }));
  playClip(world, root, 'line');
  run(1 / 3);
  expect(local('left foot')).toEqual(near([0, -0.45, -0.4]));
  loadWorld(world, saveWorld(world, { assets: { MODEL } }), { assets: { MODEL } });
  const [loaded] = world.query(Animator);
  run(1 / 3);
  expect(local('left foot', loaded)).toEqual(near([0, -0.45, 0.4]));
  playClip(world, loaded, 'plane', { fade: 0 });
  world.set(loaded, Animator, { blendAt: [-1, 0.25] });
  run(0.1);
  expect(local('hand', loaded)[1]).toBeCloseTo(0.25);
});

test('a layer moves only its mask, adds if it is additive, and fades out when it ends', async () => {
  const { world, root, run, local } = await actor();
  playClip(world, root, 'Jump');
  playLayer(world, root, 'arms', 'Wave', { mask: ['hand'], fade: 0 });
  run(0.25);
  expect([local('hand'), local('head')]).toEqual([near([0.5, 0, 0]), near([0, 0.7, 0])]);
  playLayer(world, root, 'arms', 'Wave', { additive: true, weight: 0.5, fade: 0.1, loop: false });
  run(0.25);
  expect([local('hand'), local('head')]).toEqual([near([0.5, 1, 0]), near([0, 0.7, 0])]);
  run(0.6);
  expect([local('hand'), world.get(root, Animator).layers]).toEqual([near([0, 1, 0]), []]);
  expect(() => playLayer(world, root, 'arms', 'Wave', { mask: ['hannd'] })).toThrow(/hannd.*hand/);
});

test('events come once in each lap, and root motion moves the entity and leaves the node', async () => {
  const { world, root, run, local, place } = await actor();
  const events = world.reader(ClipEventReached);
  playClip(world, root, 'Walking');
  run(1.75);
  expect(events.read().map(({ name }) => name)).toEqual(['left step', 'right step', 'left step', 'right step']);
  world.set(root, Transform, { rotation: [0, Math.SQRT1_2, 0, Math.SQRT1_2] });
  world.set(root, Animator, { rootMotion: 'pelvis' });
  playClip(world, root, 'Lunge', { fade: 0 });
  run(2.5);
  expect([place(root), local('pelvis')]).toEqual([near([5, 0, 0]), near([0, 0.8, 0])]);
});

test('a state machine follows its parameters, and waits for a clip to end', async () => {
  const states = {
    rest: { clip: 'Idle', transitions: [{ to: 'go', when: { speed: [1, null] } }] },
    go: { clip: 'Walking' },
    greet: { clip: 'Wave', loop: false, transitions: [{ to: 'rest', finished: true }] },
  };
  const { world, root, run } = await actor(StateMachine({ states, fromAny: [{ to: 'greet', when: { met: true } }] }));
  const after = (parameters, seconds) => {
    world.set(root, StateMachine, { parameters });
    run(seconds);
    return world.get(root, Animator).clip;
  };
  const clips = [after({}, 0.1), after({ speed: 2 }, 0.1), after({ met: true }, 0.1), after({}, 0.5), after({}, 0.6)];
  expect(clips).toEqual(['Idle', 'Walking', 'Wave', 'Wave', 'Idle']);
  world.set(root, StateMachine, { state: 'gret' });
  expect(() => run(0.1)).toThrow(/gret.*greet/);
});

test('locomotion measures its gaits, keeps their feet in step, and jumps with its character', async () => {
  const { world, root, run, floor } = await actor(CharacterController({ move: [0, 0, 1.2] }), Locomotion());
  floor();
  run(1);
  const { blendSpaces, blendAt } = world.get(root, Animator);
  expect(blendSpaces.locomotion).toEqual([
    { clip: 'Idle', at: 0 },
    { clip: 'Walking', at: expect.closeTo(1.2) },
    { clip: 'Running', at: expect.closeTo(4), phase: 0.5 },
  ]);
  expect(blendAt[0]).toBeCloseTo(1.2, 1);
  world.set(root, CharacterController, { move: [0, 0, 8], jump: 4 });
  run(0.45);
  expect(world.get(root, Animator).clip).toBe('Jump');
  run(1);
  expect(world.get(root, Animator)).toMatchObject({ clip: 'locomotion', speed: expect.closeTo(2, 1) });
});

test('feet are planted on stairs and the head turns, with no drift in a model that plays nothing', async () => {
  const { world, root, run, matrixOf } = await actor(FootPlanting());
  for (const [x, top] of [
    [0.5, 0.2],
    [-0.5, -0.15],
  ])
    world.spawn(Transform({ position: [x, top - 0.5, 0] }), Collider());
  world.add(root, LookAt({ target: world.spawn(Transform({ position: [9, 1.55, 0] })), maxAngle: 45 }));
  run(2);
  const placeOf = (name) => matrixOf(name).slice(12, 15);
  expect([placeOf('left foot'), placeOf('right foot')]).toEqual([near([0.2, 0.3, 0]), near([-0.2, -0.05, 0])]);
  expect(placeOf('pelvis')[1]).toBeCloseTo(0.85);
  expect(placeOf('left knee')[2]).toBeGreaterThan(0.3);
  expect(matrixOf('head').slice(8, 11)).toEqual(near([Math.SQRT1_2, 0, Math.SQRT1_2]));
  world.remove(root, FootPlanting);
  run(0.1);
  expect(placeOf('left foot')).toEqual(near([0.2, 0.1, 0]));
});
