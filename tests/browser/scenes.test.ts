import { expect, test } from 'vitest';
import { inPage, openWhenReady, pictureWith, startSandbox } from '../support/browser.js';

const VIEWPORT = { width: 480, height: 270 };
const OPTIONS = { timeout: 900_000 };
const WHOLE = [0, 0, 1, 1];

/** Opens a scene by its URL, with game time stopped. It draws only when a picture is asked for. */
async function open(name) {
  const opened = await openWhenReady(`${await startSandbox()}?scene=${name}`, VIEWPORT);
  await inPage(opened.page, `app.paused = true; world.resource(RenderSettings).draw = 'none';`);
  return opened;
}

/** Clicks a scene's checkbox, and waits for the work that follows. The panel is folded in so small a window. */
async function toggle(page, label) {
  await page.getByText('Settings').dispatchEvent('click');
  await page.locator('.tp-lblv', { hasText: label }).locator('input').dispatchEvent('click');
  await page.getByText('Settings').dispatchEvent('click');
  await frames(page);
}

const frames = (page) =>
  inPage(
    page,
    `const until = app.profiler.frame + 2;
    while (app.profiler.frame < until || app.busy.some((work) => !work.startsWith('navigation'))) await new Promise(requestAnimationFrame);`,
  );

const share = (picture, box, wanted) => picture.pixelsIn(box).filter(wanted).length / picture.pixelsIn(box).length;
const overlayText = (page) => page.locator('#overlay').innerText();
const isWarm = ([red, , blue]) => red > blue + 25;
const isGreen = ([red, green, blue]) => green > red + 40 && green > blue + 10;

test('the courtyard’s pool mirrors its lamplit walls, except left of the split', OPTIONS, async () => {
  const { page, problems } = await open('courtyard');
  const left = [0.2, 0.82, 0.32, 0.92];
  const right = [0.68, 0.82, 0.8, 0.92];
  const whole = await pictureWith(page);
  expect(share(whole, left, isWarm)).toBeGreaterThan(0.4);
  expect(await overlayText(page)).not.toContain('Sky alone');

  await toggle(page, 'split view');
  const split = await pictureWith(page);
  expect(share(split, left, isWarm)).toBeLessThan(0.15);
  expect(share(split, right, isWarm)).toBeGreaterThan(0.4);
  expect(await overlayText(page)).toMatch(/Sky alone\s+Sky, probes and screen space/);
  expect(problems).toEqual([]);
});

test('the workshop shows four labelled hills and rings, and follows its switches and the style', OPTIONS, async () => {
  const { page, problems } = await open('workshop');
  const columns = [0.104, 0.299, 0.493, 0.688];
  const hills = columns.map((x) => [x - 0.04, 0.55, x + 0.04, 0.65]);
  const ringTops = columns.map((x) => [x - 0.02, 0.185, x + 0.02, 0.215]);
  const stone = await pictureWith(page);
  for (const box of [...hills, ...ringTops])
    expect(share(stone, box, isWarm), `red rock at ${box}`).toBeGreaterThan(0.6);
  expect(await overlayText(page)).toMatch(/tile.*triangles.*stack.*rocks.*strata.*triangles.*displace.*triangles/s);

  await inPage(page, `world.set(world.query(scarp.CliffPatch)[0], scarp.CliffPatch, { style: 'basalt' });`);
  await frames(page);
  const basalt = await pictureWith(page);
  for (const box of hills) expect(basalt.mean(box)[0]).toBeLessThan(0.75 * stone.mean(box)[0]);

  await toggle(page, 'patch colours');
  const coloured = await pictureWith(page);
  const isCool = ([red, green, blue]) => Math.max(green, blue) > red + 40;
  expect(share(coloured, hills[3], isCool)).toBeGreaterThan(0.1);
  expect(share(coloured, hills[1], isCool), 'stacked rocks have no patches').toBeLessThan(0.05);

  await toggle(page, 'wireframe');
  const wired = await pictureWith(page);
  expect(wired.mean(hills[1])[1]).toBeLessThan(0.9 * coloured.mean(hills[1])[1]);
  expect(problems).toEqual([]);
});

test('the streaming flight outlines chunks by level over a canyon, within its budget', OPTIONS, async () => {
  const { page, problems } = await open('streaming');
  const isCyan = ([red, green, blue]) => red < 90 && green > 180 && blue > 200;
  const isYellow = ([red, green, blue]) => red > 220 && green > 200 && blue < 90;
  const outlined = await pictureWith(page);
  expect(share(outlined, [0, 0.3, 1, 1], isWarm)).toBeGreaterThan(0.25);
  expect(share(outlined, WHOLE, isCyan), 'level 1').toBeGreaterThan(0.001);
  expect(share(outlined, WHOLE, isYellow), 'level 2').toBeGreaterThan(0.001);
  expect(await overlayText(page)).toMatch(/Level 2: [1-9].* of 256 MiB/s);

  const memory = async () =>
    /([\d.]+) of (\d+) MiB/
      .exec(await overlayText(page))
      .slice(1)
      .map(Number);
  const [usedBefore] = await memory();
  await toggle(page, 'chunk bounds');
  await toggle(page, 'tight budget');
  expect(share(await pictureWith(page), WHOLE, (pixel) => isCyan(pixel) || isYellow(pixel))).toBe(0);
  const [used, budget] = await memory();
  expect(budget).toBeLessThan(usedBefore);
  expect(used).toBeLessThanOrEqual(budget);
  expect(problems).toEqual([]);
});

test('the crowd is 10,000 agents in coloured hosts, which find paths', OPTIONS, async () => {
  const { page, problems } = await open('crowd');
  const floor = [0, 0.3, 1, 1];
  const picture = await pictureWith(page);
  expect(
    share(picture, floor, ([red, green]) => red > 90 && red > 3 * green),
    'red host',
  ).toBeGreaterThan(0.01);
  expect(
    share(picture, floor, ([red, green, blue]) => blue > 1.5 * Math.max(red, green)),
    'blue host',
  ).toBeGreaterThan(0.01);
  expect(share(picture, floor, isGreen), 'green host').toBeGreaterThan(0.002);
  expect(await overlayText(page)).toContain('10,000 agents');

  await inPage(page, 'app.paused = false;');
  await page.waitForFunction(`app.profiler.counters.get('pathsSolved') >= 10000`);
  const standing = `return world.query(scarp.NavAgent).filter((agent) => world.get(agent, scarp.NavAgent).status !== 'moving').length;`;
  expect(await inPage(page, standing), 'agents that stand still').toBeLessThan(500);
  await inPage(page, 'app.paused = true;');
  await toggle(page, 'paths');
  const isPath = ([red, green, blue]) => red > 235 && green > 210 && blue < 110;
  expect(share(await pictureWith(page), floor, isPath)).toBeGreaterThan(share(picture, floor, isPath) + 0.002);
  await toggle(page, 'navigation');
  const isHatch = ([red, green, blue]) => green > 200 && red < 110 && blue < 130;
  expect(share(await pictureWith(page), floor, isHatch)).toBeGreaterThan(share(picture, floor, isHatch) + 0.02);
  expect(problems).toEqual([]);
});
