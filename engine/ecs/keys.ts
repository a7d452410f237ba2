import { check } from '../check/check.js';
import { is } from '../check/is.js';

/** The typed key of a value that a world holds once, and that systems share. */
export interface Resource<Value> {
  readonly name: string;
  readonly create?: () => Value;
  /** @internal As `create`, for a value that needs the world's other resources. */
  readonly createFor?: (world: { resource<Other>(key: Resource<Other>): Other }) => Value;
  /** What to add when the resource is missing, such as "the streaming() plugin". */
  readonly providedBy?: string;
}

const RESOURCE_OPTIONS = is.object({ create: is.function, providedBy: is.string });

/** With `create`, each world makes its own value on first use. Without, something must call `world.setResource`. */
// The mark lets a bundler drop a resource that nothing uses, and with it whatever its `create` imports.
/* @__NO_SIDE_EFFECTS__ */
export function defineResource<Value>(name: string, options: Omit<Resource<Value>, 'name'> = {}): Resource<Value> {
  check('defineResource()', options, RESOURCE_OPTIONS);
  return { name, ...options };
}

/** The typed key of a kind of event. */
export interface EventType<Payload> {
  readonly name: string;
  /** Never set: it only carries the type. */
  readonly payload?: Payload;
}

/** Makes a kind of event, for `world.emit`, `world.on` and `world.reader`. */
/* @__NO_SIDE_EFFECTS__ */
export function defineEvent<Payload = void>(name: string): EventType<Payload> {
  return { name };
}

/** Collects events from the moment that it is made, for a system to take in its own turn. */
export interface EventReader<Payload> {
  /** The events since the last call, oldest first. */
  read(): readonly Payload[];
  close(): void;
}
