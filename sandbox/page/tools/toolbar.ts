import { Biome, Biomes, Ground, type GroundGrid, Input, OrbitCamera } from 'scarp';
import { element, labelled, listControls, make, select } from '../elements.js';
import type { Sandbox } from '../sandbox.js';
import { BRUSHES } from './brushes.js';
import { crowdSender, onClick, selectUnderPointer } from './clicks.js';
import { type IconName, icon } from './icons.js';
import { drawSplines, type SplineStyle, splineChooser } from './spline-tool.js';
import { Splines } from './splines.js';
import { type BrushSettings, Stroking } from './stroking.js';

const RADIUS_CELLS = { min: 1.5, first: 8, max: 48 };
/** Plants are painted in metres, whatever the map's cells. */
const PLANTING_METRES = { min: '4', value: '24', max: '100' };
const LAYING_METRES = { min: '2', value: '6', max: '60' };
const FIRST_LAYER = 'dirt';
const SPLINE_METRES = { min: '2', value: '5', max: '40' };
/** On a touch screen, a pinch of one notch flies for this many frames' worth. */
const PINCH_FRAMES = 90;
const BRUSH_EFFECTS: Readonly<Record<keyof typeof BRUSHES, string>> = {
  Raise: 'raise the ground',
  Lower: 'lower the ground',
  Smooth: 'smooth the ground',
  Flatten: 'level with the start',
  Include: 'grow cliffs, on any slope',
  Exclude: 'keep cliffs off',
  Erase: 'leave cliffs to the slope',
  Plant: 'grow forest',
  Clear: 'keep plants off',
  Layer: 'lay a ground layer',
};

const isTouchScreen = matchMedia('(pointer: coarse)').matches;

type Controls = Readonly<Record<string, string>>;

interface Tool {
  readonly name: IconName;
  readonly controls: Controls;
  readonly sliders?: readonly HTMLElement[];
  /** Returns what stops it. */
  start(): () => void;
}

function toolButton(name: IconName, title: string, onclick: () => void): HTMLButtonElement {
  return make('button', { type: 'button', title, ariaLabel: name, onclick }, icon(name), make('span', {}, name));
}

/** What the camera's controls are. With no keys to fly by, a pinch does it. */
function steer({ world }: Sandbox): { drag: string; others: Controls } {
  if (world.query(OrbitCamera).length > 0)
    return { drag: 'orbit', others: { [isTouchScreen ? 'Pinch' : 'Wheel']: 'zoom' } };
  if (!isTouchScreen)
    return { drag: 'look', others: { 'W A S D': 'fly', 'Q E': 'down, up', Shift: 'faster', Wheel: 'speed' } };
  world.resource(Input).bind({ 'camera.forward': ['KeyW', ['KeyS', -1], ['Wheel', -PINCH_FRAMES]], 'camera.zoom': [] });
  return { drag: 'look', others: { Pinch: 'fly' } };
}

function slider(label: string, range: Partial<HTMLInputElement>, take: (value: number) => string): HTMLElement {
  const input = make('input', { type: 'range', step: '0.05', ariaLabel: label, ...range });
  const output = make('output', {}, take(input.valueAsNumber));
  input.oninput = () => output.replaceChildren(take(input.valueAsNumber));
  input.onpointerup = () => input.blur();
  return labelled(label, input, output);
}

/** Lists the biome's layers as they are when the brush is taken. */
function layerChooser({ world }: Sandbox, settings: BrushSettings): { row: HTMLElement; refresh(): void } {
  const list = select([], '');
  list.ariaLabel = 'layer';
  const take = (): void => {
    settings.groundLayer = list.value;
    list.blur();
  };
  list.onchange = take;
  const refresh = (): void => {
    const names = Object.keys(world.resource(Biomes).inputs?.settings.ground ?? {});
    const choices = [...names.map((name) => [name, name] as const), ['', 'by the rules'] as const];
    const wanted = settings.groundLayer ?? FIRST_LAYER;
    list.replaceChildren(...select(choices, '').options);
    list.selectedIndex = Math.max(
      choices.findIndex(([name]) => name === wanted),
      0,
    );
    take();
  };
  return { row: labelled('layer', list), refresh };
}

