/** Callbacks that may subscribe and unsubscribe while they are being called. */
export class Listeners<Payload> {
  #callbacks: readonly { call: (payload: Payload) => void }[] = [];

  /** Returns the function that unsubscribes. */
  add(call: (payload: Payload) => void): () => void {
    const entry = { call };
    this.#callbacks = [...this.#callbacks, entry];
    return () => {
      this.#callbacks = this.#callbacks.filter((other) => other !== entry);
    };
  }

  notify(payload: Payload): void {
    for (const { call } of this.#callbacks) call(payload);
  }
}
