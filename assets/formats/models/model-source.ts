import { readBytes, readLocation, toUrl } from '#platform/engine/io/read';
import { BaseUrls, resolveUrl } from '../../../engine/io/base-urls.js';
import type { Pixels } from '../../geometry/material.js';
import { decodeImage } from '../images/decode-image.js';
import { badFile, quoted } from '../refusals.js';

/** The share of a load that is done at the end of each of its stages. */
const STAGE_ENDS = { model: [0, 0.6], files: [0.6, 0.8], images: [0.8, 1] } as const;

export interface SourceOptions {
  readonly onProgress?: (share: number) => void;
  /** Default: `decodeImage`, which gives the same pixels everywhere. */
  readonly decodeTexture?: (bytes: Uint8Array, name: string) => Promise<Pixels>;
}

/** Where a model is being read from. Readers get the files that it refers to through it, and report through it. */
export class ModelSource {
  readonly name: string;
  readonly warnings = new Set<string>();
  readonly decodeTexture: NonNullable<SourceOptions['decodeTexture']>;
  readonly #url: URL;
  readonly #onProgress: SourceOptions['onProgress'];
  #bases: BaseUrls;

  constructor(location: string | URL, { onProgress, decodeTexture = decodeImage }: SourceOptions) {
    this.#url = toUrl(location);
    this.#bases = new BaseUrls(this.#url);
    // A page can name a blob in its fragment, as in blob:…#/rock.obj.
    this.name = /^(data|blob):$/.test(this.#url.protocol) && !this.#url.hash ? 'The model' : String(location);
    this.decodeTexture = decodeTexture;
    this.#onProgress = onProgress;
  }

  /** Reads the model's own file. It must come first. */
  async open(): Promise<Uint8Array<ArrayBuffer>> {
    const onProgress = (done: number, total: number): void => this.progress('model', done, total);
    const { bytes, url } = await readLocation(this.#url, { onProgress });
    this.#bases = new BaseUrls(this.#url, url);
    this.progress('model', 1, 1);
    return bytes;
  }

  warn(message: string): void {
    this.warnings.add(`${this.name}: ${message}`);
  }

  progress(stage: keyof typeof STAGE_ENDS, done: number, total: number): void {
    const [start, end] = STAGE_ENDS[stage];
    this.#onProgress?.(done >= total ? end : start + ((end - start) * done) / total);
  }

  /** Awaits one stage's work, and reports each piece as it ends. */
  track<Result>(stage: keyof typeof STAGE_ENDS, pieces: readonly Promise<Result>[]): Promise<Result[]> {
    let done = 0;
    return Promise.all(
      pieces.map(async (piece) => {
        const result = await piece;
        this.progress(stage, ++done, pieces.length);
        return result;
      }),
    );
  }

  /** A model from the web never reads the disk, and one from the disk never reaches the network. */
  #resolve(reference: string, base: URL): URL {
    const url = URL.canParse(reference, base) ? resolveUrl(reference, base) : undefined;
    const onDisk = url?.protocol === 'file:' && url.host === base.host && !url.pathname.includes('%00');
    const onWeb = url?.protocol === 'http:' || url?.protocol === 'https:';
    if (url && (url.protocol === 'data:' || (base.protocol === 'file:' ? onDisk : onWeb))) return url;
    throw badFile(
      this.name,
      `it refers to ${quoted(reference)}, which is not beside it. Use a relative path, or a .glb.`,
    );
  }

  /** Reads a file that the model refers to, and gives the base for the references in that. */
  find(reference: string): Promise<{ bytes: Uint8Array<ArrayBuffer>; url: URL }> {
    return this.#bases.find(async (base) => {
      const url = this.#resolve(reference, base);
      return { bytes: await readBytes(url), url };
    });
  }

  /** `base` is the file that holds the reference, if that is not the model itself. */
  async read(reference: string, base?: URL): Promise<Uint8Array<ArrayBuffer>> {
    return base ? readBytes(this.#resolve(reference, base)) : (await this.find(reference)).bytes;
  }
}
