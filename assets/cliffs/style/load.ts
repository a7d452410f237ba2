import { prepareMap } from '../displace/relief-map.js';
import { BUILT_IN_SLABS } from '../slabs/built-in.js';
import { slabImage } from '../slabs/image.js';
import { beddingNormal, strataSlabs } from '../strata/strata.js';
import { fingerprintOf } from './fingerprint.js';
import { resolveSettings } from './resolve.js';
import { type CliffSettings, type CliffStyleSpec, isStyleName, MESH_METHODS } from './schema.js';
import type { CliffStyle, Relief, Stacking } from './style.js';

/** The pixels of a map that are kept along the longest edge of the mesh that it displaces. */
const PIXELS_IN_EDGE = 2;
const MAP_PIXELS = 256;

/** The decoders are large, and a built-in style needs none of them. */
const artFiles = () => import('./art-files.js');

async function loadRelief(settings: CliffSettings): Promise<Relief | undefined> {
  const { method, tile, map, subdivisions, strata, depth, tileSize, seed } = settings;
  switch (MESH_METHODS.find((name) => method.startsWith(name))) {
    case 'tile': {
      if (!isStyleName(tile)) return (await artFiles()).loadTile(tile, tileSize / depth);
      return { method: 'slabs', pattern: BUILT_IN_SLABS[tile](), size: tileSize };
    }
    case 'strata': {
      const pattern = strataSlabs(strata, seed);
      return { method: 'slabs', pattern, size: pattern.period * depth, bedding: beddingNormal(strata) };
    }
    case 'displace': {
      const image = isStyleName(map)
        ? slabImage(BUILT_IN_SLABS[map](), MAP_PIXELS)
        : await (await artFiles()).loadGreyImage(map);
      return {
        method: 'displace',
        map: prepareMap(image, Math.ceil(PIXELS_IN_EDGE * subdivisions), map),
        subdivisions,
      };
    }
    default:
      return undefined;
  }
}

async function loadStacking({ method, rocks, stack }: CliffSettings): Promise<Stacking | undefined> {
  if (!method.endsWith('stack')) return undefined;
  return { style: stack, ...(rocks.length > 0 && (await (await artFiles()).loadRocks(rocks))) };
}

async function loadMask(location: string | undefined) {
  return location === undefined ? undefined : (await artFiles()).loadMask(location);
}

/** Validates a style and loads its art. Give a built-in style's name, a JSON file's path or URL, or settings. */
export async function loadCliffStyle(input: string | URL | CliffStyleSpec = {}): Promise<CliffStyle> {
  const settings = await resolveSettings(input);
  const [relief, stacking, allow, include, exclude] = await Promise.all([
    loadRelief(settings),
    loadStacking(settings),
    loadMask(settings.mask),
    loadMask(settings.include),
    loadMask(settings.exclude),
  ]);
  const { minSlope, depth, tileSize, seed, material } = settings;
  const art = { minSlope, depth, tileSize, seed, material, relief, stacking };
  const masks = { allow, include, exclude };
  const artFingerprint = fingerprintOf(art);
  return { ...art, masks, artFingerprint, fingerprint: fingerprintOf([artFingerprint, masks]) };
}
