import { DirectionalLight, Mesh, PointLight, RenderFeatures, Transform } from 'scarp';
import { BUFFER, slot, takeBytes } from 'scarp/gpu';
import { CasterPass, LAMP_WGSL, NearLamps, SceneView, sceneOf } from 'scarp/render';
import { expect, onTestFinished, test } from 'vitest';
import { BLUE, chalk, expectColor, GREEN, glowing, RED, silver, useStudio } from '../../support/gpu.js';

const studio = useStudio();

function addPasses(...passes) {
  const named = passes.map((pass, index) => ({ name: `mine ${index}`, ...pass }));
  const remove = studio.world.resource(RenderFeatures).add(() => named);
  onTestFinished(remove);
  return remove;
}

const FROM_ABOVE = {
  ...{ origin: [0, 0, 0], right: [1, 0, 0], up: [0, 0, -1], forward: [0, -1, 0] },
  ...{ perspective: false, halfHeight: 4, near: -4, far: 4, width: 8, height: 8 },
};

test('a game can supply the indirect light, for opaque and blended things alike', async () => {
  const wgsl = `fn indirectAt(position: vec3f, normal: vec3f) -> vec4f { return vec4f(0.0, 1.0, 0.0, 0.0); }
    fn upsampleIndirect(cells: texture_2d<u32>, pixel: vec2i, normal: vec3f, distance: f32) -> vec4f { return indirectAt(normal, normal); }`;
  const part = { slots: {}, wgsl };
  addPasses({ phase: 'gbuffer', run: (frame) => frame.supply('indirect', part, {}) });
  studio.settings.ambientOcclusion = false;
  studio.box([-1, 0, 0], [1, 1, 1], chalk());
  studio.box([1, 0, 0], [1, 1, 1], { ...chalk(), alphaMode: 'blend' });
  const picture = await studio.shoot();
  for (const x of [-1, 1]) expectColor(picture.at([x, 0, 0.5]), GREEN);
});

test('a game can answer the reflection rays that leave the screen', async () => {
  const wgsl = 'fn worldRay(at: vec3f, way: vec3f, normal: vec3f, noise: f32) -> vec4f { return vec4f(1, 0, 0, 1); }';
  const part = { slots: {}, wgsl };
  addPasses({ phase: 'gbuffer', run: (frame) => frame.supply('worldRays', part, {}) });
  studio.floor(silver());
  expectColor((await studio.shoot(4)).at([0, 0, 0]), RED);
});

test('an unknown role is refused by name', async () => {
  const remove = addPasses({ phase: 'gbuffer', run: (frame) => frame.supply('moon', { slots: {}, wgsl: '' }, {}) });
  await expect(studio.next()).rejects.toThrow(/mine 0.*moon/);
  remove();
});

test('what a pass keeps is made once, and is freed when its feature goes', async () => {
  const events = [];
  class Kept {
    constructor() {
      events.push('made');
    }
    free() {
      events.push('freed');
    }
  }
  const remove = addPasses({ phase: 'shadows', run: (frame) => void frame.keep(Kept) });
  await studio.next(3);
  remove();
  await studio.next();
  expect(events).toEqual(['made', 'freed']);
});

test('the scene tells of a caster as it comes, starts to move and rests, and counts changes of light', async () => {
  const scenes = [];
  addPasses({ phase: 'shadows', run: (frame) => scenes.push(sceneOf(frame)) });
  await studio.shoot();
  const [scene] = scenes;
  const told = [];
  onTestFinished(scene.watch((boxes, entity) => told.push([boxes[6 * entity], scene.isMoving(entity)])));
  const box = studio.box([1, 0, 0], [1, 1, 1], chalk());
  await studio.next();
  expect(told.splice(0)).toEqual([[1, false]]);
  studio.world.set(box, Transform, { position: [2, 0, 0] });
  await studio.next();
  expect([told.splice(0).at(-1), scene.movers]).toEqual([[2, true], [box]]);
  const { lightChanges } = scene;
  await studio.next(13);
  expect([told, scene.movers, scene.lightChanges]).toEqual([[[2, false]], [], lightChanges]);
  studio.world.spawn(Transform(), DirectionalLight());
  await studio.next();
  expect(scene.lightChanges).toBeGreaterThan(lightChanges);
});

test('a game can draw the casters with a stage of its own', async () => {
  const { gpu } = studio.renderer();
  const cells = gpu.buffer('cells', 4 * 64, BUFFER.storage | BUFFER.copySource);
  const wgsl = `@fragment fn main(varyings: Varyings, @builtin(front_facing) front: bool) {
    let glow = fragmentOf(varyings, front).emissive.r;
    atomicMax(&cells[u32(varyings.clip.x) + 8u * u32(varyings.clip.y)], u32(glow));
  }`;
  const shader = { name: 'plan', slots: { cells: slot.write('array<atomic<u32>>') }, wgsl };
  class Plan extends CasterPass {
    constructor(frame) {
      super(frame, shader);
    }
  }
  addPasses({ phase: 'shadows', run: (frame) => frame.keep(Plan).draw([FROM_ABOVE], { cells }) });
  studio.box([-3, 0, -3.5], [2, 1, 1], glowing([7, 0, 0]));
  studio.world.set(studio.box([3, 0, 3], [2, 1, 2], glowing([9, 0, 0])), Mesh, { castShadow: false });
  await studio.shoot();
  const copy = gpu.buffer('copy', cells.size, BUFFER.mapRead);
  await gpu.run(() => gpu.encoder.copyBufferToBuffer(cells, 0, copy, 0, cells.size));
  expect([...new Uint32Array(await takeBytes(gpu, copy))]).toEqual([7, 7, ...Array(62).fill(0)]);
});

test('a game can draw the lit scene from another place, and read the lamps that matter at a point', async () => {
  class Plan extends SceneView {
    constructor(frame) {
      super(frame, 'plan');
    }
  }
  const show = {
    reads: ['view'],
    slots: { plan: slot.texture(), lamps: slot.read('array<Light>') },
    wgsl: `${LAMP_WGSL} @fragment fn main(pixel: Pixel) -> @location(0) vec4f {
      return select(textureLoad(plan, vec2i(4), 0), vec4f(lamps[0].color, 1.0), pixel.uv.x > 0.5);
    }`,
  };
  const plans = [];
  function showBoth(frame) {
    const lamps = frame.keep(NearLamps);
    lamps.upload(frame, [50, 0, 0], 1);
    frame.draw(show, { plan: plans.at(-1).view, lamps: lamps.records.buffer });
  }
  addPasses(
    {
      phase: 'shadows',
      run: (frame) => plans.push(frame.keep(Plan).draw(frame, { ...FROM_ABOVE, origin: [99, 0, 0] })),
    },
    { phase: 'hdr', run: showBoth },
  );
  studio.box([99, 0, 0], [4, 1, 4], glowing(RED));
  studio.world.spawn(Transform({ position: [0, 1, 0] }), PointLight({ color: GREEN, intensity: 1 }));
  studio.world.spawn(Transform({ position: [50, 1, 0] }), PointLight({ color: BLUE, intensity: 1 }));
  const picture = await studio.shoot();
  expectColor(picture.pixel(40, 45), RED);
  expectColor(picture.pixel(120, 45), BLUE);
});
