import { ScarpError } from '../errors.js';
import type { EventReader, EventType, Resource } from './keys.js';
import { Listeners } from './listeners.js';

const NO_EVENTS: readonly never[] = Object.freeze([]);

/** The part of a world that belongs to no entity: resources and events. */
export class SharedState {
  readonly #resources = new Map<Resource<unknown>, unknown>();
  readonly #listeners = new Map<EventType<unknown>, Listeners<never>>();

  resource<Value>(key: Resource<Value>): Value {
    if (!this.#resources.has(key)) {
      if (!(key.create || key.createFor)) {
        const fix = key.providedBy ? `Add ${key.providedBy}.` : 'Set it with world.setResource first.';
        throw new ScarpError('bad-usage', `This world has no ${key.name} resource. ${fix}`);
      }
      this.#resources.set(key, key.create ? key.create() : key.createFor?.(this));
    }
    return this.#resources.get(key) as Value;
  }

  setResource<Value>(key: Resource<Value>, value: NoInfer<Value>): void {
    this.#resources.set(key, value);
  }

  hasResource(key: Resource<unknown>): boolean {
    return this.#resources.has(key);
  }

  /** Calls the event's listeners at once, and queues it for its readers. */
  emit(type: EventType<void>): void;
  emit<Payload>(type: EventType<Payload>, payload: NoInfer<Payload>): void;
  emit(type: EventType<unknown>, payload?: unknown): void {
    this.#listeners.get(type)?.notify(payload as never);
  }

  /** Returns the function that unsubscribes. */
  on<Payload>(type: EventType<Payload>, listener: (payload: Payload) => void): () => void {
    const listeners = this.#listeners.get(type) ?? new Listeners<never>();
    this.#listeners.set(type, listeners);
    return listeners.add(listener);
  }

  reader<Payload>(type: EventType<Payload>): EventReader<Payload> {
    const queue: Payload[] = [];
    return {
      read: () => (queue.length === 0 ? NO_EVENTS : queue.splice(0)),
      close: this.on(type, (payload) => queue.push(payload)),
    };
  }
}
