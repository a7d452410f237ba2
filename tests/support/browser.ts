import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { decode } from 'fast-png';
import { onTestFinished } from 'vitest';
import { launchChromium } from './chromium.mjs';
import { CLI } from './cli.js';

const PATIENCE_MS = 400_000;

/** A blank page that closes with the calling test. `problems` gathers its errors, and the warnings that WebGPU's come as. */
export async function newPage(viewport = { width: 640, height: 360 }) {
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ viewport });
  page.setDefaultTimeout(PATIENCE_MS);
  const problems = [];
  page.on('pageerror', (error) => problems.push(String(error)));
  page.on('console', (message) => ['error', 'warning'].includes(message.type()) && problems.push(message.text()));
  return { page, problems };
}

/** Opens a page and waits for `<body data-ready>`. It fails as soon as the page reports a problem. */
export async function openWhenReady(url, viewport) {
  const { page, problems } = await newPage(viewport);
  await page.goto(url);
  while (problems.length === 0 && (await page.locator('body[data-ready]').count()) === 0)
    await page.waitForTimeout(200);
  if (problems.length > 0) throw new Error(`${url} reported: ${problems.join('\n')}`);
  return { page, problems };
}

/** Starts a server that ends with the calling test, and returns the URL that it prints. */
export async function startServer(args, options = {}) {
  const server = spawn(process.execPath, args.map(String), { stdio: ['ignore', 'pipe', 'inherit'], ...options });
  const exited = once(server, 'exit');
  onTestFinished(() => server.kill() && exited);
  let output = '';
  for await (const text of server.stdout.iterator({ destroyOnReturn: false })) {
    output += text;
    const url = /http:\/\/127\.0\.0\.1:\d+\/\S*(?=\s)/.exec(output)?.[0];
    if (url) return url;
  }
  throw new Error(`The server ended without printing its address: ${output}`);
}

export const startSandbox = (...args) => startServer([CLI, 'sandbox', '--port', 0, ...args]);

/** What is on screen. `mean` and `contrast` take a box as shares of the picture: [left, top, right, bottom]. */
export async function screenshot(page) {
  const { width, height, channels, data } = decode(
    await page.screenshot({ style: '.card, #panel { display: none !important }' }),
  );
  function pixelsIn([left, top, right, bottom]) {
    const pixels = [];
    for (let y = Math.floor(top * height); y < bottom * height; y++) {
      for (let x = Math.floor(left * width); x < right * width; x++)
        pixels.push(data.subarray((y * width + x) * channels).slice(0, 3));
    }
    return pixels;
  }
  const average = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
  return {
    pixelsIn,
    mean: (box) => [0, 1, 2].map((channel) => average(pixelsIn(box).map((pixel) => pixel[channel]))),
    /** The standard deviation of green. */
    contrast(box) {
      const greens = pixelsIn(box).map((pixel) => pixel[1]);
      const middle = average(greens);
      return Math.sqrt(average(greens.map((green) => (green - middle) ** 2)));
    },
  };
}

// Code for the page is given as text, which keeps Vitest from rewriting its imports.
const IMPORTS = `const scarp = await import('scarp'), { RenderSettings } = await import('scarp/render'), { world } = window.app;`;
export const inPage = (page, code) => page.evaluate(`(async () => { ${IMPORTS} ${code} })()`);

/** Draws a few frames, and leaves the last one on screen. */
export async function pictureWith(page) {
  await inPage(
    page,
    `
    world.resource(RenderSettings).draw = 'all';
    const until = app.profiler.frame + 2;
    while (app.profiler.frame < until) await new Promise(requestAnimationFrame);
    world.resource(RenderSettings).draw = 'none';
    await (await import('scarp/render')).finishFrames(app);`,
  );
  return screenshot(page);
}
