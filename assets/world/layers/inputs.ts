// Which part of the heights and of its settings a layer depends on.
import type { Region } from '../../../engine/math/types.js';
import { fingerprintOf } from '../../cliffs/style/fingerprint.js';
import type { HeightField } from '../../terrain/height-field.js';
import { grownBy } from '../../terrain/regions.js';
import { type ChunkAddress, MESH_CELLS, regionOf, spanOf, strideOf, toleranceAt, wholeLevelOf } from '../grid.js';
import type { ChunkInputs, LayerBuilder } from './layer.js';

export type LayerInputs = Pick<LayerBuilder, 'settings' | 'reach' | 'digest'>;

/** A chunk, or any region that is read in full detail. */
export type Place = ChunkAddress | Region;

const FINEST: ChunkAddress = { level: 0, x: 0, z: 0 };
const digests = new WeakMap<LayerInputs, string>();

export function inputsAt({ settings }: LayerInputs, field: HeightField, place: Place): ChunkInputs {
  const [address, region] = 'level' in place ? [place, regionOf(field, place)] : [FINEST, place];
  const step = strideOf(field, address.level);
  const isWhole = spanOf(field, address.level - wholeLevelOf(field)) <= MESH_CELLS;
  return { field, settings, address, region, step, tolerance: isWhole ? 0 : toleranceAt(field, address.level) };
}

/** The region that some layers read to build a place. A chunk's holds those of its children. */
export function regionReadBy(layers: readonly LayerInputs[], field: HeightField, place: Place): Region {
  const { region, step } = inputsAt({}, field, place);
  const reaches = layers.map((layer) => layer.reach?.(inputsAt(layer, field, place)) ?? 0);
  return grownBy(region, Math.max(step * Math.max(...field.cellSize), ...reaches));
}

export function digestOfSettings(layer: LayerInputs): string {
  const digest = digests.get(layer) ?? fingerprintOf([layer.settings]);
  digests.set(layer, digest);
  return digest;
}

export function digestAt(layer: LayerInputs, field: HeightField, place: Place): string {
  return layer.digest?.(inputsAt(layer, field, place)) ?? digestOfSettings(layer);
}
