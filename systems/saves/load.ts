import { ModelRoot } from '../../components/model.js';
import { Saved, SavedStates } from '../../components/saved.js';
import type { ComponentInit, ComponentType } from '../../engine/ecs/component.js';
import type { EntityHandle } from '../../engine/ecs/handle.js';
import { MAX_ENTITIES, World } from '../../engine/ecs/world.js';
import { messageOf, ScarpError } from '../../engine/errors.js';
import { modelMisfit, modelsFromSaves } from './check-models.js';
import { badSave, type OpenedSave, unseal } from './envelope.js';
import {
  checkOptions,
  isBuiltIn,
  knownComponents,
  omittedStates,
  type SaveContents,
  type SaveOptions,
} from './options.js';
import { resolver } from './references.js';
import { Snapshot } from './snapshot.js';
import { checkStates } from './states.js';
import { decoder } from './values.js';

interface Restored {
  readonly handles: readonly EntityHandle[];
  readonly states: ReadonlyMap<string, unknown>;
}

type KnownComponents = ReadonlyMap<string, ComponentType>;

/** Whether a value that its field refuses was in the game's column all the same, and so goes back there. */
type WasStored = (place: number, component: ComponentType, name: string, value: unknown) => boolean;

/**
 * Version 1 does not say which values those are, so it is believed for any numbers of the right shape. So is any save
 * for Scarp's own vectors and objects, since it may have been written while their fields took more.
 */
function storedIn({ version, unchecked }: OpenedSave, { entities }: SaveContents): WasStored {
  // `migrate` may move such a value to another field, component or entity.
  const values = new Set(unchecked.map(([place, component, name]) => entities[place]?.[component]?.[name]));
  const listed = new Set(unchecked.map((entry) => JSON.stringify(entry)));
  const shapeOf = (value: unknown): string => (Array.isArray(value) ? value.map(shapeOf).join() : typeof value);
  return (place, component, name, value) => {
    const { kind, nullable, size, initial } = component.schema[name];
    const isRightShape = shapeOf(value).startsWith('number') && shapeOf(value) === shapeOf(initial);
    if (listed.has(JSON.stringify([place, component.name, name])) || (version === 1 && isRightShape)) return true;
    if (values.has(value) && isRightShape) return true;
    if (!isBuiltIn(component) || kind === 'entity') return false;
    return kind === 'asset' || kind === 'object' || (size && isRightShape) || nullable === true;
  };
}

/** A field that the component no longer has is dropped, and one that the save lacks keeps its default. */
function toInit(place: number, component: ComponentType, saved: object, wasStored: WasStored): ComponentInit {
  const entries = Object.entries(saved).filter(([name]) => Object.hasOwn(component.schema, name));
  const refused = entries.filter(([name, value]) => value === undefined || !component.schema[name].accepts(value));
  const stored = refused.filter(([name, value]) => wasStored(place, component, name, value));
  // A rotation comes back exactly, even if it has drifted from unit length.
  const rotations = entries.filter(
    (entry) => component.schema[entry[0]].kind === 'rotation' && !refused.includes(entry),
  );
  const unchecked = [...stored, ...rotations].map(([name]) => name);
  return { component, values: Object.fromEntries(entries), unchecked };
}

