// Values as JSON. What JSON cannot hold becomes a pair in an object with the one key "$": { "$": [kind, ...data] }.

import { TYPED_ARRAYS, type TypedArrayName } from '../../assets/typed-arrays.js';
import { ScarpError } from '../../engine/errors.js';
import { badSave } from './envelope.js';
import { pack, unpack } from './typed-arrays.js';

/** A shorter typed array is left readable. */
const PACKED_FROM_LENGTH = 17;

/** What is saved as a reference instead of by value. */
export type Reference = ['entity', number] | ['asset', ...string[]] | ['model', number, ...string[]];

export function isPlain(value: object): boolean {
  return Array.isArray(value) || [Object.prototype, null].includes(Object.getPrototypeOf(value));
}

export function mapValues(object: object, convert: (value: unknown) => unknown): Record<string, unknown> {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, convert(value)]));
}

export class Encoder {
  /** All objects, each stored once, so that what entities share is shared again after loading. */
  readonly shared: unknown[] = [];
  readonly #places = new Map<object, number>();
  readonly #open = new Set<object>();
  readonly #referenceTo: (value: object) => Reference | null | undefined;

  /** `referenceTo` returns undefined for an object that is to be saved by value. */
  constructor(referenceTo: (value: object) => Reference | null | undefined) {
    this.#referenceTo = referenceTo;
  }

  encode(value: unknown): unknown {
    if (typeof value === 'number') return Number.isFinite(value) ? value : { $: ['number', String(value)] };
    if (value === null || typeof value === 'string' || typeof value === 'boolean') return value;
    if (value === undefined) return { $: ['undefined'] };
    const object = Object(value) as object;
    const reference = this.#referenceTo(object);
    if (reference !== undefined) return reference && { $: reference };
    if (!this.#places.has(object)) {
      if (this.#open.has(object)) throw new ScarpError('bad-usage', 'it refers to itself.');
      this.#open.add(object);
      const contents = this.#contentsOf(object);
      this.#open.delete(object);
      this.#places.set(object, this.shared.push(contents) - 1);
    }
    return { $: ['shared', this.#places.get(object)] };
  }

  #contentsOf(object: object): unknown {
    const all = (items: Iterable<unknown>): unknown[] => Array.from(items, (item) => this.encode(item));
    const kind = object.constructor?.name;
    if (Array.isArray(object)) return all(object);
    if (isPlain(object)) return { $: ['object', mapValues(object, (value) => this.encode(value))] };
    if (object instanceof URL) return { $: ['URL', object.href] };
    if (object instanceof Set) return { $: ['Set', all(object)] };
    if (object instanceof Map) return { $: ['Map', all(object.keys()), all(object.values())] };
    if (Object.hasOwn(TYPED_ARRAYS, kind)) {
      const array = object as Float32Array<ArrayBuffer>;
      return { $: [kind, array.length < PACKED_FROM_LENGTH ? all(array) : pack(array)] };
    }
    throw new ScarpError(
      'bad-usage',
      `it holds a ${kind}, which is not data. List that in \`assets\`, or the component in \`skip\`.`,
    );
  }
}

/** Returns the function that turns encoded values back. */
export function decoder(
  encodedShared: readonly unknown[],
  resolve: (reference: Reference) => unknown,
): (value: unknown) => unknown {
  const shared: unknown[] = [];
  function decode(value: unknown): unknown {
    if (typeof value !== 'object') return value;
    if (Array.isArray(value)) return value.map(decode);
    const tagged = (value as { $?: [string, ...unknown[]] } | null)?.$;
    if (!tagged) return value;
    const [kind, data, more] = tagged;
    // Given a bare number, a typed array would take it for its length.
    const list = (items: unknown): unknown[] => (items as unknown[]).map(decode);
    if (kind === 'entity' || kind === 'asset' || kind === 'model') return resolve(tagged as Reference);
    if (kind === 'undefined') return undefined;
    if (kind === 'number') return Number(data);
    if (kind === 'shared') return shared[data as number];
    if (kind === 'object') return mapValues(data as object, decode);
    if (kind === 'URL') return new URL(data as string);
    if (kind === 'Set') return new Set(list(data));
    if (kind === 'Map') {
      const values = list(more);
      return new Map(list(data).map((key, at) => [key, values[at]]));
    }
    if (Object.hasOwn(TYPED_ARRAYS, kind)) {
      const name = kind as TypedArrayName;
      return typeof data === 'string' ? unpack(name, data) : new TYPED_ARRAYS[name](list(data) as number[]);
    }
    throw badSave(`it holds a value of the unknown kind "${kind}".`);
  }
  // An object is stored after all that it holds.
  for (const value of encodedShared) shared.push(decode(value));
  return decode;
}
