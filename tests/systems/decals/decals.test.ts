import { Decal, Transform } from 'scarp';
import { decals } from 'scarp/decals';
import { beforeAll, expect, test } from 'vitest';
import { BLUE, chalk, expectColor, GREEN, glowing, mirrored, RED, useStudio, WHITE } from '../../support/gpu.js';

const studio = useStudio({ ambientOcclusion: false });
beforeAll(() => studio.app.use(decals()));

const GREY = [0.5, 0.5, 0.5];
/** Matt things under a white sky show their base colour, and a little gloss. */
const TOLERANCE = 0.08;

function stage() {
  studio.setSky({ color: WHITE });
  studio.floor(chalk(GREY));
  studio.look([0, 6, 3], [0, 0, 0]);
}

const spawn = (values, pose = {}) => studio.world.spawn(Transform(pose), Decal({ size: [2, 1, 2], ...values }));

test('a decal shows its image on what is in its box, top to the north, and nowhere else', async () => {
  stage();
  const texels = [
    [255, 0, 0, 255],
    [0, 255, 0, 255],
    [0, 0, 255, 255],
    [255, 255, 255, 0],
  ];
  const data = Uint8Array.from({ length: 4 * 16 * 16 }, (_, at) => texels[2 * (at >> 9) + ((at >> 5) & 1)][at & 3]);
  const decal = spawn({ material: { roughness: 1, baseColorTexture: { image: { width: 16, height: 16, data } } } });
  spawn({ material: chalk(RED) }, { position: [3, 1, 0] });
  const picture = await studio.shoot();
  expectColor(picture.at([-0.5, 0, -0.5]), RED, TOLERANCE);
  expectColor(picture.at([0.5, 0, -0.5]), GREEN, TOLERANCE);
  expectColor(picture.at([-0.5, 0, 0.5]), BLUE, TOLERANCE);
  for (const bare of [
    [0.5, 0, 0.5],
    [-1.3, 0, 0],
    [3, 0, 0],
  ])
    expectColor(picture.at(bare), GREY, TOLERANCE);

  studio.world.set(decal, Transform, { scale: [-1, 1, 1] });
  expectColor((await studio.shoot(12)).at([0.5, 0, -0.5]), RED, TOLERANCE);
});

test('decals blend in their order, show from inside their box, and leave nothing behind', async () => {
  stage();
  await studio.shoot();
  const { gpu } = studio.renderer();
  const top = spawn({ material: chalk(RED), opacity: 0.5, order: 1 });
  const under = spawn({ material: chalk(BLUE), size: [20, 20, 20] });
  expectColor((await studio.shoot()).at([0, 0, 0]), [0.5, 0, 0.5], TOLERANCE);
  const { allocations } = gpu;
  for (const entity of [top, under]) studio.world.despawn(entity);
  expectColor((await studio.shoot(12)).at([0, 0, 0]), GREY, TOLERANCE);
  expect(gpu.allocations).toBeLessThan(allocations);
});

test('a decal keeps off a wall that it would streak down, unless it is allowed', async () => {
  stage();
  studio.look([0, 1, 5], [0, 0.5, 0]);
  studio.box([0, 0.5, 0], [1, 1, 1], chalk(GREY));
  const decal = spawn({ material: chalk(RED), size: [2, 4, 2] });
  const [red, green] = (await studio.shoot()).at([0, 0.5, 0.5]);
  expect(green / red).toBeGreaterThan(0.9);
  studio.world.set(decal, Decal, { steepest: 100 });
  expect((await studio.shoot(12)).at([0, 0.5, 0.5])[1]).toBeLessThan(TOLERANCE);
});

test('a polished decal mirrors, in a scene that has nothing else glossy', async () => {
  stage();
  studio.look([0, 2, 6], [0, 0, 0]);
  studio.box([0, 1, -1], [2, 1, 0.2], glowing(GREEN));
  spawn({ material: { metallic: 1, roughness: 0 }, size: [8, 0.2, 8] });
  expectColor((await studio.shoot(6)).at(mirrored([0, 1, -0.9])), GREEN, 0.15);
});
