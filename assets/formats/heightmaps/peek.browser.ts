import type { Peek } from './peek.js';

/** A browser has only URLs, and a second request would cost every load a round trip. */
export async function peek(_location: string | URL): Promise<Peek | undefined> {
  return undefined;
}

/** A browser has no folders to list. */
export async function listBeside(_url: URL): Promise<string[]> {
  return [];
}

export async function filesUnder(_location: string | URL): Promise<string[] | undefined> {
  return undefined;
}
