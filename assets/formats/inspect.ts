import { filesUnder } from '#platform/assets/formats/heightmaps/peek';
import { readBytes } from '#platform/engine/io/read';
import { check } from '../../engine/check/check.js';
import { is } from '../../engine/check/is.js';
import type { Vec2 } from '../../engine/math/types.js';
import type { Material, Pixels, Texture } from '../geometry/material.js';
import { triangleCount } from '../geometry/mesh.js';
import { extensionsOf, type FileKind, fileExtension, fileKind } from './file-kind.js';
import { HEIGHTMAP_OPTIONS, type HeightmapOptions } from './heightmaps/options.js';
import { summarize } from './heightmaps/raster.js';
import { loadHeightmap } from './heightmaps/read-heightmap.js';
import { decodeRadiance } from './images/decode-radiance.js';
import { isExr } from './images/exr/signature.js';
import type { Bounds } from './models/model.js';
import { placementsOf } from './models/placements.js';
import { readModel } from './models/read-model.js';
import { badFile } from './refusals.js';

/** What a heightmap holds. */
export interface HeightmapReport {
  readonly kind: 'heightmap';
  /** In samples. */
  readonly width: number;
  readonly height: number;
  readonly cellSize: Vec2;
  /** The lowest and the highest ground, in metres. */
  readonly min: number;
  readonly max: number;
  readonly voids: number;
  readonly heightStep?: number;
}

/** What a model holds. */
export interface ModelReport {
  readonly kind: 'model';
  readonly nodes: number;
  /** Meshes, materials and images that are used several times count once. */
  readonly meshes: number;
  readonly materials: number;
  readonly images: number;
  /** As drawn, with every copy. */
  readonly triangles: number;
  readonly cameras: number;
  readonly lights: number;
  readonly probes: number;
  /** Their durations are in seconds. */
  readonly clips: readonly { readonly name: string; readonly duration: number }[];
  readonly bounds: Bounds;
}

/** What a sky image holds. */
export interface SkyReport {
  readonly kind: 'sky';
  /** In pixels. */
  readonly width: number;
  readonly height: number;
  /** The least and the most radiance in any channel. */
  readonly min: number;
  readonly max: number;
}

/** What `inspectFile` found. `kind` says which it is. */
export type FileReport = HeightmapReport | ModelReport | SkyReport;

/** Reads a heightmap or a folder of its tiles, a model or a sky in full, and says what it holds. */
export async function inspectFile(location: string | URL, options: HeightmapOptions = {}): Promise<FileReport> {
  check('inspectFile()', options, is.object(HEIGHTMAP_OPTIONS));
  const kind = await kindOf(location);
  if (kind === 'model') return inspectModel(location, options.onWarning);
  if (kind === 'heightmap') {
    const { heights, ...grid } = await loadHeightmap(location, options);
    return { kind, ...grid, ...summarize(heights) };
  }
  if (kind === 'sky') {
    const { width, height, data } = await decodeRadiance(await readBytes(location), String(location));
    const { min, max } = summarize(data);
    return { kind, width, height, min, max };
  }
  const known = (['heightmap', 'model', 'sky'] as const).map((one) => `a ${one} (${extensionsOf(one)})`);
  throw badFile(String(location), `its extension is not that of ${known.join(' or ')}.`);
}

/** An EXR is a sky if it is in colour. */
async function kindOf(location: string | URL): Promise<FileKind | undefined> {
  if (await filesUnder(location)) return 'heightmap';
  const bytes = fileExtension(location) === 'exr' ? await readBytes(location) : undefined;
  if (!bytes || !isExr(bytes)) return fileKind(location);
  const { isColourExr } = await import('./heightmaps/exr.js');
  return (await isColourExr(bytes, String(location))) ? 'sky' : 'heightmap';
}

async function inspectModel(location: string | URL, onWarning?: (message: string) => void): Promise<ModelReport> {
  const { nodes, bounds, clips } = await readModel(location, { onWarning });
  const parts = nodes.flatMap((node) => node.parts);
  const materials = new Set(parts.map((part) => part.material));
  let triangles = 0;
  for (const { part } of placementsOf(nodes)) triangles += triangleCount(part.mesh);
  return {
    kind: 'model',
    nodes: nodes.length,
    meshes: new Set(parts.map((part) => part.mesh)).size,
    materials: materials.size,
    images: new Set([...materials].flatMap(imagesOf)).size,
    triangles,
    cameras: nodes.filter((node) => node.camera).length,
    lights: nodes.filter((node) => node.light).length,
    probes: nodes.filter((node) => node.probe).length,
    clips: clips.map(({ name, duration }) => ({ name, duration })),
    bounds,
  };
}

function imagesOf(material: Material): Pixels[] {
  return Object.values({ ...material, ...material.physical }).flatMap(
    (value) => (value as Partial<Texture> | undefined)?.image ?? [],
  );
}
