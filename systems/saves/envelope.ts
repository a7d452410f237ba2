import { is } from '../../engine/check/is.js';
import { messageOf, ScarpError } from '../../engine/errors.js';
import { hash } from '../../engine/math/hash.js';

const FORMAT = 'scarp-save';
const FORMAT_VERSION = 2;

export interface SaveBody {
  gameVersion: number;
  /** Each entity's values, by component and field. */
  entities: Record<string, Record<string, unknown>>[];
  resources: Record<string, unknown>;
  states: Record<string, unknown>;
  shared: unknown[];
  models: string[];
  unchecked: [place: number, component: string, field: string][];
}

const byName = is.record(is.anything);
const PARTS = {
  gameVersion: is.number(),
  entities: is.list(is.record(byName)),
  resources: byName,
  states: byName,
  shared: is.list(is.anything),
  models: is.list(is.string),
  unchecked: is.list(is.list(is.anyOf(is.number(), is.string), { min: 3 })),
};
const BODY = is.object<SaveBody>(PARTS, { required: Object.keys(PARTS) as (keyof SaveBody)[], open: true });

/** A body of any version, in the newest form. */
export type OpenedSave = SaveBody & { readonly version: number };

export function badSave(cause: string): ScarpError {
  return new ScarpError('bad-input', `The save cannot be loaded: ${cause}`);
}

function withSortedKeys(_: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([one], [other]) => (one < other ? -1 : 1)));
}

/** Taken over the data and not over the text, so that an editor may indent a save, and a database reorder its keys. */
function checksumOf(body: unknown): number {
  const text = JSON.stringify(body, withSortedKeys) ?? '';
  let sum = text.length;
  for (let at = 0; at < text.length; at++) sum = hash(sum, text.charCodeAt(at));
  return sum >>> 0;
}

export function seal(body: SaveBody): string {
  return JSON.stringify({ format: FORMAT, version: FORMAT_VERSION, checksum: checksumOf(body), body });
}

export function unseal(text: string): OpenedSave {
  // An empty slot of `localStorage` reads as null.
  if (!text) throw badSave('it is empty.');
  let save: { format?: unknown; version?: unknown; checksum?: unknown; body?: unknown } | null;
  let checksum: number;
  try {
    save = JSON.parse(text.trim());
    // JSON that is nested deeply enough parses, but overflows the stack here.
    checksum = checksumOf(save?.body);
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
  if (save.checksum !== checksum || !BODY.accepts(body)) throw badSave('it is damaged: its checksum does not match.');
  return { ...(body as SaveBody), version };
}
