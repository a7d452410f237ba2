import { messageOf, ScarpError } from '../errors.js';

/** A read that failed. `retryable` says whether asking again might help. */
export class ReadError extends ScarpError {
  readonly retryable: boolean;

  constructor(location: string | URL, cause: string, retryable: boolean) {
    super(retryable ? 'io' : 'bad-input', `${location}: ${cause}`);
    this.retryable = retryable;
  }
}

const REQUEST_TIMEOUT = 408;
const TOO_MANY_REQUESTS = 429;

export async function fetchBytes(location: string | URL, signal?: AbortSignal): Promise<Uint8Array<ArrayBuffer>> {
  let response: Response;
  try {
    response = await fetch(location, { signal });
    if (response.ok) return new Uint8Array(await response.arrayBuffer());
    await response.body?.cancel();
  } catch (error) {
    throw new ReadError(location, `the download failed (${messageOf((error as Error).cause ?? error)}).`, true);
  }
  const { status } = response;
  const retryable = status >= 500 || status === REQUEST_TIMEOUT || status === TOO_MANY_REQUESTS;
  throw new ReadError(location, `the server answered ${status}.`, retryable);
}
