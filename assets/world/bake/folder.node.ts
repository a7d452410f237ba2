import { createHash } from 'node:crypto';
import { readdir, readFile, rm, stat, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf, ScarpError } from '../../../engine/errors.js';
import { writeWhole } from '../../../engine/io/write.node.js';
import { FILE_NAME, FOLDERS, fileNameOf, isWhole } from '../tileset/files.js';

const KEY_DIGITS = 16;
const DAY_MS = 86_400_000;
/** What `writeWhole` leaves when its process is killed. */
const DRAFT = /(?:^|\/)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\.partial$/;

/** A digest of everything that a file is made from. */
export function keyOf(...inputs: (string | Uint8Array | Uint32Array)[]): string {
  const hash = createHash('sha256');
  for (const input of inputs) hash.update(input);
  return hash.digest('hex').slice(0, KEY_DIGITS);
}

/** Undefined where there is nothing at the path. */
export async function unlessMissing<Value>(path: string, reading: Promise<Value>): Promise<Value | undefined> {
  try {
    return await reading;
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    if (code === 'ENOENT') return undefined;
    if (code === 'ENOTDIR') throw new ScarpError('bad-input', `${path}: a file is in the way. A world needs a folder.`);
    throw new ScarpError('io', `${path}: could not be read (${messageOf(cause).split(',')[0]}).`, { cause });
  }
}

/** The plain files in a world's folder and in its own subfolders, relative to it. */
export async function listFiles(path: string): Promise<string[]> {
  const lists = ['', ...FOLDERS].map(async (folder) => {
    const entries = await unlessMissing(path, readdir(join(path, folder), { withFileTypes: true }));
    return (entries ?? []).filter((entry) => entry.isFile()).map(({ name }) => (folder ? `${folder}/${name}` : name));
  });
  return (await Promise.all(lists)).flat().sort();
}

interface KeptFile {
  readonly name: string;
  readonly bytes: Uint8Array;
  readonly reused: boolean;
}

/** The folder that a world is baked into, as it was when the bake began. */
export class WorldFolder {
  readonly #path: string;
  readonly #names: readonly string[];
  readonly #namesByStem = new Map<string, string[]>();

  constructor(path: string, names: readonly string[]) {
    this.#path = path;
    this.#names = names;
    for (const name of names) {
      const stem = FILE_NAME.exec(name)?.[1];
      if (stem) this.#namesByStem.set(stem, [...(this.#namesByStem.get(stem) ?? []), name]);
    }
  }

  /** The file of this stem if a whole one is there. Otherwise it is made and written. */
  async keep(stem: string, extension: string, make: () => Promise<Uint8Array> | Uint8Array): Promise<KeptFile> {
    for (const name of this.#namesByStem.get(stem) ?? []) {
      const bytes = await this.#readIfWhole(name);
      if (bytes) return { name, bytes, reused: true };
    }
    const bytes = await make();
    const name = fileNameOf(stem, bytes, extension);
    await writeWhole(join(this.#path, name), bytes);
    return { name, bytes, reused: false };
  }

  /** Stamps files with the time at which the world stops using them, from which `prune` counts their age. */
  async retire(names: Iterable<string>): Promise<void> {
    const now = new Date();
    for (const name of names) {
      const path = join(this.#path, name);
      await utimes(path, now, now).catch(async () => {
        // Only its owner may date a file, so another user's is written anew.
        const bytes = await this.#readIfWhole(name);
        if (bytes) await writeWhole(path, bytes);
      });
    }
  }

  /**
   * Deletes drafts, and the files that have been out of use for `keepDays`. A file is a bake's only if its name holds its
   * checksum. One that cannot be deleted is left for the next bake, since the world is whole already.
   */
  async prune(used: ReadonlySet<string>, keepDays: number): Promise<void> {
    const isExpired = async (name: string): Promise<boolean> => {
      const { mtimeMs } = await stat(join(this.#path, name));
      const isOld = keepDays === 0 || Date.now() - mtimeMs > keepDays * DAY_MS;
      return isOld && (await this.#readIfWhole(name)) !== undefined;
    };
    const pruneOne = async (name: string): Promise<void> => {
      if (DRAFT.test(name) || (FILE_NAME.test(name) && (await isExpired(name)))) await rm(join(this.#path, name));
    };
    for (const name of this.#names) if (!used.has(name)) await pruneOne(name).catch(() => undefined);
  }

  async #readIfWhole(name: string): Promise<Uint8Array | undefined> {
    const path = join(this.#path, name);
    const bytes = await unlessMissing(path, readFile(path));
    return bytes && isWhole(name, bytes) ? bytes : undefined;
  }
}
