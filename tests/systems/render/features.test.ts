import {
  Camera,
  createApp,
  DebugLines,
  DirectionalLight,
  lookAt,
  ReflectionProbeVolume,
  RenderFeatures,
  screenEffect,
  Transform,
} from 'scarp';
import { BUFFER, Struct, slot, takeBytes, Uniforms } from 'scarp/gpu';
import { captureFrame, finishFrames } from 'scarp/render';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { CurrentSession } from '../../../systems/render/session.js';
import {
  BLACK,
  BLUE,
  chalk,
  expectColor,
  GREEN,
  glowing,
  mirrored,
  RED,
  SKY,
  silver,
  useStudio,
} from '../../support/gpu.js';

const studio = useStudio();
const gpu = () => studio.world.resource(CurrentSession).renderer.gpu;

function add(feature) {
  const remove = studio.world.resource(RenderFeatures).add(feature);
  onTestFinished(remove);
  return remove;
}
const addPass = (pass) => add(() => [{ name: 'mine', ...pass }]);
const effect = (body, more = {}) =>
  add(screenEffect({ name: 'mine', wgsl: `fn effect(uv: vec2f) -> vec3f { return ${body}; }`, ...more }));
const onScreen = async (x, y) => {
  const { data, width } = await captureFrame(studio.app);
  return [...data.subarray(4 * (y * width + x), 4 * (y * width + x) + 3)];
};

/** A square of 2 m that faces +Z, round a point of the world. `output` is what its fragment stage returns. */
const square = (centre, type, output) => `
  @vertex fn corner(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    let place = vec2f(vec2u(index % 2u, index / 2u)) * 2.0 - 1.0;
    return clipOf(relativeOf(vec3f(${centre}) + vec3f(place, 0.0)));
  }
  @fragment fn main() -> ${type} { return ${output}; }`;
const squareShader = (centre, color, more) => ({
  reads: ['view'],
  primitive: { topology: 'triangle-strip' },
  wgsl: square(centre, '@location(0) vec4f', color),
  ...more,
});

