/** Values that are made for their first user, and freed by the first `sweep` after their last has gone. */
export class Shared<Key, Value> {
  readonly #entries = new Map<Key, { readonly value: Value; users: number }>();
  readonly #unused = new Set<Key>();
  readonly #create: (key: Key) => Value;
  readonly #free: (value: Value) => void;

  constructor(create: (key: Key) => Value, free: (value: Value) => void) {
    this.#create = create;
    this.#free = free;
  }

  get size(): number {
    return this.#entries.size;
  }

  /** Its value if it has one, without becoming a user of it. */
  peek(key: Key): Value | undefined {
    return this.#entries.get(key)?.value;
  }

  acquire(key: Key): Value {
    const entry = this.#entries.get(key) ?? { value: this.#create(key), users: 0 };
    this.#entries.set(key, entry);
    entry.users++;
    return entry.value;
  }

  release(key: Key): void {
    const entry = this.#entries.get(key);
    if (entry && --entry.users === 0) this.#unused.add(key);
  }

  sweep(): void {
    for (const key of this.#unused) {
      const entry = this.#entries.get(key);
      if (entry?.users !== 0) continue;
      this.#entries.delete(key);
      this.#free(entry.value);
    }
    this.#unused.clear();
  }
}

/** For work that follows an `acquire`: if it throws, nobody is left to release what was acquired, so `undo` does. */
export function undoOnThrow<Result>(undo: () => void, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    undo();
    throw error;
  }
}
