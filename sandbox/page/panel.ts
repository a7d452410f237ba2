import { vec3 } from 'gl-matrix';
import { type App, CliffPatch, DirectionalLight, lookAt, Transform, type World } from 'scarp';
import { CLIFF_METHODS, CLIFF_STYLE_NAMES } from 'scarp/cliffs';
import { QUALITIES, RenderSettings, VIEWS } from 'scarp/render';
import type { Scene } from 'scarp/scenes';
import { type FolderApi, Pane } from 'tweakpane';
import { directionOf } from '../scenes/stagecraft.js';
import { element } from './elements.js';

const DEGREES_PER_RADIAN = 180 / Math.PI;
/** In a narrower window the panel starts folded, so as not to hide the picture. */
const ROOMY_PIXELS = 1100;

function among(names: readonly string[]): { options: Record<string, string> } {
  return { options: Object.fromEntries(names.map((name) => [name, name])) };
}

/** Live controls for whatever the scene has. */
export function showPanel(app: App, { switches }: Scene): void {
  const { world } = app;
  const pane = new Pane({ container: element('panel'), title: 'Settings', expanded: innerWidth >= ROOMY_PIXELS });
  if (switches) addSwitches(pane.addFolder({ title: 'Scene' }), switches);
  addPicture(pane.addFolder({ title: 'Picture' }), world);
  addTiers(pane.addFolder({ title: 'Reflection tiers' }), world);
  if (world.query(DirectionalLight).length > 0) addSun(pane.addFolder({ title: 'Sun' }), world);
  if (world.query(CliffPatch).length > 0) addCliffs(pane.addFolder({ title: 'Cliffs' }), world);
  pane.addBinding(app, 'paused');
  // A control that kept the focus would swallow the keys that fly the camera.
  pane.element.addEventListener('change', ({ target }) => (target as HTMLElement).blur());
}

function addSwitches(folder: FolderApi, switches: Record<string, boolean>): void {
  for (const name of Object.keys(switches)) folder.addBinding(switches, name);
}

function addPicture(folder: FolderApi, world: World): void {
  const settings = world.resource(RenderSettings);
  folder.addBinding(settings, 'view', among(VIEWS));
  folder.addBinding(settings, 'quality', among(QUALITIES));
  folder.addBinding(settings, 'exposure', { min: 0.1, max: 8 });
}

function addTiers(folder: FolderApi, world: World): void {
  const settings = world.resource(RenderSettings);
  folder.addBinding(settings, 'screenSpace', { label: 'screen space' });
  folder.addBinding(settings, 'probes');
  folder.addBinding(settings, 'sky');
}

function addSun(folder: FolderApi, world: World): void {
  const sun = world.handle(world.query(DirectionalLight)[0]);
  const [x, y, z] = vec3.transformQuat([0, 0, 0], [0, 0, 1], world.get(sun, Transform).rotation);
  const angles = {
    bearing: (Math.atan2(x, -z) * DEGREES_PER_RADIAN + 360) % 360,
    elevation: Math.asin(y) * DEGREES_PER_RADIAN,
  };
  folder.addBinding(angles, 'bearing', { min: 0, max: 360, step: 1 });
  folder.addBinding(angles, 'elevation', { min: -5, max: 90, step: 1 });
  folder.on('change', () =>
    world.set(sun, Transform, { rotation: lookAt(directionOf(angles.bearing, angles.elevation), [0, 0, 0]) }),
  );
}

function addCliffs(folder: FolderApi, world: World): void {
  const patch = world.handle(world.query(CliffPatch)[0]);
  const { style, method } = world.get(patch, CliffPatch);
  const choice = { style: style ?? CLIFF_STYLE_NAMES[0], method: method ?? ('' as const) };
  folder.addBinding(choice, 'style', among([...new Set([choice.style, ...CLIFF_STYLE_NAMES, 'none'])]));
  folder.addBinding(choice, 'method', { options: { "the style's": '', ...among(CLIFF_METHODS).options } });
  folder.on('change', () => world.set(patch, CliffPatch, { style: choice.style, method: choice.method || null }));
}