describe('a screen effect', () => {
  test.each([true, false])(
    'changes the colour once, and feeds no history, with anti-aliasing %s',
    async (antialias) => {
      studio.settings.antialias = antialias;
      studio.floor(silver());
      studio.box([0, 1, 0], [2, 2, 2], glowing(RED));
      effect('0.5 * colorAt(uv)');
      const picture = await studio.shoot(6);
      expectColor(picture.at([0, 1, 1]), [0.5, 0, 0], 0.01);
      expectColor(picture.at(mirrored([0, 0.5, 1])), [0.5, 0, 0]);
    },
  );

  test('reads the distance, the place and the G-buffer of a pixel', async () => {
    studio.look([100, 0, 6], [100, 0, 0]);
    studio.box([100, 0, 0], [2, 2, 2], { roughness: 0.6 });
    effect('vec3f(distanceAt(uv), worldOf(positionAt(uv, distanceAt(uv))).z, texelAt(uv).roughness)', {
      reads: ['gbuffer'],
    });
    expectColor((await studio.shoot()).at([100, 0, 1]), [5, 1, 0.6], 0.01);
  });

  test('that reads the distance has outlines that keep still', async () => {
    studio.box([0.013, 1, 0], [2, 2, 2], glowing(RED));
    effect('vec3f(f32(distanceAt(uv) < 50.0))');
    const [before, after] = [await studio.shoot(16), await studio.next()];
    expect(Math.max(...before.data.map((value, at) => Math.abs(value - after.data[at])))).toBeLessThan(0.3);
  });

  test('takes new parameters in each frame, and can be switched off', async () => {
    const state = { color: RED, on: true };
    effect('parameters[0].rgb', { parameters: () => state.color, enabled: () => state.on });
    expectColor((await studio.shoot()).pixel(5, 5), RED, 0);
    state.color = GREEN;
    expectColor((await studio.next()).pixel(5, 5), GREEN, 0);
    state.on = false;
    expectColor((await studio.next()).pixel(5, 5), SKY, 0.01);
  });

  test('in the display phase works on the screen’s values, at its size, under the debug lines', async () => {
    studio.settings.renderScale = 0.5;
    await studio.shoot();
    const plain = await onScreen(5, 5);
    effect('1.0 - colorAt(uv)', { phase: 'display' });
    studio.world.resource(DebugLines).line([-9, 0, 0], [9, 0, 0], { color: RED, width: 4 });
    expectColor((await studio.next()).pixel(5, 5), SKY, 0.01);
    expectColor(
      await onScreen(5, 5),
      plain.map((code) => 255 - code),
      1,
    );
    expect(await onScreen(80, 45)).toEqual([255, 0, 0]);
  });

  test('follows those that were added before it, unless it asks', async () => {
    effect('colorAt(uv) + 1.0', { name: 'add' });
    effect('colorAt(uv) * 2.0', { name: 'double' });
    effect('vec3f(3.0)', { name: 'three', before: ['add', 'absent?'] });
    expect((await studio.shoot()).pixel(5, 5)).toEqual([8, 8, 8]);
  });

  test('leaves the debug views alone', async () => {
    studio.floor({ roughness: 0.4 });
    studio.settings.view = 'roughness';
    effect('vec3f(1.0)');
    expectColor((await studio.shoot()).at([0, 0, 0]), [0.4, 0.4, 0.4], 0.01);
  });

  test('gives back its memory when it is removed', async () => {
    studio.resize(64, 32);
    await studio.shoot();
    const before = gpu().bytes;
    const remove = effect('colorAt(uv)');
    await studio.next();
    expect(gpu().bytes).toBeGreaterThan(before);
    remove();
    await studio.next();
    expect(gpu().bytes).toBe(before);
  });

  test('survives a resize and a lost device', async () => {
    effect('vec3f(view.size, 0.0)');
    expect((await studio.shoot()).pixel(5, 5)).toEqual([160, 90, 0]);
    studio.resize(33, 17);
    expect((await studio.next()).pixel(32, 16)).toEqual([33, 17, 0]);
    const { device } = gpu();
    device.destroy();
    await device.lost;
    await finishFrames(studio.app);
    expect((await studio.next()).pixel(32, 16)).toEqual([33, 17, 0]);
    expect(gpu().device).not.toBe(device);
  });
});

