import type { ComponentType } from '../../engine/ecs/component.js';
import type { Entity, EntityHandle } from '../../engine/ecs/handle.js';
import type { World } from '../../engine/ecs/world.js';
import { messageOf, ScarpError } from '../../engine/errors.js';
import { seal } from './envelope.js';
import { knownComponents } from './known.js';
import { savedEntities } from './members.js';
import type { SaveOptions } from './options.js';
import { assetPaths, Encoder, type Reference } from './values.js';

function isHandle(value: object): value is EntityHandle {
  return Object.keys(value).join() === 'entity,alive';
}

function referencesIn(members: readonly Entity[], assets: object): (value: object) => Reference | null | undefined {
  const places = new Map(members.map((entity, place) => [entity, place]));
  const paths = assetPaths(assets);
  return (value) => {
    const path = paths.get(value);
    if (path) return ['asset', ...path];
    if (!isHandle(value)) return undefined;
    if (!value.alive) return null;
    const place = places.get(value.entity);
    if (place === undefined)
      throw new ScarpError('bad-usage', `it refers to entity ${value.entity}, which needs Saved() too.`);
    return ['entity', place];
  };
}

/** The `Saved` entities and the chosen resources, as text for a file or `localStorage`. */
export function saveWorld(world: World, options: SaveOptions = {}): string {
  const { skip = [], resources = [], assets = {}, version = 1 } = options;
  const known = knownComponents(options);
  const members = savedEntities(world);
  const encoder = new Encoder(referencesIn(members, assets));

  function encode(label: string, value: unknown): unknown {
    try {
      return encoder.encode(value);
    } catch (cause) {
      throw new ScarpError('bad-usage', `${label} cannot be saved: ${messageOf(cause)}`, { cause });
    }
  }

  function encodeComponent(entity: Entity, component: ComponentType): [string, Record<string, unknown>] {
    const { name } = component;
    if (known.get(name) !== component) {
      throw new ScarpError('bad-usage', `${name} is on a saved entity. List it in \`components\`, or in \`skip\`.`);
    }
    const fields = Object.entries(world.get(entity, component));
    return [name, Object.fromEntries(fields.map(([field, value]) => [field, encode(`${name}.${field}`, value)]))];
  }

  const kept = (entity: Entity): ComponentType[] =>
    world.componentsOf(entity).filter((component) => !skip.includes(component));
  return seal({
    gameVersion: version,
    entities: members.map((entity) => Object.fromEntries(kept(entity).map((one) => encodeComponent(entity, one)))),
    resources: Object.fromEntries(resources.map((key) => [key.name, encode(key.name, world.resource(key))])),
    shared: encoder.shared,
  });
}
