import { ReadError } from './read-error.js';

/** Resolves a reference. On the same origin it keeps the base's query, which is often the key to the whole folder. */
export function resolveUrl(reference: string, base: URL): URL {
  const url = new URL(reference, base);
  if (/^https?:$/.test(url.protocol) && url.origin === base.origin && !url.search) url.search = base.search;
  return url;
}

/**
 * Where to look for the files that another refers to: beside the place that it was redirected to, and with its query.
 * A redirect may have dropped a key that the files need, so that is tried there next. Some hosts redirect or sign each
 * file by itself, so the place that was asked for follows, and then that with no query.
 */
export class BaseUrls {
  #bases: readonly URL[];

  constructor(asked: URL, found = asked) {
    const bare = Object.assign(new URL(asked), { search: '' });
    const onWeb = /^https?:$/.test(asked.protocol);
    const bases = [found, resolveUrl(found.href, asked), asked, bare];
    this.#bases = onWeb ? [...new Map(bases.map((url) => [url.href, url])).values()] : [asked];
  }

  /** Calls `read` with each base until the file is there. That base is tried first from then on. */
  async find<Result>(read: (base: URL) => Promise<Result>): Promise<Result> {
    const errors: ReadError[] = [];
    for (const base of this.#bases) {
      try {
        const result = await read(base);
        this.#bases = [base, ...this.#bases.filter((other) => other !== base)];
        return result;
      } catch (error) {
        // Any other failure may mean that it is not there: a browser reports another origin's 404 as a lost connection.
        if (!(error instanceof ReadError) || error.busy) throw error;
        errors.push(error);
      }
    }
    throw errors.find(({ retryable }) => retryable) ?? errors[0];
  }
}
