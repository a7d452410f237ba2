import { toUrl } from '#platform/engine/io/read';
import { fileExtension, fileKind } from '../../assets/formats/file-kind.js';
import { nameOfTiles } from '../../assets/formats/heightmaps/options.js';
import type { HeightField } from '../../assets/terrain/height-field.js';
import type { FieldOrder } from '../../assets/world/live/service.js';
import type { Terrain } from '../../components/terrain.js';
import type { Values } from '../../engine/ecs/component.js';
import { ScarpError } from '../../engine/errors.js';

export type TerrainValues = Values<typeof Terrain.schema>;

/** The fields of `Terrain` that decide its heights. A change to any of them loads the world again. */
const LOADING_FIELDS = [
  'cellSize',
  'heightRange',
  'heightUnit',
  'encoding',
  'rawSize',
  'rawType',
  'byteOrder',
  'crop',
  'resample',
  'fillVoids',
  'reproject',
  'sidecars',
  'seed',
  'size',
  'loadGround',
] as const;

const isLocation = (source: unknown): source is string | URL => typeof source === 'string' || source instanceof URL;
const isList = (source: unknown): source is readonly (string | URL)[] => Array.isArray(source);

/** The same for sources that name the same files. */
const identityOf = ({ source }: TerrainValues): unknown =>
  isLocation(source) || isList(source) ? JSON.stringify(source) : source;

export function sameHeights(a: TerrainValues, b: TerrainValues): boolean {
  const sameSource = a.source === b.source || identityOf(a) === identityOf(b);
  return sameSource && LOADING_FIELDS.every((name) => a[name] === b[name] || String(a[name]) === String(b[name]));
}

/** What a source is, going by its name. `valley.v2` is either: a file is known by its content, and a folder may have a dot. */
export function kindOfSource({ source }: TerrainValues): 'live' | 'baked' | 'either' {
  if (!isLocation(source) || fileKind(source) || /^(data|blob):/i.test(String(source))) return 'live';
  const extension = fileExtension(source);
  return extension === 'json' || !/^[a-z]\w*$/.test(extension) ? 'baked' : 'either';
}

/** The URL of the tileset, for a source that is a baked world's folder or its `tileset.json`. */
export function tilesetUrlOf({ source }: TerrainValues): URL {
  const url = toUrl(source as string | URL);
  if (fileExtension(url) !== 'json') url.pathname = url.pathname.replace(/\/?$/, '/tileset.json');
  return url;
}

export function fieldOrderOf({ source, seed, size, ...terrain }: TerrainValues): FieldOrder | { field: HeightField } {
  const cellSize = terrain.cellSize ?? undefined;
  if (isLocation(source) || isList(source)) {
    const options = {
      cellSize,
      heightRange: terrain.heightRange ?? undefined,
      heightUnit: terrain.heightUnit ?? undefined,
      encoding: terrain.encoding ?? undefined,
      rawSize: terrain.rawSize ?? undefined,
      rawType: terrain.rawType ?? undefined,
      crop: terrain.crop ?? undefined,
      resample: terrain.resample ?? undefined,
      fillVoids: terrain.fillVoids,
      reproject: terrain.reproject,
      byteOrder: terrain.byteOrder ?? undefined,
      sidecars: terrain.sidecars?.map((sidecar) => toUrl(sidecar).href),
    };
    if (isList(source)) return { url: source.map((tile) => toUrl(tile).href), name: nameOfTiles(source), options };
    return { url: toUrl(source).href, name: String(source), options };
  }
  if (source !== null) return { field: source };
  if (typeof cellSize === 'object') {
    throw new ScarpError('bad-usage', 'A generated terrain has square cells: give Terrain.cellSize as one number.');
  }
  return { generate: { seed, size, cellSize } };
}
