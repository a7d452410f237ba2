/// <reference types="vite/client" />
// Lists the examples, and shows one running beside its source.
import { type App, createApp } from 'scarp';
import { cameras } from 'scarp/camera';
import { input } from 'scarp/input';
import { RenderSettings, rendering } from 'scarp/render';
import { adaptRenderScale, CLOCK, spareSoftwareAdapter } from '../adapt.js';
import { element, listScenes, make } from '../elements.js';
import { load, markReadyWhenComplete } from '../loading.js';
import { showMessage, showNotice } from '../messages.js';

const base = '../../examples/';
const SETUPS = import.meta.glob<(app: App) => unknown>('../../examples/*.ts', { import: 'default' });
const SOURCES = import.meta.glob<string>('../../examples/**/*.ts', { import: 'default', query: '?raw' });
const NAMES = Object.keys(SETUPS).map((path) => path.slice(base.length, -'.ts'.length));

function chosen(): string {
  const name = new URLSearchParams(location.search).get('name') ?? NAMES[0];
  if (NAMES.includes(name)) return name;
  showNotice(`There is no example "${name}".`);
  return NAMES[0];
}

/** Shows a file, and then those that it imports. Returns its text. */
async function showSource(name: string): Promise<string> {
  const text = await SOURCES[`${base}${name}.ts`]();
  const lines = text
    .split(/^/m)
    .map((line) => (/^\s*\/[/*]/.test(line) ? make('span', { className: 'comment' }, line) : line));
  element('sources').append(make('h2', {}, `${name}.ts`), make('pre', {}, ...lines));
  for (const [, imported] of text.matchAll(/ from '\.\/(.+)\.js'/g)) await showSource(imported);
  return text;
}

async function run(name: string): Promise<void> {
  const [summary] = /^(\/\/.*\n)*/.exec(await showSource(name)) ?? [''];
  element('caption').textContent = summary.replaceAll('//', '');
  const canvas = element<HTMLCanvasElement>('picture');
  const app = await createApp({ ...CLOCK, plugins: [input({ element: canvas }), cameras(), rendering({ canvas })] });
  // For the browser's console.
  Object.assign(window, { app });
  app.world.resource(RenderSettings).draw = 'none';
  spareSoftwareAdapter(app);
  adaptRenderScale(app);
  await (await SETUPS[`${base}${name}.ts`]())(app);
  await load(app);
  element('progress').hidden = true;
  markReadyWhenComplete(app, showMessage);
  await app.run();
}

const name = chosen();
listScenes('examples');
element('examples').append(
  ...NAMES.map((other) => make('a', { href: `?name=${other}`, ariaCurrent: other === name ? 'page' : null }, other)),
);
run(name).catch((error) => {
  element('progress').hidden = true;
  showMessage(error);
});
