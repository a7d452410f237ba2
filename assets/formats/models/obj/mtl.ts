import { ScarpError } from '../../../../engine/errors.js';
import { ReadError } from '../../../../engine/io/read-error.js';
import { clamp } from '../../../../engine/math/scalar.js';
import type { Vec3 } from '../../../../engine/math/types.js';
import type { Material, Pixels } from '../../../geometry/material.js';
import { fileName } from '../../file-kind.js';
import { quoted } from '../../refusals.js';
import type { ModelSource, SourceFile } from '../model-source.js';
import { numbersOf, type Statement, statementsOf } from './statements.js';

/** Blender writes Ns as this many times the square of one less the roughness. */
const MAX_SHININESS = 1000;
/** The options that may come before a texture's file name, each with its values. */
const MAP_OPTIONS =
  /^(-(blend[uv]|cc|clamp|imfchan|type) \S+ |-(bm|boost|mm|[ost]|texres)( [-+]?[\d.]+(e[-+]?\d+)?)+ )*/i;

interface Definition {
  readonly library: SourceFile;
  readonly statements: Map<string, Statement>;
}

/** The materials named, from an OBJ's libraries. A library or a texture that cannot be had costs only a warning. */
export async function readMtlMaterials(
  libraries: Iterable<string>,
  names: readonly string[],
  source: ModelSource,
): Promise<Map<string, Material>> {
  // One statement may name several libraries, and a name may have spaces in it.
  const paths = [...libraries].flatMap((text) => text.split(/(?<=\.mtl) /i));
  const read = paths.map((path) => orWarn(readLibrary(path, source), `the material library ${labelOf(path)}`, source));
  const found = await source.track('files', read);
  const definitions = new Map(found.flatMap((library) => [...(library ?? [])]));
  const unknown = names.find((name) => name !== '' && !definitions.has(name));
  if (unknown && found.some(Boolean))
    source.warn(`its libraries lack the material ${quoted(unknown)}, so it is white.`);
  const images = new Map<string, Promise<Pixels | undefined>>();
  const materials = names.map(async (name): Promise<[string, Material]> => {
    const definition = definitions.get(name);
    if (!definition) return [name, { name }];
    const path = definition.statements.get('map_kd')?.words.join(' ').replace(MAP_OPTIONS, '');
    if (!path) return [name, toMaterial(name, definition)];
    const key = `${definition.library.path ?? definition.library.url} ${path}`;
    const image =
      images.get(key) ?? orWarn(readImage(path, definition.library, source), `the texture ${labelOf(path)}`, source);
    images.set(key, image);
    return [name, toMaterial(name, definition, await image)];
  });
  return new Map(await source.track('images', materials));
}

async function orWarn<Result>(work: Promise<Result>, what: string, source: ModelSource): Promise<Result | undefined> {
  try {
    return await work;
  } catch (error) {
    // A download that might work next time should not leave a plain model in the cache.
    if (!(error instanceof ScarpError) || (error instanceof ReadError && error.retryable)) throw error;
    source.warn(`${what} was left out. ${error.message}`);
    return undefined;
  }
}

/** A file that is embedded as a data URL is named in its fragment, as in data:…#/rock.png. */
function labelOf(path: string): string {
  return quoted(path.replace(/^data:[^#]*#\//, ''));
}

/** OBJ files hold plain paths. An absolute one is from the artist's machine, so its file is looked for alongside. */
function toReference(path: string): string {
  if (path.startsWith('data:')) return path;
  const bare = path.replace(/^"(.*)"$/, '$1');
  const relative = /^([a-z]:)?[/\\]/i.test(bare) ? fileName(bare) : bare;
  return relative
    .split(/[/\\]+/)
    .map(encodeURIComponent)
    .join('/');
}

async function readImage(path: string, library: SourceFile, source: ModelSource): Promise<Pixels> {
  return source.decodeTexture((await source.read(toReference(path), library)).bytes, labelOf(path));
}

async function readLibrary(path: string, source: ModelSource): Promise<Map<string, Definition>> {
  const library = await source.read(toReference(path));
  const definitions = new Map<string, Definition>();
  let statements = new Map<string, Statement>();
  for (const statement of statementsOf(library.bytes, labelOf(path))) {
    if (statement.keyword === 'newmtl') {
      statements = new Map();
      definitions.set(statement.words.join(' '), { library, statements });
    } else statements.set(statement.keyword, statement);
  }
  return definitions;
}

function toMaterial(name: string, { library, statements }: Definition, image?: Pixels): Material {
  const numbers = (keyword: string): number[] | undefined => {
    const statement = statements.get(keyword);
    return statement && numbersOf(statement, 1, fileName(library.path ?? library.url));
  };
  const color = (keyword: string, fallback: number): Vec3 => {
    const [red, green = red, blue = red] = numbers(keyword)?.map((part) => Math.max(0, part)) ?? [fallback];
    return [red, green, blue];
  };
  const alpha = clamp(numbers('d')?.[0] ?? 1, 0, 1);
  const shininess = numbers('ns')?.[0];
  const gloss = shininess === undefined ? 0.5 : Math.sqrt(clamp(shininess / MAX_SHININESS, 0, 1));
  return {
    name,
    // The texture stands in for Kd, which exporters fill with whatever the viewport showed.
    baseColor: image ? [1, 1, 1, alpha] : [...color('kd', 1), alpha],
    metallic: clamp(numbers('pm')?.[0] ?? 0, 0, 1),
    roughness: clamp(numbers('pr')?.[0] ?? 1 - gloss, 0, 1),
    emissive: color('ke', 0),
    alphaMode: alpha < 1 ? 'blend' : 'opaque',
    ...(image && { baseColorTexture: { image } }),
  };
}
