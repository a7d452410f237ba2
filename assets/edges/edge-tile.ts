// One tile of the land beyond a map: its ground, the weights of its layers, and its trees.
import { hash } from '../../engine/math/hash.js';
import type { Vec2, Vec3 } from '../../engine/math/types.js';
import { type BiomeInputs, Habitat } from '../biomes/habitat.js';
import type { Pixels } from '../geometry/material.js';
import type { MeshData } from '../geometry/mesh.js';
import { GroundCover } from '../ground/cover.js';
import { PAGE_LAYERS } from '../ground/layout.js';
import { TALLER } from '../plants/forest.js';
import { InstanceList } from '../plants/instance-list.js';
import { HECTARE, type PlantKind, sow, spacingOf } from '../plants/placement.js';
import { farArtOf } from '../plants/stand-ins.js';
import { heightAt } from '../terrain/height-field.js';
import { EVERYWHERE, holds } from '../terrain/regions.js';
import { DistantLand } from './distant-land.js';
import { EDGE_CELLS, EDGE_DEFAULTS, type EdgeAddress, regionOfEdge } from './layout.js';
import { RIM, type Survey } from './survey.js';
import { TileGround } from './tile-ground.js';
import { meshEdgeTile, TILE_SIDE } from './tile-mesh.js';

/** All that decides the land beyond a map. */
export interface EdgeInputs {
  readonly survey: Survey;
  readonly biome: Pick<BiomeInputs, 'settings' | 'images'>;
  /** The biome's trees. */
  readonly kinds: readonly PlantKind[];
}

export interface EdgeTile {
  /** Its lowest corner in the world, which its positions are from. */
  readonly origin: Vec3;
  readonly heightRange: Vec2;
  /** Null where the map or a sea covers all of it. */
  readonly mesh: MeshData | null;
  /** A square of the tile's samples for each four layers, one below the other. Null with no layers. */
  readonly weights: Pixels | null;
  readonly trees: readonly { readonly art: string; readonly instances: Float32Array }[];
}

/** Trees are thinned until a tile has no more than this many cells along a side. */
const MOST_TREE_CELLS = 160;
/** Where they would be thinned more often, the ground takes the colour of their crowns. */
const MOST_THINNING = 2;

export class EdgeBuilder {
  readonly #inputs: EdgeInputs;
  readonly #land: DistantLand;

  constructor(inputs: EdgeInputs) {
    const { seed, edges, erosion } = inputs.biome.settings;
    const { relief } = { ...EDGE_DEFAULTS, ...edges };
    this.#inputs = inputs;
    this.#land = new DistantLand(inputs.survey, { seed, relief, terraces: { terraces: 0, ...erosion }.terraces });
  }

