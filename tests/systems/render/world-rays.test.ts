import { ReflectionProbeVolume, Transform } from 'scarp';
import { expect, test } from 'vitest';
import { BLUE, expectColor, GREEN, glowing, mirrored, RED, SKY, silver, useStudio } from '../../support/gpu.js';

const studio = useStudio({ bouncedLight: true, worldRays: true });
const YELLOW = [1, 1, 0];

/** A mirror floor, and a red wall that is out of the picture but for its image. */
function lookDown(material = silver()) {
  studio.floor(material, { size: 30 });
  studio.look([0, 2, 2], [0, 0, 0]);
  return studio.box([0, 4, -6], [4, 8, 1], glowing(RED));
}

const IN_WALL = mirrored([0, 5, -5.5]);

test('a wall that is off screen lies in a mirror just where it should', async () => {
  lookDown();
  const picture = await studio.shoot(3);
  for (const x of [-1.7, 0, 1.7]) expectColor(picture.at(mirrored([x, 5, -5.5])), RED);
  for (const x of [-2.4, 2.4]) expectColor(picture.at(mirrored([x, 5, -5.5])), SKY);
  expectColor(picture.at(mirrored([0, 7.4, -5.5])), RED);
  expectColor(picture.at(mirrored([0, 8.8, -5.5])), SKY);
});

test('its image has no seam as the camera tilts it off the screen', async () => {
  lookDown();
  studio.look([0, 2, 2], [0, 0, -3]);
  await studio.shoot();
  for (let z = -3; z <= -0.5; z += 0.25) {
    studio.look([0, 2, 2], [0, 0, z]);
    const picture = await studio.next();
    for (let y = 1; y < 5; y += 0.2) expectColor(picture.at(mirrored([0, y, -5.5])), RED, 0.06);
  }
});

test('a glossy floor blurs it, and a mirror that faces the camera shows what is behind that', async () => {
  lookDown(silver(0.3));
  const glossy = await studio.shoot(12);
  expect(glossy.at(IN_WALL)[0]).toBeGreaterThan(0.75);
  const [atEdge] = glossy.at(mirrored([2, 5, -5.5]));
  expect(atEdge).toBeGreaterThan(0.4);
  expect(atEdge).toBeLessThan(0.8);

  studio.box([0, 2, 3], [4, 4, 0.2], silver());
  studio.look([0, 2, 0], [0, 2, 3]);
  expectColor((await studio.shoot(3)).at([0, 2, 3]), RED);
});

test('a ray finds what is hidden from the camera too', async () => {
  studio.floor(silver(), { size: 30 });
  studio.look([0, 3, 2], [0, 0, 0.5]);
  // From the camera, the green top hides the red underside.
  studio.box([0, 2.2, -2], [3, 0.4, 3], glowing(GREEN));
  studio.box([0, 1.7, -2], [2, 0.6, 1], glowing(RED));
  expectColor((await studio.shoot(3)).at(mirrored([0, 1.4, -2])), RED, 0.2);
});

test('an orthographic camera’s rays go through the voxels', async () => {
  lookDown();
  studio.look([0, 10, 10], [0, 0, 0], 3);
  const picture = await studio.shoot(3);
  expectColor(picture.at([0, 0, 0]), RED);
  expectColor(picture.at([2.5, 0, 0]), SKY);
});

test('what moves off screen is followed, a face at a time, and a still scene draws none', async () => {
  const wall = lookDown();
  await studio.shoot();
  studio.world.set(wall, Transform, { position: [-4, 4, -6] });
  const picture = await studio.next(45);
  expectColor(picture.at(IN_WALL), SKY);
  expectColor(picture.at(mirrored([-4, 5, -5.5])), RED);
  await studio.shoot(60);
  const calls = studio.app.profiler.counters.get('drawCalls');
  for (let frame = 0; frame < 8; frame++) {
    await studio.next();
    expect(studio.app.profiler.counters.get('drawCalls')).toBe(calls);
  }
});

test('the tier view is yellow where the world answers, and a probe volume answers first', async () => {
  lookDown();
  studio.settings.view = 'tier';
  const picture = await studio.shoot(3);
  expectColor(picture.at(IN_WALL), YELLOW);
  expectColor(picture.at(mirrored([3, 5, -5.5])), BLUE);
  studio.world.spawn(Transform({ position: [0, 4, 0] }), ReflectionProbeVolume({ size: [11, 8, 11] }));
  expectColor((await studio.shoot(3)).at(IN_WALL), GREEN);
});

test.each([{ worldRays: false }, { screenSpace: false }, { probes: false }, { tierSplit: 1 }])(
  'with %o, the sky answers',
  async (settings) => {
    lookDown();
    Object.assign(studio.settings, settings);
    expectColor((await studio.shoot(3)).at(IN_WALL), SKY);
  },
);
