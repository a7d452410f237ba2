// A game's own layers: how workers find them, the order that they are built in, and what tells versions of one apart.
import { check } from '../../../engine/check/check.js';
import { is } from '../../../engine/check/is.js';
import { editDistance } from '../../../engine/check/spelling.js';
import { ScarpError } from '../../../engine/errors.js';
import { fingerprintOf } from '../../cliffs/style/fingerprint.js';
import { checkPlain } from '../plain.js';
import { CLIFF_LAYER, ROCK_LAYER } from './cliff-inputs.js';
import { digestOfSettings } from './inputs.js';
import type { LayerModule } from './layer.js';
import { TERRAIN } from './terrain-layer.js';

const BUILT_IN: readonly string[] = [TERRAIN, CLIFF_LAYER.name, ROCK_LAYER.name];

interface Definitions {
  readonly layers: Map<string, LayerModule>;
  /** The `build` of each layer that has been defined. Workers can run no other. */
  readonly builds: WeakSet<object>;
  /** The module that this thread, a worker, is importing for its layer. */
  importing?: string;
}

/** It is global, since the `scarp` command and a game's module may have different copies of this file. */
export function definitions(): Definitions {
  const scope = globalThis as unknown as Record<symbol, Definitions>;
  const key = Symbol.for('scarp.layers');
  scope[key] ??= { layers: new Map(), builds: new WeakSet() };
  return scope[key];
}

/** Makes a layer known on this thread. */
export function registerLayer(layer: LayerModule): void {
  const { layers, builds } = definitions();
  if (typeof layer?.build === 'function') builds.add(layer.build);
  checkLayer(layer);
  layers.set(layer.name, layer);
}

const isLayer = is.object<LayerModule & { spawn: unknown }>(
  {
    name: is.where(`letters, digits, - and _, other than ${BUILT_IN.join(', ')}`, isFreeName),
    module: is.where('import.meta.url, by which workers find it', (module) => typeof module === 'string'),
    build: is.where('as it was given to defineChunkLayer', (build) => definitions().builds.has(build as object)),
    settings: is.anything,
    surface: is.string,
    after: is.where('a list of names', (names) => Array.isArray(names) && names.every(is.string.accepts)),
    version: is.number(),
    worker: is.function,
    reach: is.function,
    digest: is.function,
    art: is.function,
    obstruct: is.function,
    spawn: is.function,
    encode: is.function,
    decode: is.function,
  },
  { required: ['name', 'module', 'build'] },
);

function isFreeName(name: unknown): boolean {
  return typeof name === 'string' && /^[a-z][\w-]*$/i.test(name) && !BUILT_IN.includes(name);
}

export function checkLayer(layer: LayerModule): void {
  const title = `The chunk layer "${layer?.name}"`;
  check(title, layer, isLayer);
  if (!layer.encode !== !layer.decode)
    throw new ScarpError('bad-usage', `${title} needs both encode and decode, or neither.`);
  checkPlain(layer.settings, `${title}.settings`);
}

/** A module that also used its layer would start workers without end. */
export function refuseWhileImporting(): void {
  const { importing } = definitions();
  if (!importing) return;
  const fix = 'Move defineChunkLayer to a module of its own.';
  throw new ScarpError('bad-usage', `${importing} is loaded by workers, so it must not start a game or a bake. ${fix}`);
}

/** Puts each layer after those that it reads, and otherwise keeps their order. */
export function inBuildOrder<Layer extends LayerModule>(layers: readonly Layer[]): Layer[] {
  const ordered = new Set<Layer>();
  const visit = (layer: Layer, path: readonly string[]): void => {
    const names = [...path, layer.name];
    if (path.includes(layer.name)) {
      throw new ScarpError('bad-usage', `Chunk layers cannot come after one another: ${names.join(', after ')}.`);
    }
    for (const other of layers) if (layer.after?.includes(other.name)) visit(other, names);
    ordered.add(layer);
  };
  for (const layer of layers) visit(layer, []);
  return [...ordered];
}

/** A game's own layer may be absent, but a name that is a letter away from a built-in one is a slip. */
export function checkLayersRead(layers: readonly LayerModule[]): void {
  const known = [...BUILT_IN, ...layers.map(({ name }) => name)];
  for (const { name, after = [] } of layers) {
    for (const read of after.filter((other) => !known.includes(other))) {
      const meant = BUILT_IN.find((other) => editDistance(read, other) <= 1);
      if (!meant) continue;
      const cause = `The chunk layer "${name}" comes after "${read}", which does not exist.`;
      throw new ScarpError('bad-usage', `${cause} Did you mean "${meant}"?`);
    }
  }
}

/** Two layers with the same key build the same content on the same ground. */
export function keyOfLayer(layer: LayerModule, all: readonly LayerModule[]): string {
  const read = all.filter(({ name }) => layer.after?.includes(name)).map((other) => keyOfLayer(other, all));
  return fingerprintOf([layer.name, layer.version, digestOfSettings(layer), read.sort()]);
}