function restore(world: World, save: OpenedSave, options: SaveOptions, known: KnownComponents): Restored {
  const { assets = {}, version = 1, migrate } = options;
  const skipped = new Set(options.skip?.map(({ name }) => name));
  const handles = save.entities.map(() => world.handle(world.spawn()));
  const decode = decoder(save.shared, resolver(handles, assets, save.models));
  const decodeAll = (record: object): Record<string, unknown> =>
    Object.fromEntries(Object.entries(record).map(([name, value]) => [name, decode(value)]));
  const contents: SaveContents = {
    entities: save.entities.map((entity) =>
      Object.fromEntries(Object.entries(entity).map(([name, values]) => [name, decodeAll(values)])),
    ),
    resources: decodeAll(save.resources),
  };
  const wasStored = storedIn(save, contents);
  for (const { ModelRoot: root } of contents.entities) if (root?.model) modelsFromSaves.add(root.model as object);
  if (save.gameVersion < version) migrate?.(contents, save.gameVersion);

  const dropped = new Set(handles);
  for (const [place, entity] of contents.entities.entries()) {
    const inits = Object.entries(entity ?? {}).flatMap(([name, values]) => {
      const component = known.get(name);
      if (skipped.has(name) || component?.saved === false) return [];
      if (!component)
        throw badSave(`it holds the component ${name}. List that in \`components\`, or delete it in \`migrate\`.`);
      return toInit(place, component, values, wasStored);
    });
    if (inits.length === 0) continue;
    dropped.delete(handles[place]);
    world.add(handles[place] ?? world.spawn(), ...inits);
  }
  // Last, since the others may refer to what `migrate` dropped.
  for (const handle of dropped) world.despawn(handle);
  for (const key of options.resources ?? []) {
    if (!Object.hasOwn(contents.resources, key.name)) continue;
    world.setResource(key, withDefaults(contents.resources[key.name], key.create?.()));
  }
  return {
    handles: handles.filter((handle) => !dropped.has(handle)),
    states: new Map(Object.entries(decodeAll(save.states))),
  };
}

/** Fills the value in place, since components may share it. */
function withDefaults(value: unknown, defaults: unknown): unknown {
  if (![value, defaults].every((one) => one?.constructor === Object)) return value;
  const lacked = Object.entries(defaults as object).filter(([name]) => !Object.hasOwn(value as object, name));
  return Object.assign(value as object, Object.fromEntries(lacked));
}

/** Loads a save into a world of its own, which finds every fault before the real one is touched. */
function rehearse(save: OpenedSave, options: SaveOptions, known: KnownComponents): void {
  try {
    const world = new World();
    checkStates(restore(world, save, options, known).states);
    for (const root of world.query(ModelRoot)) {
      const misfit = modelMisfit(new Map(world.componentsOf(root).map((one) => [one, world.get(root, one)])));
      if (misfit) throw badSave(misfit);
    }
  } catch (error) {
    throw error instanceof ScarpError && error.code === 'bad-input' ? error : badSave(messageOf(error));
  }
}

/**
 * Replaces the world's `Saved` entities, and the edits to its ground, with a save's. If the save is refused, the world
 * is left as it was.
 */
export function loadWorld(world: World, text: string, options: SaveOptions = {}): void {
  checkOptions('loadWorld()', options);
  const { version = 1 } = options;
  const save = unseal(text);
  if (save.gameVersion > version) {
    throw badSave(
      `it is from version ${save.gameVersion} of the game, and this is version ${version}. Update the game.`,
    );
  }
  const known = knownComponents(world, options);
  rehearse(save, options, known);
  if (world.entityCount + save.entities.length > MAX_ENTITIES) {
    const sum = `${world.entityCount} entities, and the save's ${save.entities.length} are made before any go`;
    throw new ScarpError(
      'limit',
      `A world holds at most ${MAX_ENTITIES} entities. This has ${sum}. Despawn some first.`,
    );
  }
  world.defer(() => {
    const { members, orphans } = new Snapshot(world);
    const leaving = [...members, ...[...orphans].filter((entity) => world.has(entity, Saved))];
    const replaced = new Set(leaving.map((entity) => world.handle(entity)));
    for (const handle of replaced) world.despawn(handle);
    const { handles, states } = restore(world, save, options, known);
    const scope = { restored: new Set(handles), replaced, recorded: save.version > 1 };
    world.resource(SavedStates).load(states, scope, omittedStates(options));
  });
}

/** The locations of the models that a save uses and that were not in `assets`. They must be loaded before it is. */
export function modelsInSave(text: string): string[] {
  return unseal(text).models;
}
