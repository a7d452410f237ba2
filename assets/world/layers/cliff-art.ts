// Names what a style's meshes and rocks are drawn with, so that chunks carry names and the art exists once.
import { type CliffLayout, type CliffMesh, type CliffStyle, cliffRocks } from '../../cliffs/index.js';
import { INSTANCE } from '../../geometry/instances.js';
import type { RockKind } from '../../materials/kinds.js';
import type { LayerAssets } from '../chunk.js';
import { CLIFF_LAYER, ROCK_LAYER } from './cliff-inputs.js';
import type { Art, ArtLibrary, ChunkPart } from './layer.js';
import { TERRAIN, TERRAIN_ART } from './terrain-layer.js';

const cliffName = (style: CliffStyle, material: number): string => `${style.artFingerprint}-cliff-${material}`;
const rocksName = (style: CliffStyle, batch: number): string => `${style.artFingerprint}-rocks-${batch}`;

/** A batch has one material, so an artist's rocks that bring their own go one shape to a batch. */
function batchedByShape({ stacking }: CliffStyle): boolean {
  return stacking?.materials?.some((material) => material !== null) ?? false;
}

function artOfStyle(style: CliffStyle): [string, Art][] {
  const { material: kind, relief, stacking } = style;
  const cliffMaterials = relief?.method === 'tile' ? relief.materials : relief ? [null] : [];
  const shapes = cliffRocks(style);
  const batches = batchedByShape(style) ? shapes.map((shape) => [shape]) : stacking ? [shapes] : [];
  return [
    ...cliffMaterials.map((material, index): [string, Art] => [
      cliffName(style, index),
      { kind, material, shapes: [] },
    ]),
    ...batches.map((batch, index): [string, Art] => [
      rocksName(style, index),
      { kind, material: stacking?.materials?.[index] ?? null, shapes: batch },
    ]),
  ];
}

export function artOf(layout: CliffLayout): ArtLibrary {
  return Object.fromEntries(layout.flatMap(({ style }) => (style ? artOfStyle(style) : [])));
}

/** The rock of the first style, which in a layout ordered by size is the one that covers most. */
export function mainRockOf(layout: CliffLayout): RockKind | null {
  return layout.find(({ style }) => style)?.style?.material ?? null;
}

function splitByShape(rocks: Float32Array, shapeCount: number): Float32Array[] {
  const batches = Array.from({ length: shapeCount }, (): number[] => []);
  for (let at = 0; at < rocks.length; at += INSTANCE.stride) {
    const instance = rocks.slice(at, at + INSTANCE.stride);
    instance[INSTANCE.shape] = 0;
    batches[rocks[at + INSTANCE.shape]].push(...instance);
  }
  return batches.map((batch) => new Float32Array(batch));
}

export function cliffParts(style: CliffStyle, meshes: readonly CliffMesh[]): ChunkPart[] {
  return meshes.map(({ material, mesh }) => ({ art: cliffName(style, material), mesh }));
}

export function rockParts(style: CliffStyle, rocks: Float32Array): ChunkPart[] {
  const batches = batchedByShape(style) ? splitByShape(rocks, cliffRocks(style).length) : [rocks];
  return rocks.length > 0 ? batches.map((instances, batch) => ({ art: rocksName(style, batch), instances })) : [];
}

/** Those of `builtInLayers`, in their order. Cliffs and rocks share one library, whose names are digests. */
export function builtInAssets(art: ArtLibrary): LayerAssets[] {
  return [
    { name: TERRAIN, surface: TERRAIN, art: TERRAIN_ART },
    { ...CLIFF_LAYER, art },
    { ...ROCK_LAYER, art },
  ];
}
