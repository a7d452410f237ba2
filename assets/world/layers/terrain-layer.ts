import type { HeightField } from '../../terrain/height-field.js';
import { latticeError, latticeOf } from '../../terrain/lattice.js';
import { overlaps } from '../../terrain/regions.js';
import { SHADING_REACH_CELLS } from '../../terrain/shading.js';
import { halvingsOf } from '../../terrain/shaping/shaping.js';
import { heightRangeIn } from '../../terrain/window.js';
import { halvingsAt, spacingOf, windowOf } from '../grid.js';
import { drawnGroundOf } from './drawn-ground.js';
import type { ArtLibrary, ChunkInputs, LayerBuilder } from './layer.js';
import { shapedTerrain } from './shaped-mesh.js';
import { skirtReachCells, skirtsOf } from './skirts.js';
import { meshTerrain, shadeFrom } from './terrain-mesh.js';

/** The layer's name, its art's, and its surface. The heights stand in for its mesh wherever they are loaded. */
export const TERRAIN = 'terrain';
export const TERRAIN_ART: ArtLibrary = { [TERRAIN]: { kind: TERRAIN } };

/** The eroded detail that a grid lacks, in its own spacings: on level land, and where the relief is `FULL_RELIEF` of a chunk's side. */
const EROSION_ERROR = { least: 0.15, most: 0.55 };
const FULL_RELIEF = 0.25;
/** A feature shows, however little it moves the ground, once it is this share of a grid's spacing. */
const FEATURE_ERROR = { spacings: 0.5, leastMetres: 2 };

export const terrainLayer: LayerBuilder = {
  name: TERRAIN,
  reach({ field, address, step }) {
    const cells = Math.max(SHADING_REACH_CELLS, 1.5 * step, skirtReachCells(field, windowOf(field, address)));
    return cells * Math.max(...field.cellSize);
  },
  art: () => TERRAIN_ART,
  build(chunk) {
    const { field, address, step, origin } = chunk;
    const ground = drawnGroundOf(chunk);
    const stray = featureStrayIn(chunk);
    // Neighbours may have more of the erosion, or less.
    const drop = stray + (field.shaping?.erosion ? erosionDropIn(field, chunk) : 0);
    if (ground) {
      const mesh = meshTerrain(shapedTerrain(chunk, ground, drop), origin);
      return { parts: [{ art: TERRAIN, mesh }], error: shapingError(chunk, stray) };
    }
    const lattice = latticeOf(field, windowOf(field, address), step);
    const skirts = skirtsOf(field, lattice).map((skirt) => ({ ...skirt, feet: skirt.feet.map((foot) => foot - drop) }));
    const mesh = meshTerrain({ field, lattice, skirts, shade: shadeFrom(field, step) }, origin);
    return {
      parts: [{ art: TERRAIN, mesh }],
      error: Math.max(latticeError(field, lattice), shapingError(chunk, stray)),
    };
  },
};

function featureStrayIn({ field, region }: ChunkInputs): number {
  const near = field.shaping?.features.filter((feature) => overlaps(feature.region, region)) ?? [];
  return near.reduce((most, { stray }) => Math.max(most, stray, FEATURE_ERROR.leastMetres), 0);
}

function erosionDropIn(field: HeightField, chunk: ChunkInputs): number {
  return reliefOf(chunk) > 0 ? Math.max(...field.cellSize) / 2 : 0;
}

/** The rise across a chunk's samples, as a share of their side. */
function reliefOf({ field, address }: ChunkInputs): number {
  const window = windowOf(field, address);
  const [low, high] = heightRangeIn(field, window);
  return Math.max(0, high - low) / ((Math.max(window.columns, window.rows) - 1) * Math.max(...field.cellSize));
}

/** How far a chunk's grid leaves the ground from its full shape. */
function shapingError(chunk: ChunkInputs, stray: number): number {
  const { field, address, step } = chunk;
  if (!field.shaping || (step === 1 && halvingsAt(field, address.level) === halvingsOf(field))) return 0;
  const spacing = spacingOf(field, address.level);
  const ofFeatures = Math.min(stray, FEATURE_ERROR.spacings * spacing);
  if (!field.shaping.erosion) return ofFeatures;
  const share = Math.min(1, reliefOf(chunk) / FULL_RELIEF);
  return Math.max(ofFeatures, spacing * (EROSION_ERROR.least + share * (EROSION_ERROR.most - EROSION_ERROR.least)));
}
