import { readBytes } from '#platform/engine/io/read';
import { ReadError } from '../../../engine/io/fetch-bytes.js';
import { badFile, quoted } from '../../formats/refusals.js';
import { PATIENT_ATTEMPTS, retryDelayMs } from '../retry.js';
import { FILE_NAME, type WorldFile } from './files.js';

/** They are read at each use, so they may change. */
export interface DownloadSettings {
  readonly requestsInFlight: number;
  readonly timeoutSeconds: number;
  readonly retrySeconds: number;
}

/** A timer set for longer than this fires at once. */
const MAX_TIMER_MS = 2 ** 31 - 1;

/** Reads the files of one baked world, from a server or a disk. */
export class Downloads {
  readonly #base: URL;
  readonly #settings: DownloadSettings;
  /** Each ends a read or a wait. */
  readonly #enders = new Set<() => void>();
  #ended = false;

  constructor(base: URL, settings: DownloadSettings) {
    this.#base = base;
    this.#settings = settings;
  }

  /** `name` is relative to the tileset, which is itself read with ''. */
  async read(name: string, signal?: AbortSignal): Promise<WorldFile> {
    if (name !== '' && !FILE_NAME.test(name)) {
      throw badFile(this.#base.href, `it names ${quoted(name)}, which is no file of a baked world. Bake it again.`);
    }
    const url = new URL(name, this.#base);
    const { timeoutSeconds } = this.#settings;
    const request = new AbortController();
    const abort = (): void => request.abort();
    const tooSlow = (): void => request.abort(new ReadError(url, `it did not arrive in ${timeoutSeconds} s.`, true));
    const timer = setTimeout(tooSlow, Math.min(MAX_TIMER_MS, 1000 * timeoutSeconds));
    signal?.addEventListener('abort', abort);
    this.#enders.add(abort);
    if (this.#ended) abort();
    try {
      return { name, location: url.href, bytes: await readBytes(url, request.signal) };
    } catch (error) {
      throw request.signal.reason instanceof ReadError ? request.signal.reason : error;
    } finally {
      clearTimeout(timer);
      this.#enders.delete(abort);
    }
  }

  /** For a file that the world cannot do without: it is read and decoded again after a failure, a few times. */
  async insist<Value>(name: string, decode: (file: WorldFile) => Promise<Value>): Promise<Value> {
    for (let attempts = 1; ; attempts++) {
      try {
        return await decode(await this.read(name));
      } catch (error) {
        const delayMs = retryDelayMs(error, attempts, this.#settings.retrySeconds);
        if (this.#ended || attempts >= PATIENT_ATTEMPTS || delayMs === Infinity) throw error;
        await this.#wait(delayMs);
      }
    }
  }

  end(): void {
    this.#ended = true;
    for (const end of this.#enders) end();
  }

  #wait(milliseconds: number): Promise<void> {
    return new Promise((resolve) => {
      const end = (): void => {
        clearTimeout(timer);
        this.#enders.delete(end);
        resolve();
      };
      const timer = setTimeout(end, milliseconds);
      this.#enders.add(end);
    });
  }
}
