/** What the main thread holds, garbage included. */
export interface HeapReading {
  readonly objectBytes: number;
  /** Behind typed arrays. */
  readonly bufferBytes: number;
}

/** A pause of the main thread for garbage collection. */
export interface Collection {
  readonly name: string;
  readonly startMs: number;
  readonly durationMs: number;
  /** Of objects. Buffers are freed later, on another thread. */
  readonly freedBytes: number;
}

export interface ThreadWatch {
  readHeap(): HeapReading;
  /** How long it has so far been ready to run, and had no core. Only Linux says; elsewhere it stays 0. */
  starvedMs(): number;
  /** Ends the watch, and resolves with the collections since it began. */
  stop(): Promise<Collection[]>;
}
