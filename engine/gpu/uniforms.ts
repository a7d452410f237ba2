import { check } from '../check/check.js';
import { is } from '../check/is.js';
import { unknownKey } from '../check/spelling.js';
import { ScarpError } from '../errors.js';
import { BUFFER } from './flags.js';
import type { Gpu } from './gpu.js';

/** The size and the alignment of each type, in 32-bit words. */
const WORDS = {
  f32: [1, 1],
  u32: [1, 1],
  vec2f: [2, 2],
  vec3f: [3, 4],
  vec3i: [3, 4],
  vec4f: [4, 4],
  mat4x4f: [16, 4],
} as const;

const MEMBERS = is.record(
  is.anyOf(
    is.choice(Object.keys(WORDS)),
    is.where(
      "['vec4f' or 'mat4x4f', length]",
      (given) => Array.isArray(given) && WORDS[given[0] as 'f32']?.[0] % 4 === 0 && given[1] >= 1,
    ),
  ),
);

/**
 * The type of a member of a `Struct`, or of an array in it.
 * @experimental
 */
export type StructMember =
  'f32' | 'u32' | 'vec2f' | 'vec3f' | 'vec3i' | 'vec4f' | 'mat4x4f' | readonly ['vec4f' | 'mat4x4f', length: number];
/**
 * The members of a `Struct`, by name.
 * @experimental
 */
export type StructMembers = Readonly<Record<string, StructMember>>;

/**
 * A uniform struct, declared once for both WGSL and TypeScript.
 * @experimental
 */
export class Struct<F extends StructMembers = StructMembers> {
  readonly name: string;
  readonly wgsl: string;
  readonly words: number;
  readonly places = {} as Record<keyof F, { offset: number; stride: number; words: number; integer: boolean }>;

  constructor(name: string, fields: F) {
    check(`The struct ${name}`, fields, MEMBERS);
    let offset = 0;
    const members = Object.entries(fields).map(([fieldName, field]) => {
      const [type, length] = typeof field === 'string' ? [field, undefined] : field;
      const [stride, alignment] = WORDS[type];
      offset = Math.ceil(offset / alignment) * alignment;
      const words = stride * (length ?? 1);
      this.places[fieldName as keyof F] = { offset, stride, words, integer: type === 'u32' || type === 'vec3i' };
      offset += words;
      return `${fieldName}: ${length ? `array<${type}, ${length}>` : type}`;
    });
    this.name = name;
    this.wgsl = `struct ${name} { ${members.join(', ')} }`;
    this.words = Math.ceil(offset / 4) * 4;
  }
}

/**
 * A buffer that holds one `Struct`. Each draw or dispatch reads what was last uploaded before it.
 * @experimental
 */
export class Uniforms<F extends StructMembers> {
  readonly buffer: GPUBuffer;
  readonly #gpu: Gpu;
  readonly #struct: Struct<F>;
  readonly #floats: Float32Array;
  readonly #integers: Int32Array;
  /** The submission that the last upload was for. */
  #submission = -1;

  constructor(gpu: Gpu, struct: Struct<F>, label = struct.name) {
    this.#gpu = gpu;
    this.#struct = struct;
    this.#floats = new Float32Array(struct.words);
    this.#integers = new Int32Array(this.#floats.buffer);
    this.buffer = gpu.buffer(label, this.#floats.byteLength, BUFFER.uniform);
  }

  /** With an `index`, the values are elements of arrays. */
  set(values: { readonly [Name in keyof F]?: number | boolean | ArrayLike<number> }, index = 0): this {
    for (const name in values) {
      const { name: owner, places } = this.#struct;
      if (!places[name]) throw new ScarpError('bad-usage', unknownKey(owner, name, Object.keys(places)));
      const { offset, stride, words: room, integer } = places[name];
      const value = values[name];
      const words = integer ? this.#integers : this.#floats;
      if (typeof value === 'object') {
        const end = index * stride + value.length;
        if (end > room) throw new ScarpError('bad-usage', `${owner}.${name} holds ${room} numbers, not ${end}.`);
        words.set(value, offset + index * stride);
      } else words[offset] = Number(value);
    }
    return this;
  }

  /** Call it outside any open pass. A second upload for one camera costs a submission. */
  upload(): GPUBuffer {
    // A write takes effect before all the commands that are waiting, which were meant to read the old values.
    if (this.#submission === this.#gpu.submissions) this.#gpu.submit();
    this.#submission = this.#gpu.submissions;
    this.#gpu.write(this.buffer, 0, this.#floats);
    return this.buffer;
  }
}

/** The type of the `Uniforms` that hold a `Struct`. */
export type UniformsOf<S> = S extends Struct<infer F> ? Uniforms<F> : never;
