import { createApp, DebugLines } from 'scarp';
import { captureFrame } from 'scarp/render';
import { beforeEach, expect, test } from 'vitest';
import { BLACK, GREEN, glowing, RED, useStudio } from '../../support/gpu.js';

const studio = useStudio();
const pen = () => studio.world.resource(DebugLines);
beforeEach(() => {
  studio.setSky({ color: BLACK });
  studio.look([0, 0, 10], [0, 0, 0]);
});

/** Draws a frame, and reads it as it is on screen. */
async function screen() {
  const { pixelOf } = await studio.next();
  const { width, data } = await captureFrame(studio.app);
  const pixel = (x, y) => [...data.subarray(4 * (y * width + x), 4 * (y * width + x) + 3)];
  const lit = data.filter((value, at) => at % 4 === 0 && value > 2).length;
  return { pixel, lit, at: (point) => pixel(...pixelOf(point)) };
}

test('a line keeps its colour and width whatever the exposure and render scale, and lasts one frame', async () => {
  Object.assign(studio.settings, { exposure: 9, renderScale: 0.25 });
  await screen();
  pen().line([-3, 0, 0], [3, 0, 0], { color: [1, 0.2159, 0], width: 4 });
  const drawn = await screen();
  const column = [42, 43, 44, 45, 46, 47].map((y) => drawn.pixel(80, y)[0] > 250);
  expect(column).toEqual([false, true, true, true, true, false]);
  expect(drawn.pixel(80, 42)[0]).toBeLessThan(3);
  expect(drawn.pixel(80, 45)).toEqual([255, 128, 0]);
  expect((await screen()).lit).toBe(0);
});

test.each([
  ['perspective', undefined],
  ['orthographic', 9],
])('a wall hides a line unless it is on top, with %s projection', async (_, viewHeight) => {
  studio.look([0, 0, 10], [0, 0, 0], viewHeight);
  studio.box([0, 0, 2], [2, 6, 1], glowing(BLACK));
  pen().line([-4, 1, 0], [4, 1, 0], { color: RED, width: 3 });
  pen().line([-4, -1, 0], [4, -1, 0], { color: GREEN, width: 3, onTop: true });
  const { at } = await screen();
  expect(at([3, 1, 0])).toEqual([255, 0, 0]);
  expect(at([0, 1, 0])[0]).toBeLessThan(3);
  expect(at([0, -1, 0])).toEqual([0, 255, 0]);
});

test('a circle that lies on the floor is whole, and does not move with the jitter', async () => {
  studio.floor(glowing(BLACK));
  studio.look([0, 3, 9], [0, 0, 0]);
  const counts = new Set();
  for (let frame = 0; frame < 4; frame++) {
    pen().circle([0, 0, 0], 3, { color: RED });
    const { at, lit } = await screen();
    for (let turn = 0; turn < 6; turn += 0.5) {
      expect(at([3 * Math.cos(turn), 0, 3 * Math.sin(turn)])[0]).toBeGreaterThan(180);
    }
    expect(at([0, 0, 0])[0]).toBeLessThan(3);
    counts.add(lit);
  }
  expect(Math.max(...counts) - Math.min(...counts)).toBeLessThan(0.02 * Math.max(...counts));
});

test('a box 100,000 km from the origin has its twelve edges in place', async () => {
  const far = ([x, y, z]) => [x + 1e8, y, z - 1e8];
  studio.look(far([3, 2.5, 5]), far([0, 0, 0]));
  pen().box(far([-1, -1, -1]), far([1, 1, 1]), { width: 3 });
  const { at } = await screen();
  for (const a of [-1, 1]) {
    for (const b of [-1, 1]) {
      for (const middle of [
        [0, a, b],
        [a, 0, b],
        [a, b, 0],
      ])
        expect(at(far(middle))).toEqual([255, 255, 255]);
    }
  }
  expect(at(far([0, 1, 0]))[0]).toBeLessThan(3);
});

test('a line is cut where it passes behind the camera, and a polyline has a gap at a NaN', async () => {
  pen().line([1, -1, -20], [1, -1, 500], { width: 3 });
  pen().line([-5, 0, 12], [5, 0, 12]);
  pen().polyline(
    [
      [-4, 2, 0],
      [-2, 2, 0],
      [0, Number.NaN, 0],
      [2, 2, 0],
      [4, 2, 0],
    ],
    { width: 3 },
  );
  const { at } = await screen();
  for (const point of [
    [1, -1, 0],
    [1, -1, 7],
    [-3, 2, 0],
    [3, 2, 0],
  ])
    expect(at(point)[0]).toBe(255);
  for (const point of [
    [-1, 1, 0],
    [-3, 0, 0],
    [0, 2, 0],
  ])
    expect(at(point)[0]).toBeLessThan(3);
});

test('too many lines are refused, but with no renderer none are kept', async () => {
  const flood = (lines) => {
    for (let line = 0; line <= 1_000_000; line++) lines.line(RED, GREEN);
  };
  expect(() => flood(pen())).toThrow('at most 1000000 debug lines');
  const server = await createApp();
  expect(() => flood(server.world.resource(DebugLines))).not.toThrow();
});
