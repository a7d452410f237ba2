// The work on files that would freeze the page.
import { expose, transfer } from 'comlink';
import { unzipSync } from 'fflate';
import type { Region, SkyImage } from 'scarp';
import { type CliffSettings, exportCliffs, loadCliffStyle } from 'scarp/cliffs';
import { decodeImage, decodeRadiance, inspectFile, loadHeightmap, packModel } from 'scarp/formats';
import type { SceneOptions } from 'scarp/scenes';
import { packForBake, type Work } from './bundle.js';
import { nameOf } from './locations.js';
import { paintedMasks, paintFrom, type Size } from './painted-masks.js';

/** What a dropped zip may unpack to. */
const MOST_UNZIPPED_BYTES = 2 ** 30;

/** A file's name without its folders, unless they are the zoom and the column of a web map's tile. */
function flatNameOf(path: string): string {
  return /(?:^|\/)(\d+\/\d+\/\d+\.(?:png|webp|tiff?))$/i.exec(path)?.[1].replaceAll('/', '-') ?? nameOf(path);
}

const jobs = {
  async checkHeightmap(location: string | readonly string[], options: SceneOptions['heightmap']): Promise<void> {
    await loadHeightmap(location, options);
  },

  /** Returns its warnings. */
  async checkStyle(settings: CliffSettings): Promise<string[]> {
    const warnings: string[] = [];
    // Settings name art for every method, so the unused is not worth a word.
    await loadCliffStyle(settings, { onWarning: (text) => text.startsWith('"') || warnings.push(text) });
    return warnings;
  },

  /** Undefined if the model needs no other file. `find` gives the location of one by its path. */
  async zipModel(location: string, find: (path: string) => string | undefined): Promise<Blob | undefined> {
    const { bytes, zipped } = await packModel(location, { resolve: (path) => find(path) });
    return zipped ? new Blob([bytes]) : undefined;
  },

  async readPaint({ mask, include, exclude }: CliffSettings, field: Size): Promise<Uint8Array> {
    const { masks } = await loadCliffStyle({ method: 'stack', mask, include, exclude });
    return paintFrom(masks, field);
  },

  /** An EXR may be either a sky or heights. One that cannot be read is left for the heightmap's reader to explain. */
  isSky: (location: string): Promise<boolean> =>
    inspectFile(location).then(
      ({ kind }) => kind === 'sky',
      () => false,
    ),

  async readSky(file: File): Promise<SkyImage> {
    const bytes = new Uint8Array(await file.arrayBuffer());
    const image = await (/\.(hdr|exr)$/i.test(file.name) ? decodeRadiance : decodeImage)(bytes, file.name);
    return transfer(image, [image.data.buffer]);
  },

  async unzip(file: File): Promise<File[]> {
    let bytes = 0;
    try {
      const entries = unzipSync(new Uint8Array(await file.arrayBuffer()), {
        filter({ name, originalSize }) {
          bytes += originalSize;
          if (bytes > MOST_UNZIPPED_BYTES) throw new Error('it holds over 1 GiB');
          // Folders, and the hidden files that macOS adds.
          return !/^(\.|$)/.test(nameOf(name));
        },
      });
      return Object.entries(entries).map(([path, content]) => new File([content as BlobPart], flatNameOf(path)));
    } catch (cause) {
      throw new Error(`${file.name}: it could not be unzipped (${(cause as Error).message}).`);
    }
  },

  async exportGlb({ field, settings, paint }: Work, region?: Region) {
    const style = await loadCliffStyle(settings);
    const masks = paint ? paintedMasks(style.masks, field, paint) : style.masks;
    const { glb, triangles, rocks } = await exportCliffs(field, { ...style, masks }, { region });
    return { file: new Blob([glb as BlobPart], { type: 'model/gltf-binary' }), triangles, rocks };
  },

  packForBake,
};

export type FileJobs = typeof jobs;

expose(jobs);
