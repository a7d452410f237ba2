import { ScarpError } from '../../../engine/errors.js';
import { BaseUrls, resolveUrl } from '../../../engine/io/base-urls.js';
import { ReadError } from '../../../engine/io/read-error.js';
import { pause, type Retry, retryAfter } from '../../../engine/io/retry.js';
import type { CallOptions, WorkerClient } from '../../../engine/workers/client.js';
import { type PoolOptions, WorkerPool } from '../../../engine/workers/pool.js';
import type { WorkerSource } from '../../../engine/workers/protocol.js';
import { badFile, quoted } from '../../formats/refusals.js';
import { FILE_NAME, TILESET_FILE } from './files.js';
import type { Fetched, FileOrder, TilesetService } from './service.js';

/** They are read at each use, so they may change. */
export interface DownloadSettings {
  readonly maxRequestsInFlight: number;
  readonly timeoutSeconds: number;
  readonly retrySeconds: number;
}

/** Makes the call that fetches a file of some kind. */
export type Fetch<Value> = (
  worker: WorkerClient<TilesetService>,
  order: FileOrder,
  options: CallOptions,
) => Promise<Fetched<Value>>;

const WORKER: WorkerSource = {
  name: 'tileset',
  beside: import.meta.url,
  inBrowser: () => new Worker(new URL('./tileset.worker.js', import.meta.url), { type: 'module' }),
};

type Tileset = Extract<Awaited<ReturnType<TilesetService['tileset']>>['value'], { value: unknown }>['value'];

/** Has workers fetch the files of one baked world, from a server or a disk. */
export class Downloads {
  readonly #url: URL;
  readonly #settings: DownloadSettings;
  readonly #pool: WorkerPool<TilesetService>;
  readonly #disposal = new AbortController();
  /** The files that came with the wrong checksum, and that a cache may so hold. */
  readonly #damaged = new Set<string>();
  #bases: BaseUrls;
  /** Ends when the host may be asked again, while a Retry-After is in force. */
  #embargo: Promise<void> | undefined;

  constructor(url: URL, settings: DownloadSettings, options: PoolOptions<TilesetService>) {
    this.#url = url;
    this.#bases = new BaseUrls(url);
    this.#settings = settings;
    this.#pool = new WorkerPool(WORKER, options);
  }

  /** Must come first. The tileset is the one file that a bake replaces, so a cached copy is checked with the host. */
  async tileset(): Promise<Tileset> {
    const call: Fetch<Tileset> = (worker, ...rest) => worker.call('tileset', ...rest);
    const at = ({ href }: URL): Promise<Tileset> =>
      this.#retrying(() => this.#request({ url: href, cache: 'no-cache' }, call));
    const tileset = await at(this.#url).catch(async (error) => {
      const moved = error instanceof ReadError && !error.retryable && (await this.#inMovedFolder());
      if (!moved) throw error;
      return at(moved);
    });
    this.#bases = new BaseUrls(this.#url, new URL(tileset.foundAt));
    return tileset;
  }

  /** `name` is relative to the tileset. */
  async fetch<Value>(name: string, call: Fetch<Value>, signal?: AbortSignal): Promise<Value> {
    if (!FILE_NAME.test(name)) {
      throw badFile(this.#url.href, `it names ${quoted(name)}, which is no file of a baked world. Bake it again.`);
    }
    const cache = this.#damaged.has(name) ? 'reload' : 'default';
    try {
      const value = await this.#bases.find((base) =>
        this.#request({ url: resolveUrl(name, base).href, name, cache }, call, signal),
      );
      this.#damaged.delete(name);
      return value;
    } catch (error) {
      if (error instanceof ScarpError && error.code === 'io' && !(error instanceof ReadError)) this.#damaged.add(name);
      throw error;
    }
  }

  /** For a file that the world cannot do without: it is fetched again for as long as that is worth waiting for. */
  insist<Value>(name: string, call: Fetch<Value>): Promise<Value> {
    return this.#retrying(() => this.fetch(name, call));
  }

  dispose(): Promise<void> {
    this.#disposal.abort();
    return this.#pool.dispose();
  }

  /** A short link redirects the folder's own address, and nothing under it. */
  async #inMovedFolder(): Promise<URL | undefined> {
    const folder = resolveUrl('.', this.#url);
    if (!/^https?:$/.test(folder.protocol)) return undefined;
    const signal = AbortSignal.any([
      this.#disposal.signal,
      AbortSignal.timeout(Math.ceil(1000 * Math.min(60, this.#settings.timeoutSeconds))),
    ]);
    for (const pathname of [folder.pathname.slice(0, -1), folder.pathname]) {
      const response = await fetch(Object.assign(new URL(folder), { pathname }), { method: 'HEAD', signal }).catch(
        () => null,
      );
      if (!response?.redirected) continue;
      const found = resolveUrl(response.url, folder);
      if (!found.pathname.endsWith('.json')) found.pathname = found.pathname.replace(/\/?$/, `/${TILESET_FILE}`);
      if (found.href !== this.#url.href) return found;
    }
    return undefined;
  }

  async #request<Value>(
    { url, name, cache }: Omit<FileOrder, 'timeoutSeconds'>,
    call: Fetch<Value>,
    signal?: AbortSignal,
  ): Promise<Value> {
    while (this.#embargo) await this.#embargo;
    const { timeoutSeconds } = this.#settings;
    const fetched = await call(this.#pool.idlest, { url, name, cache, timeoutSeconds }, { signal, concurrent: true });
    if ('value' in fetched) return fetched.value;
    const error = Object.assign(new ReadError(url, '', fetched.failure), { message: fetched.message });
    if (error.retryAfterMs > 0 && !retryAfter(error, null).exhausted) this.#holdBack(error.retryAfterMs);
    throw error;
  }

  /** Retry-After speaks for the whole host, so no other file is asked for meanwhile. */
  #holdBack(milliseconds: number): void {
    const embargo: Promise<void> = Promise.all([this.#embargo, this.#pause(milliseconds)]).then(() => {
      if (this.#embargo === embargo) this.#embargo = undefined;
    });
    this.#embargo = embargo;
  }

  async #retrying<Value>(attempt: () => Promise<Value>): Promise<Value> {
    for (let retry: Retry | null = null; ; ) {
      try {
        return await attempt();
      } catch (error) {
        retry = retryAfter(error, retry, this.#settings.retrySeconds);
        if (retry.exhausted) throw error;
        await this.#pause(retry.delayMs);
      }
    }
  }

  /** Each has a signal of its own, since Node takes more than ten listeners on one for a leak. */
  #pause(milliseconds: number): Promise<void> {
    return pause(milliseconds, AbortSignal.any([this.#disposal.signal]));
  }
}
