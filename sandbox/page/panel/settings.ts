import { vec3 } from 'gl-matrix';
import { CliffPatch, DirectionalLight, lookAt, TimeOfDay, Transform, type World } from 'scarp';
import { CLIFF_METHODS, CLIFF_STYLE_NAMES, type CliffSettings } from 'scarp/cliffs';
import { AutoExposure, QUALITIES, RenderSettings, VIEWS } from 'scarp/render';
import { directionOf } from 'scarp/scenes';
import { type FolderApi, Pane } from 'tweakpane';
import { cliffSettingsOf } from '../cliff-settings.js';
import { nameOf } from '../files/locations.js';
import { isFile } from '../files/style-files.js';
import { showError } from '../messages.js';
import { artNames, NO_OWN_ART } from '../own-art.js';
import type { CliffValues } from '../project.js';
import type { Sandbox } from '../sandbox.js';
import { navigationViewOf } from './navigation-view.js';
import { addWeather } from './weather.js';

const DEGREES_PER_RADIAN = 180 / Math.PI;
/** A size's slider reaches this factor either way from its value, since styles differ in scale a thousandfold. */
const SIZE_SPAN = 3;
const NO_NUMBERS: CliffValues = { minSlope: null, depth: null, tileSize: null, seed: null };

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
  if (app.hasPlugin('navigation')) sceneFolder.addBinding(navigationViewOf(app), 'navigation');
  addPicture(pane.addFolder({ title: 'Picture' }), world);
  if (world.query(DirectionalLight).length > 0) addSun(pane.addFolder({ title: 'Sun' }), world);
  addWeather(pane.addFolder({ title: 'Time and weather' }), app);
  let open = true;
  if (sandbox.patches.length > 0) {
    const folder = pane.addFolder({ title: 'Cliffs' });
    cliffSettingsOf(sandbox).then((settings) => open && addCliffs(folder, sandbox, settings, refresh), showError);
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
  const automatic = world.resource(AutoExposure);
  const box = folder.addBinding(automatic, 'enabled', { label: 'auto exposure' });
  // In stops, since lights in lux may need a thousandth. Only the user's own change reaches the setter.
  const exposure = {
    get stops(): number {
      return Math.log2(settings.exposure);
    },
    set stops(stops: number) {
      settings.exposure = 2 ** stops;
      automatic.enabled = false;
      box.refresh();
    },
  };
  folder.addBinding(exposure, 'stops', { label: 'exposure, stops', min: -16, max: 8 });
}

function addTiers(folder: FolderApi, world: World): void {
  const settings = world.resource(RenderSettings);
  folder.addBinding(settings, 'screenSpace', { label: 'screen space' });
  folder.addBinding(settings, 'probes');
  folder.addBinding(settings, 'worldRays', { label: 'world rays' });
  folder.addBinding(settings, 'sky');
  folder.addBinding(settings, 'bouncedLight', { label: 'bounced light' });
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
  folder.on('change', () => {
    if (world.has(sun, TimeOfDay)) {
      world.set(sun, DirectionalLight, { color: [1, 1, 1], intensity: world.get(sun, TimeOfDay).sunlight });
      world.remove(sun, TimeOfDay);
    }
    world.set(sun, Transform, { rotation: lookAt(directionOf(angles.bearing, angles.elevation), [0, 0, 0]) });
  });
}

function addCliffs(folder: FolderApi, sandbox: Sandbox, settings: CliffSettings, refresh: () => void): void {
  const { world, patches, project } = sandbox;
  const held = world.get(patches[0], CliffPatch);
  const shown = { ...settings, style: held.style ?? CLIFF_STYLE_NAMES[0] };
  /** The other controls follow a change of style, and one that was refused goes back. */
  async function restyle(values: CliffValues): Promise<void> {
    try {
      await sandbox.restyleCliffs(values);
      if (!('style' in values)) return;
    } catch (error) {
      showError(error);
    }
    if (!sandbox.signal.aborted) refresh();
  }
  const bind = (name: keyof typeof shown, params: Parameters<FolderApi['addBinding']>[2]) =>
    folder.addBinding(shown, name, params).on('change', ({ value }) => restyle({ [name]: value }));
  const around = (metres: number) => ({ min: metres / SIZE_SPAN, max: metres * SIZE_SPAN });
  // A scene with several patches, or one that builds its own cliffs, has chosen its methods.
  const single = patches.length === 1 && sandbox.app.hasPlugin('streaming');
  const files = project.styles.filter(isFile);
  bind('style', among([...new Set([...CLIFF_STYLE_NAMES, ...files, shown.style, ...(single ? ['none'] : [])])]));
  if (shown.style === 'none') return;
  if (single) bind('method', among(CLIFF_METHODS));
  bind('minSlope', { label: 'least slope, °', min: 0, max: 90, step: 1 });
  bind('depth', { label: 'depth, m', ...around(shown.depth) });
  bind('tileSize', { label: 'tile size, m', ...around(shown.tileSize) });
  bind('seed', { step: 1 });
  const addReset = (title: string, values: CliffValues) =>
    folder.addButton({ title }).on('click', () => restyle({ ...values, style: shown.style }));
  const ownMethod = single ? { method: null } : {};
  const art = artNames(held);
  // Own art needs the method that it was given.
  addReset("Back to the style's own", { ...NO_NUMBERS, ...(art.length === 0 && ownMethod) });
  if (art.length > 0) addReset(`Remove ${art.join(', ')}`, { ...NO_OWN_ART, ...ownMethod });
}
