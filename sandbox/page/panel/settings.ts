import { vec3 } from 'gl-matrix';
import { CliffPatch, DirectionalLight, lookAt, Transform, type World } from 'scarp';
import { CLIFF_METHODS, CLIFF_STYLE_NAMES, type CliffSettings } from 'scarp/cliffs';
import { QUALITIES, RenderSettings, VIEWS } from 'scarp/render';
import { type FolderApi, Pane } from 'tweakpane';
import { directionOf } from '../../scenes/stagecraft.js';
import { cliffSettingsOf, NO_OVERRIDES } from '../cliff-settings.js';
import { nameOf } from '../files/locations.js';
import { showMessage } from '../messages.js';
import type { Sandbox } from '../sandbox.js';

const DEGREES_PER_RADIAN = 180 / Math.PI;
/** A size's slider reaches this factor either way from its value, since styles differ in scale a thousandfold. */
const SIZE_SPAN = 3;

function among(names: readonly string[]): { options: Record<string, string> } {
  return { options: Object.fromEntries(names.map((name) => [nameOf(name), name])) };
}

/** Live controls for whatever the scene has. Returns what closes them. */
export function showSettings(container: HTMLElement, sandbox: Sandbox, refresh: () => void): () => void {
  const { app, world, scene } = sandbox;
  const pane = new Pane({ container });
  const sceneFolder = pane.addFolder({ title: 'Scene' });
  const { switches = {} } = scene;
  for (const name of Object.keys(switches)) sceneFolder.addBinding(switches, name);
  sceneFolder.addBinding(app, 'paused');
  addPicture(pane.addFolder({ title: 'Picture' }), world);
  if (world.query(DirectionalLight).length > 0) addSun(pane.addFolder({ title: 'Sun' }), world);
  let open = true;
  if (sandbox.patches.length > 0) {
    const folder = pane.addFolder({ title: 'Cliffs' });
    cliffSettingsOf(sandbox).then((settings) => open && addCliffs(folder, sandbox, settings, refresh), showMessage);
  }
  addTiers(pane.addFolder({ title: 'Reflection tiers', expanded: false }), world);
  return () => {
    open = false;
    pane.dispose();
  };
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
  folder.addBinding(angles, 'bearing', { min: 0, max: 360, format: (degrees) => degrees.toFixed(0) });
  folder.addBinding(angles, 'elevation', { min: -5, max: 90, format: (degrees) => degrees.toFixed(1) });
  folder.on('change', () =>
    world.set(sun, Transform, { rotation: lookAt(directionOf(angles.bearing, angles.elevation), [0, 0, 0]) }),
  );
}

function addCliffs(folder: FolderApi, sandbox: Sandbox, settings: CliffSettings, refresh: () => void): void {
  const { world, patches } = sandbox;
  const shown = { ...settings, style: world.get(patches[0], CliffPatch).style ?? CLIFF_STYLE_NAMES[0] };
  const bind = (name: keyof typeof shown, params: Parameters<FolderApi['addBinding']>[2]) =>
    folder.addBinding(shown, name, params).on('change', ({ value }) => sandbox.restyleCliffs({ [name]: value }));
  const around = (metres: number) => ({ min: metres / SIZE_SPAN, max: metres * SIZE_SPAN });
  // The other settings follow the style, once Tweakpane has finished with its event.
  const refreshSoon = (): void => queueMicrotask(refresh);
  // A scene with several patches, or one that builds its own cliffs, has chosen its methods.
  const single = patches.length === 1 && sandbox.app.hasPlugin('streaming');
  const styles = new Set([...CLIFF_STYLE_NAMES, shown.style, ...(single ? ['none'] : [])]);
  bind('style', among([...styles])).on('change', refreshSoon);
  if (shown.style === 'none') return;
  if (single) bind('method', among(CLIFF_METHODS));
  bind('minSlope', { label: 'least slope, °', min: 0, max: 90, step: 1 });
  bind('depth', { label: 'depth, m', ...around(shown.depth) });
  bind('tileSize', { label: 'tile size, m', ...around(shown.tileSize) });
  bind('seed', { step: 1 });
  folder.addButton({ title: "Back to the style's own" }).on('click', () => {
    const { method: _, ...others } = NO_OVERRIDES;
    sandbox.restyleCliffs({ ...(single ? NO_OVERRIDES : others), style: shown.style });
    refreshSoon();
  });
}
