import * as builtIn from '../../components/built-in.js';
import { SavedStates } from '../../components/saved.js';
import { check } from '../../engine/check/check.js';
import { is } from '../../engine/check/is.js';
import { type ComponentType, isComponent } from '../../engine/ecs/component.js';
import type { Resource } from '../../engine/ecs/keys.js';
import type { World } from '../../engine/ecs/world.js';
import { ScarpError } from '../../engine/errors.js';

/** A save's contents as plain data: for each entity, its values by component name, and each resource by name. */
export interface SaveContents {
  entities: Record<string, Record<string, unknown>>[];
  resources: Record<string, unknown>;
}

/** What a game's saves hold. Give the same options to `saveWorld` and `loadWorld`. */
export interface SaveOptions {
  /** The game's own components. Scarp's are always known, as are those that plugins have added to `SavedStates`. */
  readonly components?: readonly ComponentType[];
  /** Components to leave out, such as caches. */
  readonly skip?: readonly ComponentType[];
  /** Resources to include. Loading replaces their values. */
  readonly resources?: readonly Resource<unknown>[];
  /** Models, meshes, materials or anything else that the game loads itself. They and their parts are saved as names. */
  readonly assets?: Readonly<Record<string, object>>;
  /** Whether a save holds the sculpting and cliff paint, and a load undoes any others. Default: true. */
  readonly ground?: boolean;
  /** The game's own version of its saves. Raise it for a change that needs `migrate`. Default: 1. */
  readonly version?: number;
  /** Edits the contents of a save from an older `version`. Fields that were merely added or removed need nothing. */
  readonly migrate?: (contents: SaveContents, fromVersion: number) => void;
}

const OPTIONS = is.object<SaveOptions>({
  components: is.list(isComponent),
  skip: is.list(isComponent),
  resources: is.list(is.object({ name: is.string }, { required: ['name'], open: true })),
  assets: is.record(is.anything),
  ground: is.boolean,
  version: is.number(),
  migrate: is.function,
});

export function checkOptions(call: string, options: SaveOptions): void {
  check(call, options, OPTIONS);
  const { components = [], resources = [] } = options;
  for (const [kind, listed] of Object.entries({ components, resources })) {
    const twin = listed.find((one) => listed.some((other) => other !== one && other.name === one.name));
    if (twin) throw new ScarpError('bad-usage', `Two ${kind} are named ${twin.name}. Saves tell them apart by name.`);
  }
}

/** The names of the systems' states that are neither saved nor loaded. */
export function omittedStates({ ground = true }: SaveOptions): string[] {
  return ground ? [] : ['ground'];
}

/** The components that a save may hold, by name. A game's own wins, since Scarp may add names. */
export function knownComponents(world: World, { components = [] }: SaveOptions): Map<string, ComponentType> {
  const all: ComponentType[] = [...Object.values(builtIn), ...world.resource(SavedStates).components, ...components];
  return new Map(all.map((component) => [component.name, component]));
}

export function isBuiltIn(component: ComponentType): boolean {
  return Reflect.get(builtIn, component.name) === component;
}
