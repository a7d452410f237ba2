/** The state of the main thread. Its bytes include garbage. */
export interface ThreadReading {
  readonly objectBytes: number;
  /** Behind typed arrays. */
  readonly bufferBytes: number;
  /** How long it has so far been ready to run, and had no core. Only Linux says; elsewhere it stays 0. */
  readonly starvedMs: number;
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
  read(): ThreadReading;
  /** Ends the watch, and resolves with the collections since it began. */
  stop(): Promise<Collection[]>;
}
