import { Saved, SavedStates } from '../../components/saved.js';
import type { ComponentBatch } from '../../engine/ecs/batch.js';
import type { ComponentType } from '../../engine/ecs/component.js';
import type { Entity, EntityHandle, EntityRef } from '../../engine/ecs/handle.js';
import type { Resource } from '../../engine/ecs/keys.js';
import { MAX_ENTITIES, type World } from '../../engine/ecs/world.js';
import { messageOf, ScarpError } from '../../engine/errors.js';
import { findModelMisfit, modelsFromSaves } from './check-models.js';
import { badSave, isByEntity, type OpenedSave, type SaveBody, unseal } from './envelope.js';
import { findMisplaced, fit, storedIn, type WasStored } from './fit.js';
import { checkOptions, knownComponents, omittedStates, type SaveContents, type SaveOptions } from './options.js';
import { resolver } from './references.js';
import { Snapshot } from './snapshot.js';
import { checkStates } from './states.js';
import { decodeTable, type Table, toEntities, toTables } from './tables.js';
import { decoder, mapValues } from './values.js';

/** Until a world takes it over, its `entity` is its place in the save, counted from 1 as ids are. */
interface NewHandle {
  entity: Entity;
  alive: boolean;
}

interface Decoded {
  readonly tables: ReadonlyMap<string, Table>;
  readonly resources: SaveContents['resources'];
  readonly wasStored: WasStored;
}

/** All that a load puts into a world. Every fault is found in making it, before the world is touched. */
interface Prepared {
  /** Those that `migrate` has dropped are not alive. */
  readonly handles: readonly NewHandle[];
  readonly batches: readonly ComponentBatch[];
  readonly resources: ReadonlyMap<Resource<unknown>, unknown>;
  readonly states: ReadonlyMap<string, unknown>;
}

function decodeAndMigrate(save: OpenedSave, decode: (value: unknown) => unknown, options: SaveOptions): Decoded {
  const { version = 1 } = options;
  const migrate = save.gameVersion < version ? options.migrate : undefined;
  const resources = mapValues(save.resources, decode);
  const tables = isByEntity(save) ? decodeEntities(save.entities, decode) : decodeTables(save, decode);
  for (const model of tables.get('ModelRoot')?.values.get('model') ?? []) {
    if (model instanceof Object) modelsFromSaves.add(model);
  }
  if (isByEntity(save)) keepGridsOfOldTerrains(tables);
  if (!migrate) return { tables, resources, wasStored: storedIn(save) };
  const contents = { entities: toEntities(tables, entityCountOf(save)), resources };
  const wasStored = storedIn(save, contents.entities);
  migrate(contents, save.gameVersion);
  return { tables: toTables(contents.entities), resources: contents.resources, wasStored };
}

/** Whatever an old save holds was placed on a heightmap that had not been reprojected. */
function keepGridsOfOldTerrains(tables: Map<string, Table>): void {
  const table = tables.get('Terrain');
  if (!table) return;
  const values = new Map([['reproject', table.places.map(() => false)], ...table.values]);
  tables.set('Terrain', { ...table, values });
}

function decodeEntities(entities: SaveContents['entities'], decode: (value: unknown) => unknown): Map<string, Table> {
  const tables = toTables(entities);
  for (const { values } of tables.values()) {
    for (const column of values.values())
      for (let row = 0; row < column.length; row++) column[row] = decode(column[row]);
  }
  return tables;
}

function decodeTables({ components, entityCount }: SaveBody, decode: (value: unknown) => unknown): Map<string, Table> {
  const entries = Object.entries(components);
  return new Map(entries.map(([name, table]) => [name, decodeTable(name, table, { entityCount, decode })]));
}

function entityCountOf(save: OpenedSave): number {
  return isByEntity(save) ? save.entities.length : save.entityCount;
}

function prepare(save: OpenedSave, options: SaveOptions, known: ReadonlyMap<string, ComponentType>): Prepared {
  const handles: NewHandle[] = [];
  while (handles.length < entityCountOf(save)) handles.push({ entity: handles.length + 1, alive: true });
  const handleOf = (target: EntityRef): EntityHandle => {
    const handle = handles[(typeof target === 'number' ? target : target.entity) - 1];
    if (handle && (typeof target === 'number' || target === handle)) return handle;
    throw badSave('it refers to an entity that is not in it.');
  };
  const decode = decoder(save.shared, resolver(handles, options.assets ?? {}, save.models));
  const { tables, resources, wasStored } = decodeAndMigrate(save, decode, options);

  const skipped = new Set(options.skip?.map(({ name }) => name));
  const batches = [...tables].flatMap(([name, table]) => {
    const component = known.get(name);
    if (skipped.has(name) || component?.saved === false) return [];
    if (component) return fit(component, table, { wasStored, handleOf });
    throw badSave(`it holds the component ${name}. List that in \`components\`, or delete it in \`migrate\`.`);
  });
  checkFit(batches);
  keepOnlyUsed(handles, batches);

  const states = new Map(Object.entries(mapValues(save.states, decode)));
  checkStates(states);
  const listed = (options.resources ?? []).filter(({ name }) => Object.hasOwn(resources, name));
  const filled = new Map(listed.map((key) => [key, withDefaults(resources[key.name], key.create?.())]));
  return { handles, batches, resources: filled, states };
}

function checkFit(batches: readonly ComponentBatch[]): void {
  const { component, needs } = findMisplaced(batches) ?? {};
  if (component && needs) throw badSave(`${component.name} needs ${needs.name}, which an entity with it lacks.`);
  if (component) throw badSave(`${component.name} may move its entity, so that cannot be Still as well.`);
  const misfit = findModelMisfit(batches);
  if (misfit) throw badSave(misfit);
}

/** Leaves a live handle for each entity that has a component, be it one that `migrate` has added, and for no other. */
function keepOnlyUsed(handles: NewHandle[], batches: readonly ComponentBatch[]): void {
  for (const handle of handles) handle.alive = false;
  for (const { places } of batches) {
    for (let row = 0; row < places.length; row++) {
      while (handles.length <= places[row]) handles.push({ entity: handles.length + 1, alive: false });
      handles[places[row]].alive = true;
    }
  }
}

/** Fills the value in place, since components may share it. */
function withDefaults(value: unknown, defaults: unknown): unknown {
  if (![value, defaults].every((one) => one?.constructor === Object)) return value;
  const lacked = Object.entries(defaults as object).filter(([name]) => !Object.hasOwn(value as object, name));
  return Object.assign(value as object, Object.fromEntries(lacked));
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
  let prepared: Prepared;
  try {
    prepared = prepare(save, options, known);
  } catch (error) {
    throw error instanceof ScarpError && error.code === 'bad-input' ? error : badSave(messageOf(error));
  }
  const { handles, batches, resources, states } = prepared;
  if (world.entityCount + handles.length > MAX_ENTITIES) {
    const sum = `${world.entityCount} entities, and the save's ${handles.length} are made before any go`;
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
    world.spawnBatch(handles, batches);
    for (const [key, value] of resources) world.setResource(key, value);
    const scope = { restored: new Set(handles.filter(({ alive }) => alive)), replaced, recorded: save.version > 1 };
    world.resource(SavedStates).load(states, scope, omittedStates(options));
  });
}

/** The locations of the models that a save uses and that were not in `assets`. They must be loaded before it is. */
export function modelsInSave(text: string): string[] {
  return unseal(text).models;
}
