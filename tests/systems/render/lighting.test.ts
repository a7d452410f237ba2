import { AreaLight, DirectionalLight, lookAt, PointLight, SpotLight, sphereMesh, Transform } from 'scarp';
import { captureFrame } from 'scarp/render';
import { describe, expect, test } from 'vitest';
import {
  BLACK,
  BLUE,
  chalk,
  difference,
  expectColor,
  GREEN,
  glowing,
  RED,
  SKY,
  silver,
  useStudio,
  WHITE,
} from '../../support/gpu.js';

const studio = useStudio();
const DOWN = lookAt([0, 1, 0], [0, 0, 0]);
const light = (position, component, rotation = DOWN) =>
  studio.world.spawn(Transform({ position, rotation }), component);
const sun = (from, values) =>
  light([0, 0, 0], DirectionalLight({ intensity: Math.PI, ...values }), lookAt(from, [0, 0, 0]));
const expectWithin = (actual, expected, share) =>
  expect(Math.abs(actual / expected - 1), `${actual} against ${expected}`).toBeLessThan(share);

function darkStage(material = chalk()) {
  studio.setSky({ color: BLACK });
  studio.look([0, 5, 4], [0, 0, 0]);
  return studio.floor(material);
}

describe('materials', () => {
  test.each([0, 0.3, 0.7, 1])(
    'white metal and white plastic of roughness %f vanish under a uniform sky',
    async (roughness) => {
      studio.settings.ambientOcclusion = false;
      const geometry = sphereMesh({ radius: 1 });
      studio.box([-1.5, 0, 0], [1, 1, 1], silver(roughness), { geometry });
      studio.box([1.5, 0, 0], [1, 1, 1], { baseColor: WHITE, roughness }, { geometry });
      for (const color of (await studio.shoot()).pixels()) expectColor(color, SKY, 0.015);
    },
  );

  test('a lightmap on the second UV set replaces the sky’s diffuse light', async () => {
    const geometry = {
      positions: Float32Array.of(-2, 0, 2, 2, 0, 2, 2, 0, -2, -2, 0, -2),
      normals: Float32Array.of(0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0),
      indices: Uint32Array.of(0, 1, 2, 0, 2, 3),
      uvs: new Float32Array(8),
      uvs2: Float32Array.of(0, 0, 1, 0, 1, 1, 0, 1),
    };
    const image = { width: 2, height: 1, data: Uint8Array.of(255, 0, 0, 255, 0, 188, 0, 255) };
    studio.box(
      [0, 0, 0],
      [1, 1, 1],
      { ...chalk(), lightmap: { image, uvSet: 1, filter: 'nearest', intensity: 2 } },
      { geometry },
    );
    studio.settings.view = 'diffuse';
    const picture = await studio.shoot();
    expectColor(picture.at([-1, 0, 0]), [2, 0, 0], 0.1);
    expectColor(picture.at([1, 0, 0]), [0, 1, 0], 0.05);
  });

  test('a cut-out has holes, in the picture and in its shadow', async () => {
    darkStage();
    sun([0, 1, -1]);
    const wgsl = `fn surface(input: SurfaceInput, base: Surface) -> Surface {
      var look = base;
      look.alpha = f32(input.position.x < 0.0);
      return look;
    }`;
    studio.floor({ ...glowing(RED), alphaMode: 'mask', surface: { wgsl } }, { position: [0, 1.5, -1], size: 2 });
    const picture = await studio.shoot();
    expectColor(picture.at([-0.5, 1.5, -1]), RED);
    expectColor(picture.at([0.5, 1.5, -1]), picture.at([3, 0, 0]));
    expectColor(picture.at([-0.5, 0, 0.5]), BLACK);
    expectColor(picture.at([0.5, 0, 0.5]), picture.at([3, 0, 0]));
  });

  test('blended surfaces are laid from back to front', async () => {
    darkStage(glowing(BLUE));
    const veil = (color) => ({ baseColor: [...color, 0.5], unlit: true, alphaMode: 'blend' });
    studio.floor(veil(RED), { position: [0, 2, 0] });
    studio.floor(veil(GREEN), { position: [0, 1, 0] });
    expectColor((await studio.shoot()).at([0, 0, 0]), [0.5, 0.25, 0.25], 0.01);
  });
});

