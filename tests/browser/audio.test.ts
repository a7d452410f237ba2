import { expect, test } from 'vitest';
import { newPage } from '../support/browser.js';
import { serveSite } from './support.js';

const HELPERS = `
  window.scarp = await import('scarp');
  Object.assign(window, await import('scarp/audio'));
  window.tone = (hertz, seconds = 1) => ({
    sampleRate: 24000,
    channels: [new Float32Array(24000 * seconds).map((_, at) => Math.SQRT1_2 * Math.sin((2 * Math.PI * hertz * at) / 24000))],
  });
  window.wavOf = ({ sampleRate, channels: [samples] }) => {
    const sizes = (...numbers) => Uint32Array.from(numbers);
    const data = Int16Array.from(samples, (sample) => 32767 * sample);
    const format = sizes(16, 0x10001, sampleRate, 2 * sampleRate, 0x100002);
    return URL.createObjectURL(new Blob(['RIFF', sizes(36 + data.byteLength), 'WAVEfmt ', format, 'data', sizes(data.byteLength), data]));
  };
  // Renders a second. It gives the left and right levels of each quarter's end, where a plain tone has 0.5.
  window.levels = async (setUp, options = {}) => {
    const context = new OfflineAudioContext(2, 24000, 24000);
    const app = await scarp.createApp({ plugins: [audio({ context, ...options })] });
    await setUp(app.world, app.world.resource(Sounds), app);
    await app.settle();
    app.step(1 / 20);
    for (let frame = 1; frame < 20; frame++) context.suspend(frame / 20).then(() => (app.step(1 / 20), context.resume()));
    const buffer = await context.startRendering();
    await app.dispose();
    const level = (samples) => Math.sqrt(samples.reduce((sum, sample) => sum + sample * sample, 0) / samples.length);
    return [1, 2, 3, 4].map((quarter) => [0, 1].map((side) => level(buffer.getChannelData(side).subarray(6000 * quarter - 1200, 6000 * quarter))));
  };`;

async function openPage() {
  const { page, problems } = await newPage();
  await page.goto(`${await serveSite({})}paths.html`);
  const session = await page.context().newCDPSession(page);
  // Playwright's own evaluation counts as a gesture.
  async function run(code) {
    const expression = `(async () => { ${code} })()`;
    const { result, exceptionDetails } = await session.send('Runtime.evaluate', {
      expression,
      awaitPromise: true,
      returnByValue: true,
    });
    if (exceptionDetails) throw new Error(exceptionDetails.exception.description);
    return result.value;
  }
  await run(HELPERS);
  return { page, problems, run };
}

const near = (...levels) => levels.map((level) => expect.closeTo(level, 1.7));

test('rendered offline, sound has its place, distance, bus, priority, muffling and echo', async () => {
  const { run, problems } = await openPage();
  const levelsOf = (code, options = {}) =>
    run(`return levels(async (world, sounds, app) => { ${code} }, ${JSON.stringify(options)});`);
  const last = async (...given) => (await levelsOf(...given)).at(-1);
  const at = (position, more = '') => `sounds.play(tone(400), { position: [${position}], loop: true, ${more} });`;

  expect(await last(at([2, 0, 0]))).toEqual(near(0, 0.5));
  expect(await last(at([-8, 0, 0]))).toEqual(near(0.125, 0));
  expect(await last(at([0, 0, -1]))).toEqual(near(0.354, 0.354));
  expect(await last(at([0, 0, -30], 'range: 30'))).toEqual([0, 0]);
  const turned = 'world.spawn(scarp.Transform({ position: [1e6, 0, 0], rotation: [0, 1, 0, 0] }), scarp.Camera());';
  expect(await last(turned + at([1e6 + 2, 0, 0]))).toEqual(near(0.5, 0));
  expect(
    await last(`Object.assign(sounds.volumes, { voices: 0.5, master: 0.5 }); ${at([2, 0, 0], "bus: 'voices'")}`),
  ).toEqual(near(0, 0.125));

  expect(await last(at([2, 0, 0]) + at([-4, 0, 0]), { maxVoices: 1 })).toEqual(near(0, 0.5));
  const brief = 'sounds.play(wavOf(tone(400, 0.5)), { position: [-4, 0, 0], priority: 1 });';
  const turns = await levelsOf(at([2, 0, 0]) + brief, { maxVoices: 1 });
  expect([turns[0], turns[3]]).toEqual([near(0.25, 0), near(0, 0.5)]);

  const ridge = (metres, hertz) => `
    await app.use((await import('scarp/streaming')).streaming({ workers: 1 }));
    const heights = new Float32Array(81).map((_, at) => (at % 9 === 4 ? ${metres} : 0));
    world.spawn(scarp.Terrain({ source: { width: 9, height: 9, cellSize: [4, 4], heights } }));
    world.spawn(scarp.Transform({ position: [4, 0, 16] }), scarp.AudioListener());
    await app.settle();
    sounds.play(tone(${hertz}), { position: [28, 0, 16], distance: 24, loop: true });`;
  expect(await last(ridge(0, 4000))).toEqual(near(0, 0.5));
  expect(await last(ridge(9, 100))).toEqual(near(0, 0.2));
  expect((await last(ridge(9, 4000)))[1]).toBeLessThan(0.01);

  const hall = (
    x,
  ) => `world.spawn(scarp.Transform({ position: [${x}, 0, 0] }), scarp.ReverbZone({ seconds: 2, mix: 1 }));
    sounds.play(tone(400, 0.25), { position: [0, 0, -1] });`;
  const echo = (await levelsOf(hall(0))).map(([left, right]) => left + right);
  expect(echo[1]).toBeGreaterThan(0.03);
  expect(echo[3]).toBeLessThan(echo[1] / 2);
  expect((await levelsOf(hall(20)))[1]).toEqual([0, 0]);

  await expect(levelsOf("sounds.play(URL.createObjectURL(new Blob(['no sound'])));")).rejects.toThrow(
    /blob:.*: this browser cannot decode it/,
  );
  expect(problems).toEqual([]);
});

test('it starts at a gesture, cross-fades streamed music, and is held with the app', async () => {
  const { page, run, problems } = await openPage();
  const until = (condition) => run(`while (!(${condition})) await new Promise(requestAnimationFrame);`);
  await run(`
    window.app = await scarp.createApp({ plugins: [audio()] });
    window.sounds = app.world.resource(Sounds);
    sounds.playMusic(wavOf(tone(500, 4)), { fade: 0 });
    app.run();`);
  await until('app.profiler.frame > 3');
  expect(await run('return [sounds.running, sounds.output];')).toEqual([false, null]);
  await page.mouse.click(5, 5);
  await until('sounds.running');
  await run(`
    const analyser = sounds.output.connect(new AnalyserNode(sounds.output.context, { smoothingTimeConstant: 0 }));
    window.hears = (hertz) => {
      const decibels = new Float32Array(1024);
      analyser.getFloatFrequencyData(decibels);
      return decibels[Math.round((hertz * 2048) / analyser.context.sampleRate)] > -35;
    };`);
  await until('hears(500)');
  await run('sounds.playMusic(wavOf(tone(3000, 4)), { fade: 2 });');
  await until('hears(500) && hears(3000)');
  await until('!hears(500) && hears(3000)');
  await run('app.paused = true;');
  await until("sounds.output.context.state === 'suspended'");
  await run('app.paused = false;');
  await until('sounds.running && hears(3000)');
  expect(await run('const { context } = sounds.output; await app.dispose(); return context.state;')).toBe('closed');
  expect(problems).toEqual([]);
});
