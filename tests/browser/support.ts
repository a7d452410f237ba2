// Serves the sandbox, and works its page as a person does.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { inPage } from '../support/browser.js';
import { ROOT, scratchFolder } from '../support/cli.js';
import { serveFolder } from '../support/file-server.mjs';

const MEDIA_TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css', '.svg': 'image/svg+xml' };

/** The URL of the built site on a plain static host, under a sub-path. It opens `game`, which is a module's text. */
export async function serveSite({ game = '', headers = {}, biome = undefined }) {
  const folder = scratchFolder();
  const site = join(folder, 'some/path');
  cpSync(join(ROOT, 'dist/site'), site, { recursive: true });
  const { url, close } = await serveFolder(folder, (name, _, response) => {
    response.setHeader('content-type', MEDIA_TYPES[extname(name)] ?? 'text/plain');
    for (const [header, value] of Object.entries(headers)) response.setHeader(header, value);
    return false;
  });
  onTestFinished(close);
  writeFileSync(join(site, 'game.js'), game);
  writeFileSync(
    join(site, 'source.json'),
    JSON.stringify({ source: `${url}some/path/game.js`, options: { agents: 0, biome } }),
  );
  return `${url}some/path/`;
}

export function drop(page, files) {
  const contents = Object.entries(files).map(([name, content]) => [name, [...Buffer.from(content)]]);
  return page.evaluate(`{
    const dataTransfer = new DataTransfer();
    for (const [name, bytes] of ${JSON.stringify(contents)}) dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    document.querySelector('canvas').dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
  }`);
}

export const press = (page, name) => page.getByRole('button', { name, exact: true }).click();
export const field = (page, name) =>
  page.locator('.row', { has: page.getByTitle(name, { exact: true }) }).locator('input, select');
export const settled = (page) =>
  inPage(
    page,
    `const { frame } = app.profiler;
    while (app.profiler.frame === frame || app.busy.includes('streaming')) await new Promise(requestAnimationFrame);`,
  );
export const heights = (page) => inPage(page, 'return [...world.resource(scarp.Ground).field.heights];');
export const obstructed = (page) => inPage(page, 'return [...world.resource(scarp.Ground).obstructed];');

export async function expectMessage(page, text) {
  await page.getByRole('alert').filter({ hasText: text }).waitFor();
  await press(page, 'Close');
}

export async function type(input, text) {
  await input.first().fill(text);
  await input.first().press('Enter');
}

export async function stroke(page, tool, from, to) {
  await press(page, tool);
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to);
  await page.mouse.up();
  await settled(page);
}

export async function download(page, label) {
  const [file] = await Promise.all([page.waitForEvent('download'), press(page, label)]);
  return new Uint8Array(readFileSync(await file.path()));
}
