import { type ComponentType, defineComponent } from '../engine/ecs/component.js';
import type { EntityHandle } from '../engine/ecs/handle.js';
import { defineResource } from '../engine/ecs/keys.js';

/** Puts an entity and its descendants into saves. Loading a save replaces all such entities, and leaves the rest. */
export const Saved = defineComponent('Saved', {});

/** The world as a save sees it: with the changes of the system that saves applied. */
export interface SaveScope {
  /** Whether an entity is in the save. */
  holds(handle: EntityHandle): boolean;
  /** Whether an entity is alive, and not about to be despawned. */
  survives(handle: EntityHandle): boolean;
}

/** What a `SavedState` is told of a load. */
export interface LoadScope {
  /** The save's entities. Inside a system, their components arrive when it returns. */
  readonly restored: ReadonlySet<EntityHandle>;
  /** The entities that the load despawns. */
  readonly replaced: ReadonlySet<EntityHandle>;
  /** False for a save of format version 1, which says nothing of systems. Otherwise no data means that there was none. */
  readonly recorded: boolean;
}

/** What a system keeps outside components, and that belongs in a save. A handle in it may come back null or dead. */
export interface SavedState<Data = unknown> {
  /** Undefined if there is nothing to save. */
  save(scope: SaveScope): Data | undefined;
  load(data: Data | undefined, scope: LoadScope): void;
}

/** The states of a world's systems, by their names in a save. */
export class SavedStateRegistry {
  /** A plugin adds its own components here, and games need not list them in a save's options. */
  readonly components = new Set<ComponentType>();
  readonly #states = new Map<string, SavedState>();
  /** What was loaded for systems that the world lacks. It goes into the next save, or to a plugin that comes later. */
  readonly #unclaimed = new Map<string, { data: unknown; scope: LoadScope }>();

  add<Data>(name: string, state: SavedState<Data>): void {
    this.#states.set(name, state);
    const loaded = this.#unclaimed.get(name);
    this.#unclaimed.delete(name);
    if (loaded) state.load(loaded.data as Data, loaded.scope);
  }

  save(scope: SaveScope, omitted: readonly string[]): [name: string, data: unknown][] {
    return [...this.#states.keys(), ...this.#unclaimed.keys()]
      .filter((name) => !omitted.includes(name))
      .map((name): [string, unknown] => [name, this.#states.get(name)?.save(scope) ?? this.#unclaimed.get(name)?.data])
      .filter(([, data]) => data !== undefined);
  }

  load(all: ReadonlyMap<string, unknown>, scope: LoadScope, omitted: readonly string[]): void {
    this.#unclaimed.clear();
    for (const name of new Set([...this.#states.keys(), ...all.keys()])) {
      if (omitted.includes(name)) continue;
      const state = this.#states.get(name);
      if (state) state.load(all.get(name), scope);
      else this.#unclaimed.set(name, { data: all.get(name), scope });
    }
  }
}

/** Where systems meet saves. */
export const SavedStates = defineResource('SavedStates', { create: () => new SavedStateRegistry() });
