/** A worker's result together with the buffers that move with it, instead of being copied. */
export class Transferred<Value> {
  readonly value: Value;
  readonly buffers: readonly ArrayBuffer[];

  constructor(value: Value, buffers: readonly ArrayBuffer[]) {
    this.value = value;
    this.buffers = buffers;
  }
}

/** Marks a service's result to be moved. By default every buffer in it goes, and is unusable in the worker after. */
export function transferred<Value>(
  value: Value,
  buffers: readonly ArrayBuffer[] = buffersOf(value),
): Transferred<Value> {
  return new Transferred(value, buffers);
}

/** The buffers behind all the typed arrays in a tree of arrays and plain objects, each once. */
export function buffersOf(value: unknown): ArrayBuffer[] {
  const buffers = new Set<ArrayBuffer>();
  const visit = (part: unknown): void => {
    if (part instanceof ArrayBuffer) buffers.add(part);
    else if (ArrayBuffer.isView(part)) visit(part.buffer);
    else if (typeof part === 'object' && part !== null) Object.values(part).forEach(visit);
  };
  visit(value);
  return [...buffers];
}

let closedPort: MessagePort | undefined;

/**
 * Frees buffers now, and leaves their arrays empty. A collector that is left to find them counts them as growth
 * meanwhile, and answers with a full collection.
 */
export function freeBuffers(buffers: readonly ArrayBuffer[]): void {
  if (!closedPort) {
    closedPort = new MessageChannel().port1;
    closedPort.close();
  }
  // What is sent through a closed port is moved, and dropped. Node 20 has no `ArrayBuffer.transfer`.
  closedPort.postMessage(null, buffers as ArrayBuffer[]);
}
