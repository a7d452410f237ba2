import type { ComponentInit, ComponentType } from '../../engine/ecs/component.js';
import type { EntityHandle } from '../../engine/ecs/handle.js';
import { World } from '../../engine/ecs/world.js';
import { messageOf, ScarpError } from '../../engine/errors.js';
import { checkModels } from './check-models.js';
import { badSave, type SaveBody, unseal } from './envelope.js';
import { knownComponents } from './known.js';
import { savedEntities } from './members.js';
import type { SaveContents, SaveOptions } from './options.js';
import { decoder } from './values.js';

function findAsset(assets: object, path: readonly string[]): unknown {
  const found = path.reduce<unknown>(
    (holder, key) => (Object.hasOwn(Object(holder), key) ? Reflect.get(Object(holder), key) : undefined),
    assets,
  );
  if (found === undefined) throw badSave(`it refers to ${path.join('.')}, which is not among the \`assets\` given.`);
  return found;
}

function contentsOf(body: SaveBody, handles: readonly EntityHandle[], options: SaveOptions): SaveContents {
  const { assets = {}, version = 1, migrate } = options;
  const decode = decoder(body.shared, ([kind, ...path]) =>
    kind === 'entity' ? handles[path[0] as number] : findAsset(assets, path as string[]),
  );
  const decodeAll = (record: object): Record<string, unknown> =>
    Object.fromEntries(Object.entries(record).map(([name, value]) => [name, decode(value)]));
  const contents = {
    entities: body.entities.map((entity) =>
      Object.fromEntries(Object.entries(entity).map(([name, values]) => [name, decodeAll(values)])),
    ),
    resources: decodeAll(body.resources),
  };
  if (body.gameVersion < version) migrate?.(contents, body.gameVersion);
  return contents;
}

/** A field that the component no longer has is dropped, and one that the save lacks keeps its default. */
function toInit(component: ComponentType, values: Record<string, unknown>): ComponentInit {
  return {
    component,
    values: Object.fromEntries(Object.entries(values).filter(([name]) => Object.hasOwn(component.schema, name))),
  };
}

function restore(world: World, body: SaveBody, options: SaveOptions): void {
  const known = knownComponents(options);
  const skipped = new Set(options.skip?.map(({ name }) => name));
  const handles = body.entities.map(() => world.handle(world.spawn()));
  const { entities, resources } = contentsOf(body, handles, options);
  const dropped = new Set(handles);
  for (const [place, entity] of entities.entries()) {
    const inits = Object.entries(entity ?? {}).flatMap(([name, values]) => {
      const component = known.get(name);
      if (skipped.has(name)) return [];
      if (!component)
        throw badSave(`it holds the component ${name}. List that in \`components\`, or delete it in \`migrate\`.`);
      return toInit(component, values);
    });
    if (inits.length === 0) continue;
    dropped.delete(handles[place]);
    world.add(handles[place] ?? world.spawn(), ...inits);
  }
  // Last, since the others may refer to what `migrate` dropped.
  for (const handle of dropped) world.despawn(handle);
  for (const key of options.resources ?? []) {
    if (Object.hasOwn(resources, key.name)) world.setResource(key, withDefaults(resources[key.name], key.create?.()));
  }
}

function withDefaults(value: unknown, defaults: unknown): unknown {
  const plain = [value, defaults].every((one) => one?.constructor === Object);
  return plain ? { ...(defaults as object), ...(value as object) } : value;
}

/** Replaces the world's `Saved` entities with a save's. If the save is refused, the world is left as it was. */
export function loadWorld(world: World, text: string, options: SaveOptions = {}): void {
  const { version = 1 } = options;
  const body = unseal(text);
  if (body.gameVersion > version) {
    throw badSave(
      `it is from version ${body.gameVersion} of the game, and this is version ${version}. Update the game.`,
    );
  }
  // A rehearsal in a world of its own finds every fault before the real one is touched.
  try {
    const rehearsal = new World();
    restore(rehearsal, body, options);
    checkModels(rehearsal);
  } catch (error) {
    throw error instanceof ScarpError && error.code === 'bad-input' ? error : badSave(messageOf(error));
  }
  world.defer(() => {
    for (const entity of savedEntities(world)) world.despawn(entity);
    restore(world, body, options);
  });
}
