// A baked world's folder says which biome it was baked with, and holds that biome's files.
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { extname, join, parse } from 'node:path';
import { fileURLToPath } from 'node:url';
import { packModel } from 'scarp/formats';
import { readBytes } from 'scarp/plugin';
import type { BiomeSettings } from 'scarp/vegetation';
import { writeWhole } from '../engine/io/write.node.js';

const BIOME_FILE = 'biome.json';
const COPIES = 'biome';
const HASH_DIGITS = 12;
/** Only these are ever deleted from `COPIES`. */
const COPY_NAME = new RegExp(`^[\\w-]*\\.[0-9a-f]{${HASH_DIGITS}}(\\.\\w+)?$`);

/** The biome that a baked world on disk was baked with, if any. */
export function bakedBiomeOf(location: string): string | undefined {
  const file = join(location.replace(/tileset\.json$/, ''), BIOME_FILE);
  return existsSync(file) ? file : undefined;
}

/** Returns the copy's name, which changes with its content. A model that has other files is zipped with them. */
async function copyInto(folder: string, location: string, isModel: boolean): Promise<string> {
  const { bytes, zipped } = isModel ? await packModel(location) : { bytes: await readBytes(location), zipped: false };
  const path = fileURLToPath(location);
  const [stem] = parse(path).name.split('.');
  const hash = createHash('sha256').update(bytes).digest('hex').slice(0, HASH_DIGITS);
  const name = `${stem.replace(/[^\w-]/g, '_')}.${hash}${zipped ? '.zip' : extname(path).replace(/[^\w.]/g, '')}`;
  await writeWhole(join(folder, name), bytes);
  return name;
}

/** Files on the web stay where they are. With no biome, it removes what an earlier bake left. */
export async function storeBakedBiome(folder: string, settings: BiomeSettings | undefined): Promise<void> {
  const [file, copies] = [BIOME_FILE, COPIES].map((name) => join(folder, name));
  const names = new Map<string, string>();
  if (settings) {
    const models = Object.values(settings.plants).map(({ model }) => model);
    const maps = Object.values(settings.ground).flatMap(({ maps }) => Object.values(maps ?? {}));
    for (const location of new Set([...models, ...maps, ...Object.values(settings.images)])) {
      if (location?.startsWith('file:'))
        names.set(location, await copyInto(copies, location, models.includes(location)));
    }
    const toCopy = (_: string, value: string): string => (names.has(value) ? `${COPIES}/${names.get(value)}` : value);
    await writeWhole(file, JSON.stringify(settings, toCopy, 2));
  } else await rm(file, { force: true });
  const used = new Set(names.values());
  for (const name of await readdir(copies).catch(() => [])) {
    if (COPY_NAME.test(name) && !used.has(name)) await rm(join(copies, name), { force: true });
  }
}
