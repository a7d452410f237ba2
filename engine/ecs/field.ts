import { type Check, check } from '../check/check.js';
import { is, type NumberRange } from '../check/is.js';
import type { Vec2, Vec3, Vec4 } from '../math/types.js';
import { objectColumn, scalarColumn, vectorColumn } from './columns.js';
import type { Entity, EntityHandle, EntityRef } from './handle.js';

/** What a field's value means. An `angle` is in degrees, a `color` is linear, and a `rotation` is a unit quaternion. */
export type FieldKind =
  | 'number'
  | 'integer'
  | 'angle'
  | 'boolean'
  | 'vector'
  | 'color'
  | 'rotation'
  | 'enum'
  | 'text'
  | 'entity'
  | 'asset'
  | 'object';

/** What a numeric field may say of itself. A vector's range holds for each of its numbers. */
export interface FieldOptions extends NumberRange {
  /** A symbol, such as `m` or `m/s`. */
  readonly unit?: string;
  /** A further rule that values must pass. */
  readonly check?: Check;
}

/** What editors, saves and the reference know of a field. As a `Check`, it also says which values it takes. */
export interface FieldDescription<Value = unknown> extends Check, NumberRange {
  readonly kind: FieldKind;
  readonly initial: Value;
  readonly unit?: string;
  /** The numbers in a vector, a colour or a rotation. */
  readonly size?: number;
  /** The names that an enum takes. */
  readonly choices?: readonly string[];
  /** The sort of thing that an asset is, such as `mesh`, `material` or `image`. */
  readonly asset?: string;
  /** Whether it takes null, besides values of its kind. */
  readonly nullable?: boolean;
}

/** One column of a component. It is written as `Input`, read back as `Value` and stored in a `Column`. */
export interface Field<Value = unknown, Column = unknown, Input = Value> extends FieldDescription<Value> {
  /** Fixes a value at the time of the call, so that later changes to the caller's copy do not reach the world. */
  capture(value: Input, handleOf: (entity: EntityRef) => EntityHandle): Value;
  grow(column: Column | undefined, capacity: number): Column;
  read(column: Column, entity: Entity): Value;
  write(column: Column, entity: Entity, value: Value): void;
}

// These names are what an editor shows for a component, in place of each field's three type arguments.
/** A number in a Float64Array. */
export type NumberField = Field<number, Float64Array>;
/** A whole number in an Int32Array. */
export type IntegerField = Field<number, Int32Array>;
/** True or false in a Uint8Array. */
export type BooleanField = Field<boolean, Uint8Array>;
/** Written as a tuple, or as one of gl-matrix's arrays. */
export type VectorField<Tuple> = Field<Tuple, Float64Array, Tuple | ArrayLike<number>>;
/** A value in a plain array. */
export type ObjectField<Value> = Field<Value, Value[]>;
/** Written as an entity or a handle, and read as a handle. */
export type EntityField = Field<EntityHandle | null, (EntityHandle | null)[], EntityRef | null>;

/** How far from 1 the length of a quaternion may be. Rounding each part to one decimal seldom moves it further. */
const ROUNDED_LENGTH_ERROR = 0.05;
/** A quaternion this near to unit length, as one from Float32 is, keeps its exact numbers. */
const UNIT_LENGTH_ERROR = 1e-6;

const isFourNumbers = is.vector(4);
const lengthOf = (q: ArrayLike<number>): number => Math.sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);

/** A unit quaternion, or one that was only rounded. */
export const isRotation = is.where(
  'a unit quaternion [x, y, z, w], as from lookAt()',
  (value) => isFourNumbers.accepts(value) && Math.abs(lengthOf(value as Vec4) - 1) <= ROUNDED_LENGTH_ERROR,
);

function normalized(rotation: ArrayLike<number>): Vec4 {
  const length = lengthOf(rotation);
  const divisor = Math.abs(length - 1) > UNIT_LENGTH_ERROR ? length : 1;
  return [rotation[0] / divisor, rotation[1] / divisor, rotation[2] / divisor, rotation[3] / divisor];
}

const FIELD_OPTIONS = is.object<FieldOptions>({
  min: is.number({ min: -Infinity }),
  above: is.number(),
  max: is.number({ max: Infinity }),
  unit: is.string,
  check: is.object({ expects: is.string, accepts: is.function }, { required: ['expects', 'accepts'], open: true }),
});

/** The options as a description, with their rule on top of the kind's own. */
function described(options: FieldOptions, rule: Check): Check & FieldOptions {
  check('field()', options, FIELD_OPTIONS);
  const further = options.check;
  if (!further) return { ...options, ...rule };
  const accepts = (value: unknown): boolean => rule.accepts(value) && further.accepts(value);
  return { ...options, expects: `${rule.expects}, and ${further.expects}`, accepts };
}