  /** `given` is from `givenHeights`, or null if the tile lies well off the map. */
  build(address: EdgeAddress, given: Float32Array | null): EdgeTile {
    const { survey, biome, kinds } = this.#inputs;
    const { extent, water } = survey;
    const ground = new TileGround(this.#land, survey.cellSize, address, given);
    const heights = new Float32Array(TILE_SIDE ** 2).map((_, at) =>
      ground.heightAt(at % TILE_SIDE, Math.floor(at / TILE_SIDE)),
    );
    const heightRange: Vec2 = [Math.min(...heights), Math.max(...heights)];
    const { minX, minZ } = regionOfEdge(survey.cellSize, address);
    const origin: Vec3 = [minX, heightRange[0], minZ];
    const empty = { origin, heightRange, mesh: null, weights: null, trees: [] };
    if (water?.isSea && heightRange[1] < water.level && !given) return empty;

    const waters = water?.isSea ? [{ region: EVERYWHERE, level: water.level }] : [];
    const inputs = { ...biome, waters, beyond: { origin: ground.origin, extent } };
    const habitat = new Habitat(ground.field, inputs, ground.region);
    const cells = (ground.region.maxX - ground.region.minX) / spacingOf(kinds);
    const thinning = Math.max(0, Math.ceil(Math.log2(cells / MOST_TREE_CELLS)));
    const hasTrees = thinning <= MOST_THINNING;
    const canopy = canopyOf(ground, habitat, hasTrees ? [] : kinds);
    const mesh = meshEdgeTile(ground, this.#rimCellsOf(address), canopy, origin);
    if (!mesh) return empty;
    const weights = weightsOf(ground, new GroundCover(habitat, inputs, ground.region));
    return { ...empty, mesh, weights, trees: hasTrees ? this.#sow(ground, habitat, thinning, origin[1]) : [] };
  }

  /** A void may be smaller than a cell. */
  #rimCellsOf(address: EdgeAddress): number[] {
    const { rim, cellSize } = this.#inputs.survey;
    const region = regionOfEdge(cellSize, address);
    const cellOf = (metres: number, min: number, max: number): number =>
      Math.floor((EDGE_CELLS * (metres - min)) / (max - min));
    const cells: number[] = [];
    for (let at = 0; at < rim.length && address.level > 0; at += RIM.stride) {
      const [x, z] = [rim[at + RIM.x], rim[at + RIM.z]];
      if (holds(region, x, z))
        cells.push(cellOf(z, region.minZ, region.maxZ) * EDGE_CELLS + cellOf(x, region.minX, region.maxX));
    }
    return cells;
  }

  #sow(ground: TileGround, habitat: Habitat, thinning: number, foot: number): EdgeTile['trees'] {
    const { kinds, biome } = this.#inputs;
    const { field, region } = ground;
    const lists = kinds.map((kind) => new InstanceList(kind, [region.minX, foot, region.minZ]));
    const stand = { kinds, seed: hash(biome.settings.seed, 1), spacing: spacingOf(kinds) };
    sow(habitat, stand, region, thinning, (plant) => {
      const across = Math.floor((plant.x - region.minX) / field.cellSize[0]);
      const down = Math.floor((plant.z - region.minZ) / field.cellSize[1]);
      const corners = [0, 1, 2, 3].map((corner) => ground.givenAt(across + (corner & 1), down + (corner >> 1)));
      // The map has trees of its own.
      if (corners.some(Number.isNaN))
        lists[plant.kind].add(plant, heightAt(field, plant.x, plant.z), 1 << thinning, TALLER ** thinning);
    });
    const parts = kinds.map(({ name }, kind) => ({
      art: thinning > 0 ? farArtOf(name) : name,
      instances: lists[kind].instances,
    }));
    return parts.filter(({ instances }) => instances.length > 0);
  }
}

function eachSample({ region, field }: TileGround, visit: (sample: number, x: number, z: number) => void): void {
  for (let sample = 0; sample < TILE_SIDE ** 2; sample++) {
    const [across, down] = [sample % TILE_SIDE, Math.floor(sample / TILE_SIDE)];
    visit(sample, region.minX + across * field.cellSize[0], region.minZ + down * field.cellSize[1]);
  }
}

/** The share of the ground that crowns would hide, seen at a slant. */
function canopyOf(ground: TileGround, habitat: Habitat, kinds: readonly PlantKind[]): Float32Array {
  const canopy = new Float32Array(TILE_SIDE ** 2);
  const weighs = kinds.map(({ where }) => habitat.compile(where));
  const areas = kinds.map(
    ({ density, spread, height: [least, most] }) => (density / HECTARE) * spread * least * most * 2,
  );
  if (kinds.length === 0) return canopy;
  eachSample(ground, (sample, x, z) => {
    habitat.moveTo(x, z);
    const crowns = weighs.reduce((sum, weigh, kind) => sum + weigh() * areas[kind], 0) * (1 - habitat.cleared);
    canopy[sample] = crowns / Math.sqrt(0.3 + crowns * crowns);
  });
  return canopy;
}

function weightsOf(ground: TileGround, cover: GroundCover): Pixels | null {
  const pages = Math.ceil(cover.names.length / PAGE_LAYERS);
  if (pages === 0) return null;
  const samples = TILE_SIDE ** 2;
  const data = new Uint8Array(4 * pages * samples);
  eachSample(ground, (sample, x, z) => {
    const weights = cover.weightsAt(x, z) as Float32Array;
    for (let layer = 1; layer < weights.length; layer++)
      data[4 * (Math.floor(layer / PAGE_LAYERS) * samples + sample) + (layer % PAGE_LAYERS)] =
        255 * weights[layer] + 0.5;
  });
  return { width: TILE_SIDE, height: pages * TILE_SIDE, data };
}
