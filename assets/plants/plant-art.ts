// All that one kind of plant is drawn with, as plain data.
import type { Vec3 } from '../../engine/math/types.js';
import type { Pixels } from '../geometry/material.js';
import { bytesOf, TILE_TEXELS, type Tile } from './canvas.js';
import { CrownLight } from './crown-light.js';
import { FORM_SIZES, type PlantForm, type PlantSize, VARIANTS } from './forms.js';
import { type Impostor, paintImpostor } from './impostor.js';
import { PlantBuilder, type PlantMesh } from './plant-mesh.js';
import { SPECIES } from './species.js';

export interface PlantOrder {
  readonly form?: PlantForm;
  readonly model?: string;
  readonly tint?: Vec3;
  /** Its impostor has fewer texels if it is not. */
  readonly isTree: boolean;
}

export interface PlantArt {
  readonly size: PlantSize;
  /** The levels of each variant, finest first. Each is 1 tall. */
  readonly variants: readonly (readonly PlantMesh[])[];
  /** Its tiles, one below another: sRGB, multiplied by alpha. */
  readonly atlas: Pixels;
  /** How many of them come before the leaves. */
  readonly woodTiles: number;
  /** Cacti, stumps and stones do not. */
  readonly sways: boolean;
  readonly impostor: Impostor;
  /** The spread that the impostor's pictures hold, and the texels down one. */
  readonly cardSpread: number;
  readonly cardTexels: number;
}

type Grown = Pick<PlantArt, 'size' | 'variants' | 'woodTiles'> & { readonly tiles: readonly Tile[] };

const LEVELS = [0, 1, 2];
const CARD_TEXELS = { tree: 96, undergrowth: 32 };
/** A card's sides have a multiple of this many texels, so that mipmaps keep its pictures apart. */
const CARD_GRAIN = 16;

function generated(form: PlantForm): Grown {
  const { height, grow, bark, leaves } = SPECIES[form];
  const variants = Array.from({ length: VARIANTS }, (_, seed) =>
    LEVELS.map((level) => {
      const builder = new PlantBuilder();
      grow(builder, seed, level);
      return builder.finish(height);
    }),
  );
  return { size: FORM_SIZES[form], variants, woodTiles: 1, tiles: [bark(), ...(leaves ? [leaves()] : [])] };
}

async function modelled(location: string): Promise<Grown> {
  const { loadModelPlant, tileOf } = await import('./model-plant.js');
  const { size, levels, materials, woodTiles } = await loadModelPlant(location);
  return { size, variants: [levels], woodTiles, tiles: materials.map(tileOf) };
}

function spreadOf(meshes: readonly PlantMesh[]): number {
  let spread = 0;
  for (const { positions } of meshes) {
    for (let at = 0; at < positions.length; at += 3)
      spread = Math.max(spread, Math.hypot(positions[at], positions[at + 2]));
  }
  return spread;
}

export async function makePlantArt({ form, model, tint = [1, 1, 1], isTree }: PlantOrder): Promise<PlantArt> {
  const { size, variants, woodTiles, tiles } = form ? generated(form) : await modelled(model as string);
  const isLeaf = (tile: number): boolean => tile >= woodTiles;
  for (const tile of tiles.length > woodTiles ? tiles.slice(woodTiles) : tiles) {
    for (let at = 0; at < tile.length; at++) tile[at] *= tint[at % 4] ?? 1;
  }
  for (const levels of variants) {
    const light = new CrownLight(levels[0], isLeaf);
    for (const mesh of levels) light.apply(mesh, isLeaf);
  }
  const meshes = variants.map(([finest]) => finest);
  const cardSpread = spreadOf(meshes);
  const cardTexels = isTree ? CARD_TEXELS.tree : CARD_TEXELS.undergrowth;
  const across = CARD_GRAIN * Math.ceil((cardTexels * Math.min(2 * cardSpread, 1.3)) / CARD_GRAIN);
  const impostor = paintImpostor({ meshes, tiles, woodTiles, spread: cardSpread, size: [across, cardTexels] });
  const data = new Uint8Array(tiles.length * tiles[0].length);
  for (const [index, tile] of tiles.entries()) data.set(bytesOf(tile, true), index * tile.length);
  const atlas = { width: TILE_TEXELS, height: tiles.length * TILE_TEXELS, data };
  return {
    size,
    variants,
    atlas,
    woodTiles,
    sways: !form || tiles.length > woodTiles,
    impostor,
    cardSpread,
    cardTexels,
  };
}
