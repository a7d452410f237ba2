import * as v from 'valibot';
import { messageOf, ScarpError } from '../../engine/errors.js';
import { hash } from '../../engine/math/hash.js';

const FORMAT = 'scarp-save';
const FORMAT_VERSION = 2;

const bodySchema = v.object({
  gameVersion: v.number(),
  entities: v.array(v.record(v.string(), v.record(v.string(), v.unknown()))),
  resources: v.record(v.string(), v.unknown()),
  states: v.record(v.string(), v.unknown()),
  shared: v.array(v.unknown()),
  models: v.array(v.string()),
  unchecked: v.array(v.tuple([v.number(), v.string(), v.string()])),
});

export type SaveBody = v.InferOutput<typeof bodySchema>;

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
  // The body itself is kept, since a parsed copy would lack keys such as "prototype".
  if (save.checksum !== checksum || !v.is(bodySchema, body))
    throw badSave('it is damaged: its checksum does not match.');
  return { ...body, version };
}
