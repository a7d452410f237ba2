import { messageOf } from '../errors.js';
import { IdleTimeout } from './idle-timeout.js';
import { ReadError, throwIfCancelled } from './read-error.js';
import { pause, type Retry, retryAfter } from './retry.js';

const REQUEST_TIMEOUT = 408;
/** Too many requests; and a bad gateway, no service and a gateway's timeout, which is how a restart looks. */
const BUSY_STATUSES = [429, 502, 503, 504];
const DEFAULT_TIMEOUT_SECONDS = 60;

/** `totalBytes` is what the server announced, and is never less than `loadedBytes`. */
export type ReadProgress = (loadedBytes: number, totalBytes: number) => void;

export interface ReadOptions {
  readonly signal?: AbortSignal;
  readonly onProgress?: ReadProgress;
  /** A download has failed once nothing has arrived for this long. */
  readonly timeoutSeconds?: number;
  /** Whether a busy host is asked again. Turn it off to retry by yourself. Default: true. */
  readonly waitIfBusy?: boolean;
  readonly cache?: RequestCache;
}

export interface LoadedFile {
  readonly bytes: Uint8Array<ArrayBuffer>;
  /** Where it was found, after redirects. */
  readonly url: URL;
}

/** Downloads a file, and waits for a host that is busy. */
export async function fetchFile(url: URL, options: ReadOptions = {}): Promise<LoadedFile> {
  for (let retry: Retry | null = null; ; ) {
    try {
      return await fetchOnce(url, options);
    } catch (error) {
      if (options.waitIfBusy === false || !(error instanceof ReadError && error.busy)) throw error;
      retry = retryAfter(error, retry);
      if (retry.exhausted) throw error;
      await pause(retry.delayMs, options.signal);
    }
  }
}

async function fetchOnce(url: URL, options: ReadOptions): Promise<LoadedFile> {
  const { signal, onProgress, cache, timeoutSeconds = DEFAULT_TIMEOUT_SECONDS } = options;
  throwIfCancelled(url, signal);
  const request = new AbortController();
  const abort = (): void => request.abort();
  const timeout = new IdleTimeout(timeoutSeconds, abort);
  signal?.addEventListener('abort', abort);
  let response: Response;
  try {
    response = await fetch(url, { signal: request.signal, cache });
    timeout.received();
    if (response.ok && !response.headers.get('content-type')?.startsWith('text/html')) {
      const bytes = await readBody(response, (loaded, total) => {
        timeout.received();
        onProgress?.(loaded, total);
      });
      return { bytes, url: response.redirected ? new URL(response.url) : url };
    }
    await response.body?.cancel();
  } catch (error) {
    throwIfCancelled(url, signal);
    const cause = request.signal.aborted
      ? `nothing arrived for ${timeoutSeconds} s.`
      : `the download failed (${messageOf((error as Error).cause ?? error)}).`;
    throw new ReadError(url, cause, { retryable: true });
  } finally {
    timeout.stop();
    signal?.removeEventListener('abort', abort);
  }
  throw refusalOf(url, response);
}

async function readBody({ body, headers }: Response, onProgress: ReadProgress): Promise<Uint8Array<ArrayBuffer>> {
  const announced = Number(headers.get('content-length'));
  const parts: Uint8Array[] = [];
  let loaded = 0;
  const reader = body?.getReader();
  for (let part = await reader?.read(); part?.value; part = await reader?.read()) {
    parts.push(part.value);
    loaded += part.value.length;
    onProgress(loaded, Math.max(loaded, announced));
  }
  const bytes = new Uint8Array(loaded);
  parts.reduce((at, part) => {
    bytes.set(part, at);
    return at + part.length;
  }, 0);
  return bytes;
}

function refusalOf(url: URL, { ok, status, headers }: Response): ReadError {
  // Vite's development server, and many hosts, answer a wrong path with the site's own page.
  if (ok) return new ReadError(url, 'the server sent a web page (text/html) instead. Check the path.');
  const busy = BUSY_STATUSES.includes(status);
  const retryAfterMs = retryAfterIn(headers);
  const asked = retryAfterMs > 0 ? `, and asked for a wait of ${Math.round(retryAfterMs / 1000)} s` : '';
  const retryable = busy || status >= 500 || status === REQUEST_TIMEOUT;
  return new ReadError(url, `the server answered ${status}${asked}.`, { retryable, busy, retryAfterMs });
}

/** Retry-After is a number of seconds, or a date. A date is by the host's clock, which a player's may be far from. */
function retryAfterIn(headers: Headers): number {
  const value = headers.get('retry-after') ?? '';
  const now = Date.parse(headers.get('date') ?? '') || Date.now();
  return Math.max(0, Number.isFinite(Number(value)) ? 1000 * Number(value) : Date.parse(value) - now) || 0;
}
