import { Camera, Collider, FirstPersonCamera, FollowCamera, Input, Transform } from 'scarp';
import { cameraRelative, cameras } from 'scarp/camera';
import { input } from 'scarp/input';
import { expect, test } from 'vitest';
import { near, stage } from '../physics/support.js';

test('the follow camera stays inside a room, and rises over a hero who has his back to the wall', async () => {
  const { world, floor, character, ball, run, place } = await stage({ plugins: [input(), cameras()] });
  floor();
  world.spawn(Transform({ position: [0, 1.5, 3.1] }), Collider({ size: [9, 3, 0.2] }));
  world.spawn(Transform({ position: [0, 3.1, 0] }), Collider({ size: [9, 0.2, 9] }));
  ball([0, 1.5, 1.5], { gravityScale: 0 }, { radius: 0.2 });
  const hero = character([0, 0, 0]);
  const camera = world.spawn(Transform(), Camera(), FollowCamera({ target: hero, pitch: 0 }));
  run(0.5);
  expect(place(camera)).toEqual(near([0, 1.5, 2.7], 1));
  world.set(hero, Transform, { position: [0, 0, 2.6] });
  run(2);
  const [, y, z] = place(camera);
  expect(y).toBeGreaterThan(2);
  expect([y < 2.9, z < 2.9]).toEqual([true, true]);
});

test('the first-person camera is at the eyes of its target, and turns with the player', async () => {
  const { world, floor, character, run, place } = await stage({ plugins: [input(), cameras()] });
  floor();
  const camera = world.spawn(Transform(), Camera(), FirstPersonCamera({ target: character([3, 0, 4]) }));
  world.resource(Input).move('LockedX', 450);
  world.resource(Input).move('DragY', 9000);
  run(0.5);
  expect(place(camera)).toEqual(near([3, 1.65, 4], 1));
  expect(world.get(camera, FirstPersonCamera)).toMatchObject({ heading: expect.closeTo(90), pitch: 89 });
  expect(cameraRelative(world, camera, 0, 1)).toEqual(near([1, 0, 0]));
});
