import { messageOf, ScarpError } from '../errors.js';

/** A read that failed. `retryable` says whether asking again might help. */
export class ReadError extends ScarpError {
  readonly retryable: boolean;

  constructor(location: string | URL, cause: string, retryable: boolean) {
    super(retryable ? 'io' : 'bad-input', `${location}: ${cause}`);
    this.retryable = retryable;
  }
}

/** A read that its caller stopped is no failure of the file, and must not be tried again. */
export function throwIfCancelled(location: string | URL, signal?: AbortSignal): void {
  if (signal?.aborted)
    throw new ScarpError('cancelled', `${location}: the read was cancelled.`, { cause: signal.reason });
}

const REQUEST_TIMEOUT = 408;
const TOO_MANY_REQUESTS = 429;

/** `totalBytes` is what the server announced, and is never less than `loadedBytes`. */
export type ReadProgress = (loadedBytes: number, totalBytes: number) => void;

function reporting(response: Response, onProgress: ReadProgress): Response {
  const announced = Number(response.headers.get('content-length'));
  let loaded = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(part, controller) {
      loaded += part.length;
      onProgress(loaded, Math.max(loaded, announced));
      controller.enqueue(part);
    },
  });
  return new Response(response.body?.pipeThrough(counter));
}

export async function fetchBytes(
  location: string | URL,
  signal?: AbortSignal,
  onProgress?: ReadProgress,
): Promise<Uint8Array<ArrayBuffer>> {
  let response: Response;
  try {
    response = await fetch(location, { signal });
    if (response.ok && !response.headers.get('content-type')?.startsWith('text/html'))
      return new Uint8Array(await (onProgress ? reporting(response, onProgress) : response).arrayBuffer());
    await response.body?.cancel();
  } catch (error) {
    throwIfCancelled(location, signal);
    throw new ReadError(location, `the download failed (${messageOf((error as Error).cause ?? error)}).`, true);
  }
  // Vite's development server, and many hosts, answer a wrong path with the site's own page.
  if (response.ok)
    throw new ReadError(location, 'the server sent a web page (text/html) instead. Check the path.', false);
  const { status } = response;
  const retryable = status >= 500 || status === REQUEST_TIMEOUT || status === TOO_MANY_REQUESTS;
  throw new ReadError(location, `the server answered ${status}.`, retryable);
}
