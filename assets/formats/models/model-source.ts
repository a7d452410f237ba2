import { readBytes, readLocation, toUrl } from '#platform/engine/io/read';
import { BaseUrls, resolveUrl } from '../../../engine/io/base-urls.js';
import { ReadError } from '../../../engine/io/read-error.js';
import { type FileResolver, isAbsoluteUrl, pathOfReference } from '../../../engine/io/resolver.js';
import type { Pixels } from '../../geometry/material.js';
import { startsWith } from '../bytes.js';
import { fileKind, fileName } from '../file-kind.js';
import { decodeImage } from '../images/decode-image.js';
import { badFile, quoted } from '../refusals.js';

/** The share of a load that is done at the end of each of its stages. */
const STAGE_ENDS = { model: [0, 0.6], files: [0.6, 0.8], images: [0.8, 1] } as const;

/** By their paths. */
export type ModelFiles = Map<string, Uint8Array<ArrayBuffer>>;

/** One of a model's files. */
export interface SourceFile {
  readonly bytes: Uint8Array<ArrayBuffer>;
  readonly url: URL;
  /** From the model's folder, or in its zip. There is none for a file that is named by an absolute URL. */
  readonly path?: string;
}

export interface SourceOptions {
  readonly resolve?: FileResolver;
  readonly onProgress?: (share: number) => void;
  /** Default: `decodeImage`, which gives the same pixels everywhere. */
  readonly decodeTexture?: (bytes: Uint8Array, name: string, signal?: AbortSignal) => Promise<Pixels>;
  /** Reads the files that the model refers to. Default: `readBytes`. */
  readonly readFile?: (url: URL, signal?: AbortSignal) => Promise<Uint8Array<ArrayBuffer>>;
  readonly signal?: AbortSignal;
}

/** Where a relative path leads from a file, with any `..` that is left at its start. */
function pathBeside(file: string, path: string): string {
  const parts: string[] = [];
  for (const part of [...file.split('/').slice(0, -1), ...path.split('/')]) {
    if (part === '..' && (parts.at(-1) ?? '..') !== '..') parts.pop();
    else if (part !== '' && part !== '.') parts.push(part);
  }
  return parts.join('/');
}

/** Where a model is being read from. Readers get the files that it refers to through it, and report through it. */
export class ModelSource {
  readonly name: string;
  readonly warnings = new Set<string>();
  readonly decodeTexture: (bytes: Uint8Array, name: string) => Promise<Pixels>;
  readonly signal: AbortSignal | undefined;
  /** All that have been read by a relative path, and the model's own. */
  readonly files: ModelFiles = new Map();
  /** Of the model's own file. */
  path: string;
  readonly #url: URL;
  readonly #resolver: FileResolver | undefined;
  #archive: ModelFiles | undefined;
  readonly #onProgress: SourceOptions['onProgress'];
  readonly #readFile: NonNullable<SourceOptions['readFile']>;
  #bases: BaseUrls;

  constructor(location: string | URL, options: SourceOptions) {
    const { resolve, onProgress, decodeTexture = decodeImage, readFile = readBytes, signal } = options;
    this.signal = signal;
    this.#readFile = readFile;
    this.#url = toUrl(location);
    this.#bases = new BaseUrls(this.#url);
    // A page can name a blob in its fragment, as in blob:…#/rock.obj.
    this.name = /^(data|blob):$/.test(this.#url.protocol) && !this.#url.hash ? 'The model' : String(location);
    // Vite makes a small file a data URL, and an OBJ cannot be told by its first bytes.
    this.path = /^data:model\/obj[;,]/.test(this.#url.href) ? 'model.obj' : fileName(this.name);
    this.#resolver = resolve;
    this.decodeTexture = (bytes, name) => decodeTexture(bytes, name, signal);
    this.#onProgress = onProgress;
  }

  /** Reads the model's own file. It must come first. */
  async open(): Promise<Uint8Array<ArrayBuffer>> {
    const onProgress = (done: number, total: number): void => this.progress('model', done, total);
    const { bytes, url } = await readLocation(this.#url, { onProgress, signal: this.signal });
    this.#bases = new BaseUrls(this.#url, url);
    this.progress('model', 1, 1);
    if (startsWith(bytes, 'PK\x03\x04')) {
      ({ model: this.path, files: this.#archive } = (await import('./archive.js')).openArchive(bytes, this.name));
    }
    const own = this.#archive?.get(this.path) ?? bytes;
    // In a zip the model is known by its extension, which an address may lack.
    this.files.set(fileKind(this.path) === 'model' ? this.path : `${this.path}.gltf`, own);
    return own;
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
  #beside(reference: string, base: URL): URL {
    const url = URL.canParse(reference, base) ? resolveUrl(reference, base) : undefined;
    const onDisk = url?.protocol === 'file:' && url.host === base.host && !url.pathname.includes('%00');
    const onWeb = url?.protocol === 'http:' || url?.protocol === 'https:';
    if (url && (url.protocol === 'data:' || (base.protocol === 'file:' ? onDisk : onWeb))) return url;
    throw badFile(
      this.name,
      `it refers to ${quoted(reference)}, which is not beside it. Use a relative path, or a .glb.`,
    );
  }

  /** Reads a file that the model refers to, or that `from`, another of its files, does. */
  async read(reference: string, from?: SourceFile): Promise<SourceFile> {
    if (isAbsoluteUrl(reference) || (from && !from.path)) return this.#readBeside(reference, from);
    const relative = pathOfReference(reference);
    const path = pathBeside(from?.path ?? this.path, relative);
    // A host may tell files apart by their queries alone.
    const key = path + encodeURIComponent(/\?[^#]*/.exec(reference)?.[0] ?? '');
    const moved = await this.#resolver?.(relative, from?.url ?? this.#url);
    const { bytes, url } = moved
      ? { bytes: await readBytes(moved, this.signal), url: toUrl(moved) }
      : (this.#unzipped(this.#archive?.has(key) ? key : path) ?? (await this.#readBeside(reference, from)));
    this.files.set(key, bytes);
    return { bytes, url, path };
  }

  #unzipped(path: string): SourceFile | undefined {
    const bytes = this.#archive?.get(path);
    if (this.#archive && !bytes) throw new ReadError(this.name, `it needs ${quoted(path)}, which is not in it.`);
    return bytes && { bytes, url: this.#url };
  }

  #readBeside(reference: string, from?: SourceFile): Promise<SourceFile> {
    const readFrom = async (base: URL): Promise<SourceFile> => {
      const url = this.#beside(reference, base);
      return { bytes: await this.#readFile(url, this.signal), url };
    };
    return from ? readFrom(from.url) : this.#bases.find(readFrom);
  }
}