describe('lights', () => {
  test('the sun follows Lambert’s law, and further directional lights add to it', async () => {
    darkStage();
    sun([Math.sqrt(3), 1, 0], { color: RED });
    sun([0, 1, 0], { color: GREEN });
    expectColor((await studio.shoot()).at([0, 0, 0]), [0.5, 1, 0], 0.03);
  });

  test('a point light falls off with the square of distance, and ends at its range', async () => {
    darkStage();
    const lamp = light([0, 2, 0], PointLight({ intensity: 4 * Math.PI }));
    const picture = await studio.shoot();
    expectWithin(picture.at([0, 0, 0])[0], 1, 0.04);
    expectWithin(picture.at([2, 0, 0])[0], 0.5 * Math.SQRT1_2, 0.06);
    studio.world.set(lamp, PointLight, { range: 2.5 });
    expectColor((await studio.shoot()).at([2, 0, 0]), BLACK, 0);
  });

  test('a point light whose entity is scaled to nothing still shines', async () => {
    darkStage();
    const lamp = light([0, 2, 0], PointLight({ intensity: 4 * Math.PI }));
    studio.world.set(lamp, Transform, { scale: [0, 0, 0] });
    expectWithin((await studio.shoot()).at([0, 0, 0])[0], 1, 0.04);
  });

  test('a spot light is whole inside its inner cone and gone outside its outer', async () => {
    darkStage();
    light([0, 2, 0], SpotLight({ intensity: 4 * Math.PI, innerAngle: 20, outerAngle: 30 }));
    const picture = await studio.shoot();
    expectWithin(picture.at([0, 0, 0])[0], 1, 0.04);
    expectColor(picture.at([1.4, 0, 0]), BLACK, 0);
  });

  // The form factor of a rectangle that lies parallel to a surface, with one corner straight above the point.
  function cornerFactor(x, y) {
    const side = (a, b) => (a / Math.hypot(1, a)) * Math.atan(b / Math.hypot(1, a));
    return (side(x, y) + side(y, x)) / (2 * Math.PI);
  }

  test.each([
    ['sphere', { radius: 0.5 }, 1 / 16],
    ['rectangle', { width: 2, height: 1 }, 4 * cornerFactor(0.5, 0.25)],
    ['tube', { width: 3, radius: 0.2 }, 4 * cornerFactor(0.75, 0.1)],
  ])(
    'a %s light gives its form factor to matt ground, and shows its radiance in a mirror',
    async (shape, size, factor) => {
      const floor = darkStage();
      light([0, 2, 0], AreaLight({ shape, intensity: 10, ...size }));
      expectWithin((await studio.shoot()).at([0, 0, 0])[0], 10 * factor, 0.06);
      studio.world.despawn(floor);
      studio.floor(silver());
      const picture = await studio.shoot();
      expectWithin(picture.at([0, -2, 0])[0], 10, 0.3);
      expect(picture.at([2.5, -2, 0])[0]).toBeLessThan(0.05);
    },
  );

  test('each of 400 lights lights its own patch', async () => {
    darkStage();
    studio.resize(320, 180);
    studio.look([0, 22, 10], [0, 0, 0]);
    const lamps = Array.from({ length: 400 }, (_, index) => ({
      place: [(index % 20) - 9.5, 0, Math.floor(index / 20) - 11.5],
      color: [RED, GREEN, BLUE][index % 3],
    }));
    for (const {
      place: [x, , z],
      color,
    } of lamps)
      light([x, 0.5, z], PointLight({ color, intensity: 2, range: 0.9 }));
    const picture = await studio.shoot();
    for (const { place, color } of lamps)
      expectColor(
        picture.at(place).map((part) => Math.min(part, 1)),
        color,
      );
  });
});

