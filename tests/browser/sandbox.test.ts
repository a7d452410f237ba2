import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { inPage, newPage, openWhenReady, pictureWith, screenshot, startSandbox } from '../support/browser.js';
import { scratchFolder } from '../support/cli.js';

const VIEWPORT = { width: 480, height: 270 };
const TIMEOUT_MS = 900_000;
const SKY = [0.3, 0, 0.7, 0.06];
const WALLS = [0, 0.2, 1, 0.5];
const FLOOR = [0, 0.65, 1, 1];

/** The place of the on-screen agent that is nearest to the camera, in the world and in the picture. */
const NEAREST_AGENT = `
  const { worldToScreen } = await import('scarp/camera');
  const [camera] = world.query(scarp.Camera);
  const places = [...world.query(scarp.NavAgent)].map((agent) => world.get(agent, scarp.Transform).position);
  return places
    .map((point) => ({ point, ...worldToScreen(world, camera, point) }))
    .filter(({ x, y }) => x > 0.05 && x < 0.95 && y < 0.95)
    .sort((a, b) => b.y - a.y)[0];`;

const share = (pixels, wanted) => pixels.filter(wanted).length / pixels.length;
const apart = (a, b) => Math.hypot(a[0] - b[0], a[2] - b[2]);

test('the default scene draws, sends agents to a click, and streams as the camera flies', {
  timeout: TIMEOUT_MS,
}, async () => {
  const { page, problems } = await openWhenReady(await startSandbox(), VIEWPORT);

  const picture = await pictureWith(page);
  expect(
    share(picture.pixelsIn([0, 0, 1, 0.3]), ([red, , blue]) => blue > red + 15 && blue > 110),
    'blue sky',
  ).toBeGreaterThan(0.05);
  expect(
    share(picture.pixelsIn(WALLS), ([red, green, blue]) => red > green && red > blue + 25),
    'red rock',
  ).toBeGreaterThan(0.1);
  expect(picture.contrast(WALLS)).toBeGreaterThan(12);
  await page.getByText('Settings').click();
  await page.locator('#panel select').first().selectOption('coverage');
  await page.getByText('Settings').click();
  const coverage = await pictureWith(page);
  expect(
    share(coverage.pixelsIn(FLOOR), ([, green]) => green > 128),
    'ground that mirrors the walls',
  ).toBeGreaterThan(0.1);

  const { point, x, y } = await inPage(page, NEAREST_AGENT);
  await inPage(
    page,
    `
    window.arrival = new Promise((resolve) => world.on(scarp.NavArrived, ({ agent }) => {
      const [first] = world.query(scarp.NavAgent);
      const { target } = world.get(agent, scarp.NavAgent);
      const shared = agent.entity !== first && String(target) === String(world.get(first, scarp.NavAgent).target);
      if (shared) resolve({ target, position: world.get(agent, scarp.Transform).position });
    }));`,
  );
  await page.mouse.click(x * VIEWPORT.width, y * VIEWPORT.height);
  const arrival = await page.evaluate('window.arrival');
  expect(apart(arrival.target, point)).toBeLessThan(3);
  expect(apart(arrival.position, arrival.target)).toBeLessThan(5);
  await page.locator('#status', { hasText: /[1-9]\d* arrived/ }).waitFor();

  const loaded = await page.evaluate("app.profiler.counters.get('chunksLoaded')");
  await page.keyboard.down('Shift');
  await page.keyboard.down('KeyW');
  await page.waitForFunction(`app.profiler.counters.get('chunksLoaded') > ${loaded}`);
  await page.evaluate("window.dispatchEvent(new Event('blur'))");
  expect(await inPage(page, "return world.resource(scarp.Input).isDown('camera.forward');")).toBe(false);
  expect(problems).toEqual([]);
});

test("a game's module runs in the page on the sandbox's own copy of the engine", async () => {
  const file = join(scratchFolder(), 'game.mjs');
  writeFileSync(
    file,
    `import { Sky } from 'scarp';\nexport default (app) => { app.world.spawn(Sky({ color: [0, 1, 0] })); };`,
  );
  const { page } = await openWhenReady(await startSandbox(file), { width: 64, height: 64 });
  const [red, green] = (await screenshot(page)).mean(SKY);
  expect(green).toBeGreaterThan(red + 50);
});

test('a browser without WebGPU is told so on the page', async () => {
  const { page } = await newPage();
  await page.addInitScript('delete Navigator.prototype.gpu');
  await page.goto(await startSandbox());
  expect(await page.getByRole('alert').textContent()).toMatch(/WebGPU/);
});
