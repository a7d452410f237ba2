import { ScarpError } from '../errors.js';
import type { Field } from './field.js';

/** A component's fields, by name. */
export type Schema = Readonly<Record<string, Field>>;

/** What may be given for a component. Fields left out keep their defaults. */
export type FieldInputs<S extends Schema> = { readonly [Name in keyof S]?: Parameters<S[Name]['capture']>[0] };
/** A copy of one entity's component. */
export type Values<S extends Schema> = { [Name in keyof S]: S[Name]['initial'] };
/** A component's columns in one world, indexed by entity. */
export type Store<S extends Schema> = { readonly [Name in keyof S]: ReturnType<S[Name]['grow']> };

/** What identifies a component, whatever its schema. */
export interface ComponentType<S extends Schema = Schema> {
  readonly name: string;
  readonly schema: S;
  readonly requires: readonly ComponentType[];
}

/** A component with its starting values, for `world.spawn` and `world.add`. */
export interface ComponentInit {
  readonly component: ComponentType;
  readonly values: Readonly<Record<string, unknown>>;
  /** @internal Fields whose values go into their columns as they are, as a write through the store would put them. */
  readonly unchecked?: readonly string[];
}

/** A kind of component. Call it with values to get what `spawn` and `add` take. */
export interface Component<S extends Schema = Schema> extends ComponentType<S> {
  (values?: FieldInputs<S>): ComponentInit;
}

export interface ComponentOptions {
  /** Components that an entity must also have. Adding this one without them throws. */
  readonly requires?: readonly ComponentType[];
}

/** Makes a kind of component from its fields. It holds no data: each world has its own columns. */
export function defineComponent<S extends Schema>(
  name: string,
  schema: S,
  options: ComponentOptions = {},
): Component<S> {
  const create = (values: FieldInputs<S> = {}): ComponentInit => ({ component, values });
  Object.defineProperty(create, 'name', { value: name });
  const component: Component<S> = Object.assign(create, { schema, requires: options.requires ?? [] });
  return component;
}

/** The field that `value` is meant for, once both are known to be right. */
export function checkedField({ name, schema }: ComponentType, fieldName: string, value: unknown): Field {
  if (!Object.hasOwn(schema, fieldName)) {
    const known = Object.keys(schema).join(', ') || 'none';
    throw new ScarpError('bad-usage', `${name} has no field "${fieldName}". Its fields are: ${known}.`);
  }
  const field = schema[fieldName];
  if (!field.accepts(value)) {
    throw new ScarpError('bad-usage', `${name}.${fieldName} must be ${field.expects}, not ${String(value)}.`);
  }
  return field;
}
