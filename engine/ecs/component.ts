import { check } from '../check/check.js';
import { is } from '../check/is.js';
import type { Field } from './field.js';

/** A component's fields, by name. */
export type Schema = Readonly<Record<string, Field>>;

/** What may be given for a component. Fields left out keep their defaults. */
export type FieldInputs<S extends Schema> = { readonly [Name in keyof S]?: Parameters<S[Name]['capture']>[0] };
/** A copy of one entity's component. */
export type Values<S extends Schema> = { [Name in keyof S]: S[Name]['initial'] };
/** A component's columns in one world, indexed by entity. */
export type Store<S extends Schema> = { readonly [Name in keyof S]: ReturnType<S[Name]['grow']> };

/** The same columns, for reading. */
export type Columns<S extends Schema> = { readonly [Name in keyof S]: Readonly<ReturnType<S[Name]['grow']>> };

/** What identifies a component, whatever its schema. */
export interface ComponentType<S extends Schema = Schema> {
  readonly name: string;
  readonly schema: S;
  readonly requires: readonly ComponentType[];
  /** The name of the plugin without which it would do nothing. */
  readonly plugin?: string;
  /** False if saves leave it out. */
  readonly saved?: boolean;
  /** True if an entity that has it cannot be `Still`. */
  readonly moves?: boolean;
  /** @internal How many were defined before it. */
  readonly order?: number;
}

/** A component with its starting values, for `world.spawn` and `world.add`. */
export interface ComponentInit {
  readonly component: ComponentType;
  readonly values: Readonly<Record<string, unknown>>;
  /** Fields whose values go into their columns as they are, as a write through the store would put them. @experimental */
  readonly unchecked?: readonly string[];
}

/** A kind of component. Call it with values to get what `spawn` and `add` take. */
export interface Component<S extends Schema = Schema> extends ComponentType<S> {
  (values?: FieldInputs<S>): ComponentInit;
}

/** What a component says of itself, besides its fields. */
export interface ComponentOptions {
  /** Components that an entity must also have. Adding this one without them throws. */
  readonly requires?: readonly ComponentType[];
  /** The name of the plugin that acts on it. While an entity has it, the frames of an app without that plugin throw. */
  readonly plugin?: string;
  /** False for one that saves leave out, such as a cache. Default: true. */
  readonly saved?: boolean;
  /** True for one whose system moves the entity through `world.store`. Adding it to a `Still` entity throws. */
  readonly moves?: boolean;
}

/** A component itself, not the result of calling it. */
export const isComponent = is.where('a component', (value) => (value as ComponentType | null)?.schema !== undefined);

const SCHEMA = is.record(is.where('a field, such as field.number()', (value) => (value as Field)?.grow !== undefined));
const OPTIONS = is.object<ComponentOptions>({
  requires: is.list(isComponent),
  plugin: is.string,
  saved: is.boolean,
  moves: is.boolean,
});

let defined = 0;

/** Makes a kind of component from its fields. It holds no data: each world has its own columns. */
export function defineComponent<S extends Schema>(
  name: string,
  schema: S,
  options: ComponentOptions = {},
): Component<S> {
  check(name, schema, SCHEMA);
  check('defineComponent()', options, OPTIONS);
  const create = (values: FieldInputs<S> = {}): ComponentInit => ({ component, values });
  Object.defineProperty(create, 'name', { value: name });
  const { requires = [], plugin, saved, moves } = options;
  const component: Component<S> = Object.assign(create, { schema, requires, plugin, saved, moves, order: defined++ });
  return component;
}
