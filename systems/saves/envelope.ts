import type { Check } from '../../engine/check/check.js';
import { is } from '../../engine/check/is.js';
import { MAX_ENTITIES } from '../../engine/ecs/world.js';
import { messageOf, ScarpError } from '../../engine/errors.js';
import { checksumOf } from './checksum.js';

const FORMAT = 'scarp-save';
const FORMAT_VERSION = 2;

/** A field's value in each row. */
export interface SavedColumn {
  values: unknown[];
  /** For a vector: `values` holds this many numbers for each row. */
  size?: number;
  /** For a field with few different values: those, and `values` holds places in this. */
  palette?: unknown[];
}

/** One component, with a row for each entity that has it. */
export interface SavedTable {
  /** Those entities' places, in rising order: the first of each run, and then one past its last. */
  runs: number[];
  fields: Record<string, SavedColumn>;
}

interface CommonParts {
  gameVersion: number;
  resources: Record<string, unknown>;
  states: Record<string, unknown>;
  shared: unknown[];
  models: string[];
  unchecked: [place: number, component: string, field: string][];
}

export interface SaveBody extends CommonParts {
  entityCount: number;
  components: Record<string, SavedTable>;
}

/** Version 1. */
interface BodyByEntity extends CommonParts {
  /** Each entity's values, by component and field. */
  entities: Record<string, Record<string, unknown>>[];
}

export type OpenedSave = (SaveBody | BodyByEntity) & { readonly version: number };

/** An object with all of these keys. */
export const whole = (shape: Record<string, Check>): Check =>
  is.object(shape, { required: Object.keys(shape), open: true });

const byName = is.record(is.anything);
const anyList = is.where('a list', Array.isArray);
const COMMON = {
  gameVersion: is.number(),
  resources: byName,
  states: byName,
  shared: anyList,
  models: is.list(is.string),
  unchecked: is.list(is.list(is.anyOf(is.number(), is.string), { min: 3 })),
};
const column = is.object<SavedColumn>(
  { size: is.integer({ min: 1 }), values: anyList, palette: anyList },
  { required: ['values'] },
);
const BODY = whole({
  ...COMMON,
  entityCount: is.integer({ min: 0, max: MAX_ENTITIES }),
  components: is.record(whole({ runs: is.list(is.integer({ min: 0 })), fields: is.record(column) })),
});
const BODY_BY_ENTITY = whole({ ...COMMON, entities: is.list(is.record(byName)) });

export function badSave(cause: string): ScarpError {
  return new ScarpError('bad-input', `The save cannot be loaded: ${cause}`);
}

export function seal(body: SaveBody): string {
  return JSON.stringify({ format: FORMAT, version: FORMAT_VERSION, checksum: checksumOf(body, FORMAT_VERSION), body });
}

export function unseal(text: string): OpenedSave {
  // An empty slot of `localStorage` reads as null.
  if (!text) throw badSave('it is empty.');
  let save: { format?: unknown; version?: unknown; checksum?: unknown; body?: unknown } | null;
  let checksum: number;
  try {
    save = JSON.parse(text.trim());
    // JSON that is nested deeply enough parses, but overflows the stack here.
    checksum = checksumOf(save?.body, save?.version as number);
  } catch (error) {
    throw badSave(`it is cut off or is not JSON (${messageOf(error)}).`);
  }
  if (save?.format !== FORMAT) throw badSave('it is not a Scarp save.');
  const { version } = save;
  if (version !== 1 && version !== FORMAT_VERSION) {
    const known = `this Scarp reads up to version ${FORMAT_VERSION}`;
    throw badSave(`it has format version ${version}, and ${known}. Update the game.`);
  }
  const body = version === 1 ? { ...(save.body as object), states: {}, models: [], unchecked: [] } : save.body;
  const form = version === 1 ? BODY_BY_ENTITY : BODY;
  if (save.checksum !== checksum || !form.accepts(body)) throw badSave('it is damaged: its checksum does not match.');
  return { ...(body as SaveBody | BodyByEntity), version };
}

export function isByEntity(save: OpenedSave): save is OpenedSave & BodyByEntity {
  return save.version === 1;
}
