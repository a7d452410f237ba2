import * as v from 'valibot';
import { messageOf, ScarpError } from '../../engine/errors.js';
import { hash } from '../../engine/math/hash.js';

const FORMAT = 'scarp-save';
const FORMAT_VERSION = 1;

const bodySchema = v.object({
  gameVersion: v.number(),
  entities: v.array(v.record(v.string(), v.record(v.string(), v.unknown()))),
  resources: v.record(v.string(), v.unknown()),
  shared: v.array(v.unknown()),
});

export type SaveBody = v.InferOutput<typeof bodySchema>;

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

export function unseal(text: string): SaveBody {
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
  if (save.version !== FORMAT_VERSION) {
    throw badSave(
      `it has format version ${save.version}, and this Scarp reads version ${FORMAT_VERSION}. Update the game.`,
    );
  }
  const body = v.safeParse(bodySchema, save.body);
  if (!body.success || save.checksum !== checksum) throw badSave('it is damaged: its checksum does not match.');
  return body.output;
}