function number(initial = 0, options: FieldOptions = {}): NumberField {
  const { min = -Infinity, above, max = Infinity } = options;
  const rule = is.number({ min, above, max });
  return { kind: 'number', ...described(options, rule), ...scalarColumn(Float64Array, initial) };
}

function vector<Tuple extends readonly number[]>(initial: Tuple, options: FieldOptions = {}): VectorField<Tuple> {
  const size = initial.length;
  return { kind: 'vector', size, ...described(options, is.vector(size, options)), ...vectorColumn(initial) };
}

function object<Value>(initial: Value, rule: Check = is.anything): ObjectField<Value> {
  const { expects, accepts, explain } = rule;
  return { kind: 'object', expects, accepts, explain, ...objectColumn(initial) };
}

/** The kinds of field that a component's schema is made of. Each takes its default first. */
export const field = {
  /** Stored in a Float64Array. It may be infinite where its range allows. */
  number: number as (initial?: number, options?: FieldOptions) => NumberField,

  /** Stored in an Int32Array. */
  integer(initial = 0, options: FieldOptions = {}): IntegerField {
    const range = is.integer(options);
    const rule = is.where(
      range.expects.replace('whole', '32-bit whole'),
      (value) => range.accepts(value) && value === ((value as number) | 0),
    );
    return { kind: 'integer', ...described(options, rule), ...scalarColumn(Int32Array, initial) };
  },

  /** Degrees, stored in a Float64Array. */
  angle: (initial = 0, options: FieldOptions = {}): NumberField => ({
    ...number(initial),
    kind: 'angle',
    unit: '°',
    ...described(options, is.number(options)),
  }),

  /** Stored as 0 or 1 in a Uint8Array. */
  boolean: (initial = false): BooleanField => ({
    kind: 'boolean',
    ...is.boolean,
    ...scalarColumn(Uint8Array, 0),
    initial,
    capture: (value) => value,
    read: (column, entity) => column[entity] !== 0,
    write: (column, entity, value) => {
      column[entity] = Number(value);
    },
  }),

  /** Stored in a Float64Array, at `2 * entity`. */
  vec2: (initial: Vec2 = [0, 0], options?: FieldOptions): VectorField<Vec2> => vector(initial, options),
  /** Stored in a Float64Array, at `3 * entity`. */
  vec3: (initial: Vec3 = [0, 0, 0], options?: FieldOptions): VectorField<Vec3> => vector(initial, options),
  /** Stored in a Float64Array, at `4 * entity`. */
  vec4: (initial: Vec4 = [0, 0, 0, 0], options?: FieldOptions): VectorField<Vec4> => vector(initial, options),

  /** Linear r, g, b, stored as a `vec3`. */
  color: (initial: Vec3 = [1, 1, 1]): VectorField<Vec3> => ({ ...vector(initial, { min: 0 }), kind: 'color' }),

  /** A unit quaternion, stored as a `vec4`. One that was only rounded is normalised. */
  rotation: (initial: Vec4 = [0, 0, 0, 1]): VectorField<Vec4> => ({
    ...vector(initial),
    ...isRotation,
    kind: 'rotation',
    capture: normalized,
  }),

  /** One of a list of names; the first is the default. */
  choice: <const Name extends string>(names: readonly [Name, ...Name[]]): ObjectField<Name> => ({
    ...object<Name>(names[0], is.choice(names)),
    kind: 'enum',
    choices: names,
  }),

  /** A string. */
  text: (initial = ''): ObjectField<string> => ({ ...object(initial, is.string), kind: 'text' }),

  /** Any value that `rule` takes, kept by reference. Every entity shares the default, so never change it in place. */
  object: object as <Value>(initial: Value, rule?: Check) => ObjectField<Value>,

  /** As `object`, for something that is loaded and shared, or for its path. `asset` says what, as in `'mesh'`. */
  asset: <Value>(initial: Value, asset: string, rule?: Check): ObjectField<Value> => ({
    ...object(initial, rule),
    kind: 'asset',
    asset,
    ...(initial === null && { nullable: true, ...(rule && is.anyOf(rule, is.null)) }),
  }),

  /** What `inner` takes, or null, which is the default. It is stored in a plain array. */
  nullable: <Value>(inner: Field<Value, unknown, never>): ObjectField<Value | null> => ({
    ...inner,
    ...is.anyOf(inner, is.null),
    ...objectColumn<Value | null>(null),
    nullable: true,
    capture: (value, handleOf) => (value === null ? null : inner.capture(value as never, handleOf)),
  }),

  /** A reference to another entity, or null. It is stored as a handle. */
  entity: (): EntityField => ({
    ...objectColumn<EntityHandle | null>(null),
    kind: 'entity',
    nullable: true,
    expects: 'an entity, a handle or null',
    accepts: (value) => value === null || typeof value === 'number' || (typeof value === 'object' && 'alive' in value),
    capture: (value, handleOf) => (value === null ? null : handleOf(value)),
  }),
};
