// What a save names in place of holding it: entities, the game's assets, and the models that it has loaded from files.
import { toUrl } from '#platform/engine/io/read';
import { fileName } from '../../assets/formats/file-kind.js';
import { locatedModels } from '../../assets/formats/models/locations.js';
import type { EntityHandle } from '../../engine/ecs/handle.js';
import { ScarpError } from '../../engine/errors.js';
import { badSave } from './envelope.js';
import type { Snapshot } from './snapshot.js';
import { isPlain, type Reference } from './values.js';

/** Every object inside a value, with the shortest path to it. */
export function pathsIn(root: object): Map<object, string[]> {
  const paths = new Map<object, string[]>([[root, []]]);
  for (const [holder, path] of paths) {
    for (const [key, part] of isPlain(holder) ? Object.entries(holder) : []) {
      if (Object(part) === part && !paths.has(part)) paths.set(part, [...path, key]);
    }
  }
  return paths;
}

const isKeyedAsHandle = (keys: string[]): boolean => keys.length === 2 && keys[0] === 'entity' && keys[1] === 'alive';

function isHandle(value: object): value is EntityHandle {
  return 'entity' in value && typeof value.entity === 'number' && isKeyedAsHandle(Object.keys(value));
}

export class ReferenceWriter {
  /** The locations of the models that have been referred to. */
  readonly models: string[] = [];
  /** Whether a handle to an entity outside the save is an error. If not, it becomes null. */
  strict = true;
  readonly #snapshot: Snapshot;
  /** By entity. */
  readonly #places: number[] = [];
  readonly #assets: Map<object, string[]>;
  readonly #modelParts = new Map<object, { location: string; path: string[] }>();

  constructor(snapshot: Snapshot, assets: object) {
    this.#snapshot = snapshot;
    let place = 0;
    for (const entity of snapshot.members) this.#places[entity] = place++;
    this.#assets = pathsIn(assets);
    const inTwo = new Set<object>();
    for (const { model, location } of locatedModels()) {
      for (const [part, path] of pathsIn(model)) {
        // A vector costs less than its name, and may be a default that the game's own models share.
        if (Array.isArray(part) && part.length <= 4 && part.every(Number.isFinite)) continue;
        if (this.#modelParts.has(part)) inTwo.add(part);
        this.#modelParts.set(part, { location, path });
      }
    }
    // A default that readers put in every model would make a save need one that it does not use.
    for (const part of inTwo) this.#modelParts.delete(part);
  }

  isNamed(value: object): boolean {
    return this.#assets.has(value) || this.#modelParts.has(value);
  }

  /** Undefined for an object that is to be saved by value. */
  readonly referenceTo = (value: object): Reference | null | undefined => {
    const path = this.#assets.get(value);
    if (path) return ['asset', ...path];
    const part = this.#modelParts.get(value);
    if (part) {
      if (!this.models.includes(part.location)) this.models.push(part.location);
      return ['model', this.models.indexOf(part.location), ...part.path];
    }
    if (!isHandle(value)) return undefined;
    if (this.#snapshot.holds(value)) return ['entity', this.#places[value.entity]];
    if (!this.strict || !this.#snapshot.survives(value)) return null;
    throw new ScarpError('bad-usage', `it refers to entity ${value.entity}, which needs Saved() too.`);
  };
}

function partOf(root: object, path: readonly string[]): unknown {
  return path.reduce<unknown>(
    (holder, key) => (Object.hasOwn(Object(holder), key) ? Reflect.get(Object(holder), key) : undefined),
    root,
  );
}

/** A model that has moved, with the game's folder or host, is known by its file's name if no other has that. */
export function findModel(location: string, assets: object): object {
  const loaded = locatedModels();
  const urlOf = (one: string): string => toUrl(one).href;
  const namesakes = loaded.filter((other) => fileName(other.location) === fileName(location));
  const found =
    partOf(assets, [location]) ??
    loaded.find((other) => urlOf(other.location) === urlOf(location))?.model ??
    (new Set(namesakes.map((other) => urlOf(other.location))).size === 1 ? namesakes[0].model : undefined);
  if (found) return found as object;
  throw badSave(`it uses the model ${location}, which is not loaded. Load those of modelsInSave(text) first.`);
}

export function resolver(
  handles: readonly EntityHandle[],
  assets: object,
  models: readonly string[],
): (reference: Reference) => unknown {
  const found = models.map((location) => findModel(location, assets));
  return (reference) => {
    if (reference[0] === 'entity') return handles[reference[1]];
    const [, first, ...path] = reference;
    const part = reference[0] === 'asset' ? partOf(assets, reference.slice(1)) : partOf(found[reference[1]], path);
    if (part !== undefined) return part;
    if (reference[0] === 'model')
      throw badSave(`it refers to ${path.join('.')}, which ${models[reference[1]]} no longer has.`);
    throw badSave(`it refers to ${[first, ...path].join('.')}, which is not among the \`assets\` given.`);
  };
}