describe('a pass', () => {
  test('runs in the order of the phases, and for a probe’s faces only if it asks', async () => {
    const phases = ['prepare', 'shadows', 'gbuffer', 'lighting', 'blended', 'hdr', 'display'];
    const ran = [];
    const note = (phase) => (frame) => ran.push(frame.camera === undefined ? `${phase} of a probe` : phase);
    add(() =>
      phases
        .toReversed()
        .map((phase) => ({ name: `my ${phase}`, phase, probes: phase === 'blended', run: note(phase) })),
    );
    studio.world.spawn(Transform(), ReflectionProbeVolume());
    await studio.next();
    expect(ran).toEqual(['prepare', 'blended of a probe', ...phases.slice(1)]);
  });

  test('computes once in a frame however many cameras there are, and a capture does not run it again', async () => {
    const step = {
      slots: { count: slot.write('u32') },
      wgsl: '@compute @workgroup_size(1) fn main() { count += 1u; }',
    };
    const count = gpu().buffer('count', 4, BUFFER.storage | BUFFER.copySource);
    addPass({ phase: 'prepare', run: (frame) => frame.compute(step, { count }, { workgroups: [1] }) });
    const shown = vi.fn();
    addPass({ name: 'shown', phase: 'display', run: shown });
    studio.world.spawn(Transform(), Camera({ viewport: [0, 0, 0.5, 0.5] }));
    await studio.next(3);
    await captureFrame(studio.app);
    const copy = gpu().buffer('copy', 4, BUFFER.mapRead);
    await gpu().run(() => gpu().encoder.copyBufferToBuffer(count, 0, copy, 0, 4));
    expect([...new Uint32Array(await takeBytes(gpu(), copy))]).toEqual([3]);
    expect(shown).toHaveBeenCalledTimes(6);
  });

  test('computes a new colour from the old, in a target of its own', async () => {
    const target = { name: 'swizzled', format: 'rgba16float', storage: true };
    const swizzle = {
      reads: ['color'],
      slots: { result: slot.image(target.format) },
      wgsl: `@compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) {
        textureStore(result, id.xy, vec4f(colorAt(uvOf(vec2i(id.xy))).bgr, 1.0));
      }`,
    };
    const run = (frame) => {
      const result = frame.target(target);
      frame.compute(swizzle, { result: result.view }, { workgroups: [frame.width, frame.height] });
      frame.color = result;
    };
    addPass({ phase: 'hdr', run });
    expectColor((await studio.shoot()).pixel(159, 89), SKY.toReversed(), 0.01);
  });

  test('keeps a target from frame to frame, until a resize', async () => {
    const count = {
      slots: { before: slot.texture() },
      wgsl: `override KEPT: f32;
        @fragment fn main() -> @location(0) vec4f { return KEPT * textureLoad(before, vec2u(), 0) + 1.0; }`,
    };
    const run = (frame) => {
      const { current, previous, continues } = frame.history({ name: 'frames', format: 'rgba16float' });
      frame.draw(count, { before: previous.view }, { into: current, constants: { KEPT: Number(continues) } });
      frame.color = frame.find('frames');
    };
    addPass({ phase: 'hdr', run });
    expect((await studio.shoot(3)).pixel(0, 0)).toEqual([3, 3, 3]);
    studio.resize(20, 20);
    expect((await studio.next(2)).pixel(0, 0)).toEqual([2, 2, 2]);
  });

  test.each(['blended', 'hdr'])('in %s draws triangles that the scene hides, and adds their light', async (phase) => {
    studio.look([0, 0, 6], [0, 0, 0]);
    studio.box([-1, 0, 1], [2, 4, 0.1], glowing(BLUE));
    const shader = squareShader([0, 0, 0], 'vec4f(2.0, 0.0, 0.0, 0.5)', { blend: 'additive', depth: 'test' });
    addPass({ phase, run: (frame) => frame.draw(shader, {}, { vertices: 4 }) });
    const picture = await studio.shoot(4);
    expectColor(picture.at([0.5, 0, 0]), [SKY[0] + 1, SKY[1], SKY[2]], 0.01);
    expectColor(picture.at([-0.5, 0, 0]), BLUE, 0.01);
    expectColor(picture.at([3, 0, 0]), SKY, 0.01);
  });

  test('gives each draw the uniforms that were uploaded for it', async () => {
    const struct = new Struct('Tint', { color: 'vec4f' });
    const uniforms = new Uniforms(gpu(), struct);
    const shader = {
      slots: { tint: slot.uniform(struct) },
      blend: 'additive',
      wgsl: '@fragment fn main() -> @location(0) vec4f { return tint.color; }',
    };
    const run = (frame) => {
      for (const color of [RED, GREEN]) frame.draw(shader, { tint: uniforms.set({ color: [...color, 1] }).upload() });
    };
    addPass({ phase: 'hdr', run });
    const sum = SKY.map((sky, channel) => sky + RED[channel] + GREEN[channel]);
    expectColor((await studio.shoot(3)).pixel(5, 5), sum, 0.01);
  });

  test('has a target of its own under a name that the renderer uses', async () => {
    const widths = [];
    const run = (frame) => {
      widths.push(frame.find('bloom').width, frame.target({ name: 'bloom', format: 'rgba16float' }).width);
    };
    addPass({ phase: 'display', run });
    studio.settings.bloom = 0.1;
    await studio.next();
    expect(widths).toEqual([40, 160]);
  });

  test('holds one storage buffer of a name, however its size changes', async () => {
    let bytes = 0;
    const run = (frame) => {
      bytes += 1024;
      expect(frame.storage('sparks', bytes).size).toBe(bytes);
    };
    addPass({ phase: 'prepare', run });
    await studio.next(3);
    const { allocations } = gpu();
    await studio.next(5);
    expect(gpu().allocations).toBe(allocations);
  });

  test('reads the colour that it draws on, as water would', async () => {
    studio.look([0, 0, 6], [0, 0, 0]);
    const shader = squareShader([0, 0, 0], 'vec4f(colorAt(vec2f(0.5)).bgr, 1.0)', { reads: ['color'] });
    addPass({ phase: 'blended', run: (frame) => frame.draw(shader, {}, { vertices: 4 }) });
    const picture = await studio.shoot(3);
    expectColor(picture.at([0, 0, 0]), SKY.toReversed(), 0.01);
    expectColor(picture.at([3, 0, 0]), SKY, 0.01);
  });

  const MATTE = 'Texel(vec3f(0, 0, 1), vec3f(0, 0, 1), vec3f(1, 0, 0), 1.0, 0.0, 1.0)';
  test.each([
    [
      'into the G-buffer',
      'gbuffer',
      { wgsl: square([2, 0, 0], 'GBufferOutput', `gbufferOutput(${MATTE}, vec3f(), vec2f())`) },
    ],
    ['with the lights', undefined, { reads: ['lights'] }],
  ])('that draws %s is lit as a mesh is', async (_, into, more) => {
    studio.look([0, 0, 6], [0, 0, 0], 6);
    studio.setSky({ color: BLACK });
    studio.world.spawn(Transform({ rotation: lookAt([0, 1, 1], [0, 0, 0]) }), DirectionalLight({ intensity: 3 }));
    studio.box([-2, 0, 0], [2, 2, 0.01], chalk(RED));
    const shader = squareShader([2, 0, 0], `vec4f(shaded(${MATTE}, relativeOf(vec3f(2, 0, 0))), 1.0)`, more);
    addPass({ phase: into ?? 'blended', run: (frame) => frame.draw(shader, {}, { vertices: 4, into }) });
    const picture = await studio.shoot();
    expect(picture.at([-2, 0, 0])[0]).toBeGreaterThan(0.5);
    expectColor(picture.at([2, 0, 0]), picture.at([-2, 0, 0]), 0.02);
  });

  test('is timed under its name, beside the built-in ones', async () => {
    effect('colorAt(uv)', { name: 'my effect' });
    const { profiler } = studio.app;
    const record = vi.spyOn(profiler, 'record');
    onTestFinished(() => record.mockRestore());
    const recording = vi.spyOn(profiler, 'recording', 'get').mockReturnValue(true);
    await studio.shoot().finally(() => recording.mockRestore());
    const timed = record.mock.calls.filter(([kind]) => kind === 'pass').map(([, name]) => name);
    expect(timed).toEqual(expect.arrayContaining(['meshes', 'lighting', 'anti-aliasing', 'my effect', 'tone map']));
  });

  test('is never made with no renderer', async () => {
    const app = await createApp();
    onTestFinished(() => app.dispose());
    const feature = vi.fn();
    app.world.resource(RenderFeatures).add(feature);
    app.world.spawn(Transform(), Camera());
    await app.advance();
    expect(feature).not.toHaveBeenCalled();
  });
});