describe('shadows', () => {
  test.each([1, 30, 500])('a box %d m across shades the ground behind it, and nothing shades itself', async (size) => {
    studio.setSky({ color: BLACK });
    const at = (x, y, z) => [9000 + x * size, y * size, -9000 + z * size];
    studio.look(at(0, 3, 4), at(0, 0, 0));
    studio.floor(chalk(), { position: at(0, 0, 0), size: 20 * size });
    studio.box(at(0, 0.5, 0), [size, size, size], chalk());
    sun([-1, 1, 0], { intensity: Math.PI * Math.SQRT2 });
    const picture = await studio.shoot();
    expectColor(picture.at(at(1, 0, 0.1)), BLACK, 0.02);
    for (let x = -2.5; x < 2.5; x += 0.1) expectColor(picture.at(at(x, 0, 1)), WHITE, 0.04);
    expectColor(picture.at(at(0, 1, 0)), WHITE, 0.04);
  });

  test('a shadow’s edge keeps still while the camera travels', async () => {
    studio.setSky({ color: BLACK });
    studio.settings.antialias = false;
    studio.floor(chalk(), { size: 2000 });
    studio.box([0, 1, 0], [1, 2, 1], glowing(BLACK));
    sun([-1, 1, 0.3]);
    // An orthographic camera that moves by whole pixels sees the same samples of the ground.
    const views = [];
    for (const shift of [0, 7]) {
      studio.look([shift / 30, 10, 1], [shift / 30, 0, 0], 3);
      const picture = await studio.shoot(1);
      const inWindow = (_, at) => at % 160 >= 100 - shift && at % 160 < 150 - shift;
      views.push(picture.pixels().filter(inWindow));
    }
    expect(views[0].filter(([red]) => red > 0.1 && red < 0.5).length).toBeGreaterThan(3);
    for (const [at, color] of views[0].entries()) expectColor(views[1][at], color, 0.02);
  });

  test('a shadow follows its caster, and goes with it', async () => {
    darkStage();
    sun([0, 1, 0]);
    const caster = studio.box([-2, 8, 0], [1, 1, 1], chalk());
    await studio.shoot();
    studio.world.set(caster, Transform, { position: [2, 8, 0] });
    const moved = await studio.next(3);
    expectColor(moved.at([-2, 0, 0]), WHITE);
    expectColor(moved.at([2, 0, 0]), BLACK);
    studio.world.despawn(caster);
    expectColor((await studio.next(3)).at([2, 0, 0]), WHITE);
  });
});

describe('the rest of the frame', () => {
  test('ambient occlusion darkens a corner, and leaves open ground alone', async () => {
    studio.floor(chalk());
    studio.box([0, 2, -1], [30, 4, 2], chalk());
    const picture = await studio.shoot(10);
    expect(picture.at([0, 0, 0.15])[2]).toBeLessThan(0.8);
    expectColor(picture.at([0, 0, 3]), SKY, 0.02);
  });

  test('fog follows Beer’s law, and thins with height', async () => {
    Object.assign(studio.settings, { fog: 0.01, fogHeight: 50 });
    studio.setSky({ color: WHITE });
    studio.box([0, 0, -100.5], [500, 500, 1], glowing(BLACK));
    for (const height of [0, 100]) {
      studio.look([0, height, 0], [0, height, -100]);
      expectWithin((await studio.shoot()).at([0, height, -100])[1], 1 - Math.exp(-Math.exp(-height / 50)), 0.03);
    }
  });

  test('anti-aliasing gives an edge the shades between', async () => {
    studio.setSky({ color: BLACK });
    const box = studio.box([0, 0, 0], [3, 3, 0.1], glowing(WHITE));
    studio.world.set(box, Transform, { rotation: [0, 0, Math.sin(0.1), Math.cos(0.1)] });
    const greys = async () => (await studio.shoot(8)).pixels().filter(([red]) => red > 0.1 && red < 0.9).length;
    expect(await greys()).toBeGreaterThan(100);
    studio.settings.antialias = false;
    expect(await greys()).toBe(0);
  });

  test('the tone map keeps middle grey, rises with exposure, and takes bright colours to white', async () => {
    const shown = async (color, exposure) => {
      studio.setSky({ color });
      studio.settings.exposure = exposure;
      await studio.shoot();
      return [...(await captureFrame(studio.app)).data.subarray(0, 3)];
    };
    expectColor(await shown([0.18, 0.18, 0.18], 1), [118, 118, 118], 4);
    expectColor(await shown([0.045, 0.045, 0.045], 4), [118, 118, 118], 4);
    expectColor(await shown(BLACK, 1), BLACK, 0);
    expect(Math.max(...(await shown(WHITE, 1)))).toBeLessThan(240);
    expectColor(await shown([5000, 0, 0], 1), [255, 255, 255], 3);
  });

  test('bloom spreads a bright light on screen, and not in the linear picture', async () => {
    studio.setSky({ color: BLACK });
    studio.box([0, 0, 0], [0.5, 0.5, 0.5], glowing([50, 50, 50]));
    studio.settings.bloom = 0.1;
    const picture = await studio.shoot();
    const [x, y] = picture.pixelOf([0.8, 0, 0]);
    expect(difference(picture.pixel(x, y), BLACK)).toBe(0);
    expect((await captureFrame(studio.app)).data[4 * (y * picture.width + x)]).toBeGreaterThan(30);
  });
});
