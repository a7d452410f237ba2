import { latticeError, latticeOf } from '../../terrain/lattice.js';
import { SHADING_REACH_CELLS } from '../../terrain/shading.js';
import { windowOf } from '../grid.js';
import type { ArtLibrary, LayerBuilder } from './layer.js';
import { skirtReachCells } from './skirts.js';
import { meshTerrain } from './terrain-mesh.js';

/** The layer's name, its art's, and its surface. The heights stand in for its mesh wherever they are loaded. */
export const TERRAIN = 'terrain';
export const TERRAIN_ART: ArtLibrary = { [TERRAIN]: { kind: TERRAIN } };

export const terrainLayer: LayerBuilder = {
  name: TERRAIN,
  reach({ field, address, step }) {
    const cells = Math.max(SHADING_REACH_CELLS, 1.5 * step, skirtReachCells(field, windowOf(field, address)));
    return cells * Math.max(...field.cellSize);
  },
  art: () => TERRAIN_ART,
  build({ field, address, step, origin }) {
    const lattice = latticeOf(field, windowOf(field, address), step);
    const mesh = meshTerrain(field, lattice, origin);
    return { parts: [{ art: TERRAIN, mesh }], error: latticeError(field, lattice) };
  },
};