describe('a mistake is a ScarpError that names the pass', () => {
  const nothing = () => {};
  const draws = (shader, options) => (frame) => frame.draw({ wgsl: '', ...shader }, {}, options);
  const sets = (values) => (frame) =>
    new Uniforms(frame.gpu, new Struct('Wind', { heading: 'vec2f', speed: 'f32' })).set(values);
  async function failure() {
    const error = await studio.next().catch((thrown) => thrown);
    expect(error.name).toBe('ScarpError');
    return error.message;
  }

  test.each([
    [{ phase: 'post', run: nothing }, /"mine".*phase must be one of prepare, shadows/],
    [{ phase: 'display', before: ['tonemap'], run: nothing }, /"mine".*"tonemap".*Did you mean "tone map"/],
    [{ phase: 'hdr', after: ['meshes'], run: nothing }, /"mine".*is in the phase "gbuffer", not "hdr"/],
    [{ phase: 'hdr', before: ['debug view'], after: ['debug view'], run: nothing }, /loop.*"mine"/],
    [{ phase: 'hdr', name: 'bloom', run: nothing }, /already a render pass named "bloom"/],
    [{ phase: 'hdr', run: async () => {} }, /"mine".*run is async/],
    [{ phase: 'hdr', run: (frame) => frame.nothing() }, /"mine" failed.*not a function/],
    [{ phase: 'hdr', run: draws({ reads: ['colour'] }) }, /"mine".*reads\[0\] must be one of/],
    [{ phase: 'hdr', run: (frame) => frame.draw({ wgsl: '' }, { vertices: 6 }) }, /"mine".*has no slot "vertices"/],
    [{ phase: 'display', run: draws({ depth: 'test' }) }, /"mine".*Draw in "hdr"/],
    [
      { phase: 'hdr', run: (frame) => Object.assign(frame, { color: frame.find('none') }) },
      /"mine".*frame.color must be a texture/,
    ],
    [{ phase: 'hdr', run: () => new Struct('Wind', { speed: 'float' }) }, /"mine".*Wind.speed must be one of f32/],
    [{ phase: 'hdr', run: sets({ sped: 1 }) }, /"mine".*Wind has no field "sped". Did you mean "speed"/],
    [{ phase: 'hdr', run: sets({ heading: [1, 0, 0] }) }, /"mine".*Wind.heading holds 2 numbers, not 3/],
    [{ phase: 'hdr', run: draws({}, { count: 3 }) }, /"mine".*no option "count"/],
    [{ phase: 'gbuffer', run: draws({ reads: ['color'] }) }, /"mine".*no colour before the pass "lighting"/],
    [{ phase: 'prepare', run: draws({ reads: ['lights'] }) }, /"mine".*no lights before the phase "gbuffer"/],
    [
      { phase: 'hdr', run: draws({ ...squareShader([0, 0, 0], 'vec4f()'), slots: { pool: slot.read('u32') } }) },
      /"mine".*Nothing was given for the slot "pool"/,
    ],
  ])('%#: %o', async (pass, message) => {
    const remove = addPass(pass);
    expect(await failure()).toMatch(message);
    remove();
    expectColor((await studio.next()).pixel(5, 5), SKY, 0.01);
  });

  test('in WGSL, with the line in its own text', async () => {
    const remove = add(
      screenEffect({ name: 'sepia', wgsl: 'fn effect(uv: vec2f) -> vec3f {\n  return colourAt(uv);\n}' }),
    );
    expect(await failure()).toMatch(/"sepia"[\s\S]*:2:\d+.*colourAt/);
    remove();
    expectColor((await studio.next()).pixel(5, 5), SKY, 0.01);
  });

  test('and spoils nothing that is drawn once and kept, such as the sky', async () => {
    studio.setSky({ color: GREEN });
    const remove = effect('undefinedColor');
    await failure();
    studio.setSky({ color: RED });
    expect(await failure()).toContain('mine');
    remove();
    expectColor((await studio.next()).pixel(5, 5), RED, 0.01);
  });

  test('in the options of an effect, at once', () => {
    expect(() => screenEffect({ name: 'sepia', wgsl: '', phase: 'post' })).toThrow(/"sepia".*phase must be one of/);
    expect(() => screenEffect({ name: 'sepia', shader: '' })).toThrow(/"sepia".*no option "shader"/);
  });
});
