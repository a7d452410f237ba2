import { fileExtension, fileKind } from 'scarp/formats';
import { inWorker } from './in-worker.js';

/** The kinds of file that name others. */
const REFERRING = ['json', 'gltf', 'obj', 'mtl'];

/** Whether the text has a path that ends in the name, plain or as in a URL. */
function mentions(text: string, name: string): boolean {
  const forms = [name, encodeURI(name), encodeURIComponent(name)];
  return forms.some((form) => [...'"/\\ \t'].some((before) => text.includes(before + form)));
}

/** A zip with heights and a style is a world. Its files have the same names as any other's, so one is taken at a time. */
async function unpacked(given: readonly File[]): Promise<File[]> {
  let world: File[] | undefined;
  const others: File[] = [];
  const styles = await Promise.all(given.map((file) => (fileExtension(file.name) === 'json' ? file.text() : '')));
  for (const file of given) {
    // A style's art may be a zipped model.
    const isZip = fileExtension(file.name) === 'zip' && !styles.some((text) => mentions(text, file.name));
    const inside = isZip ? await inWorker(`Unzipping ${file.name}`, (jobs) => jobs.unzip(file)) : [];
    const isWorld =
      inside.some(({ name }) => fileKind(name) === 'heightmap') && inside.some(({ name }) => name === 'style.json');
    if (isWorld && !world) world = inside.filter(({ name }) => name !== 'README.txt');
    else others.push(...(isWorld || inside.length === 0 ? [file] : inside));
  }
  return [...(world ?? []), ...others];
}

/** Files that came together, with an account of which have been used. */
export class Batch {
  readonly unused: Set<File>;
  readonly #files: readonly File[];
  /** Those that another names, such as a model's textures. */
  readonly #named: ReadonlySet<File>;

  private constructor(files: readonly File[], named: ReadonlySet<File>) {
    this.unused = new Set(files);
    this.#files = files;
    this.#named = named;
  }

  static async of(given: readonly File[]): Promise<Batch> {
    const files = await unpacked(given);
    const named = new Set<File>();
    for (const file of files.length > 1 ? files : []) {
      const text = REFERRING.includes(fileExtension(file.name)) ? await file.text() : '';
      for (const other of files) if (other !== file && mentions(text, other.name)) named.add(other);
    }
    return new Batch(files, named);
  }

  /** The unused files that suit, and that no other names. */
  main(suits: (name: string) => boolean): File[] {
    return [...this.unused].filter((file) => suits(file.name) && !this.#named.has(file));
  }

  take(file: File): File {
    this.unused.delete(file);
    return file;
  }

  /** Takes the file that another refers to. They are matched by name, whatever their folders. */
  companion(of: { readonly name: string }, path: string): File {
    const name = path.slice(path.lastIndexOf('/') + 1);
    const found = this.#files.find((file) => file !== of && file.name === name);
    if (found) return this.take(found);
    throw new Error(`${of.name}: it needs ${name}. Drop or choose them together.`);
  }
}
