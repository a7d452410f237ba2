// Fits a save's values to the game's components as they are now, and refuses whatever a world would.
import { check } from '../../engine/check/check.js';
import type { BatchColumn, ComponentBatch } from '../../engine/ecs/batch.js';
import type { ComponentType } from '../../engine/ecs/component.js';
import type { Field } from '../../engine/ecs/field.js';
import type { EntityHandle, EntityRef } from '../../engine/ecs/handle.js';
import { Still } from '../../engine/ecs/still.js';
import type { OpenedSave } from './envelope.js';
import { isBuiltIn, type SaveContents } from './options.js';
import { ABSENT, refusedRows, type Table, valueAt } from './tables.js';

/** Whether a value that its field refuses was in the game's column all the same, and so goes back there. */
export type WasStored = (place: number, component: ComponentType, name: string, value: unknown) => boolean;

export interface Fitting {
  readonly wasStored: WasStored;
  readonly handleOf: (entity: EntityRef) => EntityHandle;
}

/**
 * Version 1 does not say which values those are, so it is believed for any numbers of the right shape. So is any save
 * for Scarp's own vectors and objects, since it may have been written while their fields took more. `entities` are
 * those that `migrate` is about to edit, if it is.
 */
export function storedIn({ version, unchecked }: OpenedSave, entities: SaveContents['entities'] = []): WasStored {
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
export function fit(component: ComponentType, table: Table, fitting: Fitting): ComponentBatch {
  const names = [...table.values.keys()].filter((name) => Object.hasOwn(component.schema, name));
  const values = new Map(names.map((name) => [name, fitColumn(component, name, table, fitting)]));
  return { component, places: table.places, values };
}

function fitColumn(component: ComponentType, name: string, { places, values }: Table, fitting: Fitting): BatchColumn {
  const field: Field = component.schema[name];
  const column = values.get(name) as BatchColumn;
  const rows = places.length;
  const trial = field.grow(undefined, 1);
  const refused = new Map<number, unknown>();
  for (const row of refusedRows(column, rows, (value) => field.accepts(value))) {
    const value = valueAt(column, rows, row);
    const stored = fitting.wasStored(places[row], component, name, value);
    if (!stored && value !== undefined) check(`${component.name}.${name}`, value, field);
    // If this is to throw, it must do so before the world is touched.
    if (stored) field.write(trial, 0, value);
    refused.set(row, stored ? value : field.initial);
  }
  const packs = trial instanceof Float64Array && field.size !== undefined;
  if (packs && column instanceof Float64Array && column.length === trial.length * rows) return column;
  return places.map((_, row) => {
    const value = valueAt(column, rows, row);
    if (refused.size > 0 && refused.has(row)) return refused.get(row);
    if (value === ABSENT) return field.initial;
    // A rotation comes back exactly, even if it has drifted from unit length.
    return field.kind === 'rotation' ? value : field.capture(value, fitting.handleOf);
  });
}

/** Finds a component that some entity has without one that it `needs`, or else that would move a `Still` one. */
export function findMisplaced(
  batches: readonly Pick<ComponentBatch, 'component' | 'places'>[],
): { component: ComponentType; needs?: ComponentType } | undefined {
  const placesOf = new Map(batches.map(({ component, places }) => [component, places]));
  for (const { component, places } of batches) {
    const needs = component.requires.find((one) => countShared(places, placesOf.get(one)) < places.length);
    if (needs || (component.moves && countShared(places, placesOf.get(Still)) > 0)) return { component, needs };
  }
  return undefined;
}

/** Of two rising lists. */
function countShared(places: ArrayLike<number>, others: ArrayLike<number> = []): number {
  let shared = 0;
  for (let at = 0, other = 0; at < places.length; at++) {
    while (other < others.length && others[other] < places[at]) other++;
    if (others[other] === places[at]) shared++;
  }
  return shared;
}