function brushTools(sandbox: Sandbox, grid: GroundGrid, drag: string, others: Controls): Tool[] {
  const settings: BrushSettings = { radius: 0, strength: 0 };
  const [min, first, max] = Object.values(RADIUS_CELLS).map(String);
  const size = slider('size', { min, max, step: '0.5', value: first }, (cells) => {
    settings.radius = cells * Math.max(...grid.cellSize);
    return `${Number((2 * settings.radius).toPrecision(3))} m`;
  });
  const strength = slider('strength', { min: '0.05', max: '1', value: '0.4' }, (share) => {
    settings.strength = share;
    return `${Math.round(100 * share)}%`;
  });
  const withMouse = { 'Right drag': drag, ...others, 'Ctrl Z, Y': 'undo, redo' };
  const planting: BrushSettings = { radius: 0, strength: 1 };
  const laying: BrushSettings = { radius: 0, strength: 1 };
  const sizeInMetres = (range: typeof PLANTING_METRES, own: BrushSettings): HTMLElement =>
    slider('size', { ...range, step: '1' }, (metres) => {
      own.radius = metres;
      return `${2 * metres} m`;
    });
  const chooser = layerChooser(sandbox, laying);
  const sliders = {
    heights: [size, strength],
    paint: [size],
    plants: [sizeInMetres(PLANTING_METRES, planting)],
    ground: [sizeInMetres(LAYING_METRES, laying), chooser.row],
  };
  const settingsOf = { heights: settings, paint: settings, plants: planting, ground: laying };
  const hasBiome = sandbox.world.query(Biome).length > 0;
  const names = (Object.keys(BRUSHES) as (keyof typeof BRUSHES)[]).filter(
    (name) => hasBiome || settingsOf[BRUSHES[name].layer] === settings,
  );
  return names.map((name) => ({
    name,
    controls: { Drag: BRUSH_EFFECTS[name], ...(!isTouchScreen && withMouse) },
    sliders: sliders[BRUSHES[name].layer],
    start() {
      if (name === 'Layer') chooser.refresh();
      const stroking = new Stroking(sandbox, BRUSHES[name], settingsOf[BRUSHES[name].layer]);
      return () => stroking.stop();
    },
  }));
}

function splineTool(sandbox: Sandbox, drag: string, others: Controls): Tool {
  const splines = new Splines(sandbox.world, sandbox.edits);
  const style: SplineStyle = { kind: 'road', width: 0 };
  const width = slider('width', { ...SPLINE_METRES, step: '0.5' }, (metres) => {
    style.width = metres;
    return `${metres} m`;
  });
  const clicks = { [isTouchScreen ? 'Tap' : 'Click']: 'add or move a point', 'The last point': 'finish' };
  return {
    name: 'Spline',
    controls: { ...clicks, ...(!isTouchScreen && { Delete: 'remove a point' }), Drag: drag, ...others },
    sliders: [width, splineChooser(sandbox, style)],
    start: () => drawSplines(sandbox, splines, style),
  };
}

function toolsFor(sandbox: Sandbox, inspect: () => void): Tool[] {
  const { grid } = sandbox.world.resource(Ground);
  const { drag, others } = steer(sandbox);
  const clicking = (name: IconName, effect: string, act: () => void): Tool => ({
    name,
    controls: { [isTouchScreen ? 'Tap' : 'Click']: effect, Drag: drag, ...others },
    start: () => onClick(sandbox, act),
  });
  const selecting = clicking('Select', 'inspect', () => {
    selectUnderPointer(sandbox);
    if (sandbox.selected) inspect();
  });
  if (!(grid && sandbox.app.hasPlugin('streaming'))) return [selecting];
  const sending = sandbox.app.hasPlugin('navigation')
    ? [clicking('Send', 'send the agents', crowdSender(sandbox))]
    : [];
  return [...sending, selecting, ...brushTools(sandbox, grid, drag, others), splineTool(sandbox, drag, others)];
}

function historyButtons({ app, edits }: Sandbox): HTMLElement[] {
  const undo = toolButton('Undo', 'Ctrl+Z', () => edits.undo());
  const redo = toolButton('Redo', 'Ctrl+Y', () => edits.redo());
  app.addSystem('late', 'sandbox.history', () => {
    undo.toggleAttribute('disabled', !edits.canUndo);
    redo.toggleAttribute('disabled', !edits.canRedo);
  });
  return [undo, redo];
}

function listenToShortcuts({ edits, signal }: Sandbox, buttons: readonly HTMLElement[]): void {
  const onKey = (event: KeyboardEvent): void => {
    const { target, key, code, ctrlKey, metaKey, altKey, shiftKey } = event;
    if (altKey || (target instanceof Element && target.closest('input, select, dialog'))) return;
    if (!(ctrlKey || metaKey)) buttons.find((_, index) => code === `Digit${index + 1}`)?.click();
    else if (/^[yz]$/i.test(key)) {
      event.preventDefault();
      if (shiftKey || /y/i.test(key)) edits.redo();
      else edits.undo();
    }
  };
  addEventListener('keydown', onKey, { signal });
}

/** The tools that the scene allows, with the active one's controls listed. `inspect` opens the inspector. */
export function showTools(sandbox: Sandbox, inspect: () => void): void {
  const tools = toolsFor(sandbox, inspect);
  const sliders = make('div', { className: 'sliders' });
  const buttons = tools.map((tool, index) =>
    toolButton(tool.name, index < 9 ? `${tool.name} (${index + 1})` : tool.name, () => take(tool)),
  );
  let stop: (() => void) | undefined;

  function take(tool: Tool): void {
    stop?.();
    stop = tool.start();
    for (const [index, button] of buttons.entries()) button.ariaPressed = String(tools[index] === tool);
    sliders.replaceChildren(...(tool.sliders ?? []));
    listControls(tool.controls);
  }

  take(tools[0]);
  sandbox.app.onDispose(() => stop?.());
  if (tools.length === 1) return;
  element('tools').append(sliders, make('nav', {}, ...buttons, ...historyButtons(sandbox)));
  listenToShortcuts(sandbox, buttons);
}
