/** A failure that comes later than this after a change is not blamed on it. Files take a while to be refused. */
const BLAME_MS = 60_000;

/** An edit that a system may still refuse. */
export interface Change {
  /** The fields that it sets. */
  readonly fields: readonly string[];
  apply(): void;
  undo(): void;
}

/** Finds the edit that makes a system throw, by taking back one at a time until the error stops. */
export class RecentChanges {
  /** Oldest first, each with the time when it was made. */
  readonly #made = new Map<Change, number>();
  /** The error being traced, the change that is out on trial for it, and those that have had theirs. */
  #search: { readonly error: string; suspect?: Change; readonly tried: Set<Change> } | undefined;

  make(change: Change): void {
    change.apply();
    this.#closeSearch();
    this.#forgetOld();
    this.#made.set(change, performance.now());
  }

  /** It is known to be sound, and is never taken back. */
  accept(change: Change): void {
    this.#made.delete(change);
  }

  /** Takes back the likeliest cause of an error. It returns false if no change is left to blame. */
  takeBack(error: string): boolean {
    this.#forgetOld();
    if (this.#search?.error !== error) this.#closeSearch();
    this.#search ??= { error, tried: new Set() };
    const search = this.#search;
    // The same error again clears the last suspect.
    search.suspect?.apply();
    const newestFirst = [...this.#made.keys()].reverse();
    const untried = newestFirst.filter((change) => !search.tried.has(change));
    const words = error.split(/\W+/);
    search.suspect = untried.find(({ fields }) => fields.some((field) => words.includes(field))) ?? untried[0];
    if (search.suspect) {
      search.tried.add(search.suspect);
      search.suspect.undo();
      return true;
    }
    // No one change explains it, so several may.
    for (const change of newestFirst) change.undo();
    this.#made.clear();
    return newestFirst.length > 0;
  }

  /** The suspect stays taken back. */
  #closeSearch(): void {
    if (this.#search?.suspect) this.#made.delete(this.#search.suspect);
    this.#search = undefined;
  }

  #forgetOld(): void {
    for (const [change, atMs] of this.#made) if (performance.now() - atMs > BLAME_MS) this.#made.delete(change);
    if (this.#search?.suspect && !this.#made.has(this.#search.suspect)) this.#search = undefined;
  }
}
