import { Joinable } from './joinable.js';

/** Loads each key once, and keeps the result for as long as anything else holds it. A failure is not kept. */
export class WeakCache<Key, Value extends object> {
  readonly #loading = new Map<Key, Joinable<Value>>();
  readonly #loaded = new Map<Key, WeakRef<Value>>();
  readonly #collected = new FinalizationRegistry<Key>((key) => {
    if (!this.#loaded.get(key)?.deref()) this.#loaded.delete(key);
  });

  /** With `afresh`, it is loaded again, and later callers get that. */
  async get(
    key: Key,
    load: (signal: AbortSignal) => Promise<Value>,
    options: { name: string | URL; signal?: AbortSignal; afresh?: boolean },
  ): Promise<Value> {
    const { name, signal, afresh } = options;
    let work = afresh ? undefined : this.#loading.get(key);
    const known = afresh || work ? undefined : this.#loaded.get(key)?.deref();
    if (known) return new Joinable(async () => known).join(name, signal);
    if (!work || work.isAbandoned) work = this.#start(key, load);
    return work.join(name, signal);
  }

  #start(key: Key, load: (signal: AbortSignal) => Promise<Value>): Joinable<Value> {
    const work = new Joinable(load);
    this.#loading.set(key, work);
    const end = (value?: Value): void => {
      // Another load may have overtaken this one, and then the cache is that one's to fill.
      if (this.#loading.get(key) !== work) return;
      this.#loading.delete(key);
      if (!value) return;
      this.#loaded.set(key, new WeakRef(value));
      this.#collected.register(value, key);
    };
    work.result.then(end, () => end());
    return work;
  }
}
