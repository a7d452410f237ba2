// What a bake writes for a paged world alone.
import { extentOf, type HeightField, heightAt } from '../../terrain/height-field.js';
import { PageLayout } from '../../terrain/page-layout.js';
import { signatureOf } from '../../terrain/signature.js';
import { type SampleWindow, wholeWindow } from '../../terrain/window.js';
import { hasGround } from '../build-chunk.js';
import { nameOf } from '../grid.js';
import { chunkOfPage, overviewOf, PAGE_CELLS } from '../paging.js';
import type { WorldManifest } from '../tileset/manifest.js';
import { encodeGroundPage } from './encode.js';
import { keyOf, type WorldFolder } from './folder.node.js';
import type { Paging } from './write-tileset.js';

export type BakedPage = SampleWindow & { readonly uri: string };

/** A page of voids has no file. */
export function pagesWithGround(field: HeightField): SampleWindow[] {
  const layout = new PageLayout(field, PAGE_CELLS);
  const windows = layout.covering(wholeWindow(field)).map((page) => layout.windowOf(page));
  return windows.filter((window) => hasGround(field, window));
}

/** Stores the files that lead to a world's pages. */
export class PageStore implements Paging {
  readonly pages: ReadonlyMap<string, string>;
  /** The files that it has stored. */
  readonly names: string[] = [];
  readonly #field: HeightField;
  readonly #folder: WorldFolder;

  constructor(field: HeightField, folder: WorldFolder, pages: readonly BakedPage[]) {
    this.pages = new Map(pages.map((page) => [nameOf(chunkOfPage(field, page)), page.uri]));
    this.#field = field;
    this.#folder = folder;
  }

  store: Paging['store'] = (address, text) => this.#keep(`tiles/${nameOf(address)}`, 'json', Buffer.from(text));

  /** Stores the overview, and returns what the tileset says of the ground. */
  async describe(exponent: number): Promise<WorldManifest['ground']> {
    const field = this.#field;
    const { width, height, cellSize } = overviewOf(field);
    const { maxX, maxZ } = extentOf(field);
    const heights = Float32Array.from({ length: width * height }, (_, at) =>
      heightAt(field, Math.min(maxX, (at % width) * cellSize[0]), Math.min(maxZ, Math.floor(at / width) * cellSize[1])),
    );
    const bytes = await encodeGroundPage({ heights, obstructed: new Uint8Array(heights.length) }, exponent);
    const probes = Array.from(signatureOf(field).probes, (probe) => (Number.isNaN(probe) ? null : probe));
    return { overview: await this.#keep('ground/overview', 'bin', bytes), probes };
  }

  async #keep(label: string, extension: string, bytes: Uint8Array): Promise<string> {
    const { name } = await this.#folder.keep(`${label}.${keyOf(bytes)}`, extension, () => bytes);
    this.names.push(name);
    return name;
  }
}
