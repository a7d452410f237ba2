// A plant's art as shapes and materials.
import type { InstanceShape, ShapeLevel } from '../geometry/instances.js';
import type { Material } from '../geometry/material.js';
import { triangleCount } from '../geometry/mesh.js';
import { TILE_TEXELS } from './canvas.js';
import { HECTARE, type PlantKind } from './placement.js';
import { PLANT_SURFACE_WGSL, plantVertexWgsl, SWAY_METRES } from './plant.wgsl.js';
import type { PlantArt } from './plant-art.js';
import type { PlantMesh } from './plant-mesh.js';
import type { PlantLooks } from './stand-ins.js';

export interface LookOptions {
  /** Asked in each frame: the wind's x and z, its strength and its gustiness. */
  readonly wind: () => readonly number[];
  /** Asked in each frame: the metres at which the plant has shrunk away, or 0. */
  readonly range: () => number;
}

/** The error that the `medium` preset allows, which the sizes below are given for. */
const MEDIUM_ERROR_PIXELS = 1.5;
/** A mesh gives way when the ground that each plant has to itself, seen face on, has fewer pixels than this for each triangle. So a denser wood or a heavier model draws no more. */
const PIXELS_FOR_TRIANGLE = 2.6;
/** A sparse plant keeps its detail no longer than if it had a square of this share of its height. */
const MOST_ROOM = 0.5;

/** Cards far smaller than a pixel still add up to the colour of a forest. */
const SMALLEST_PIXELS = 0.1;

/** Two more vertices than it draws give it the plant's bounds. */
function cardMesh(spread: number, variant: number): PlantMesh {
  const corners = [0, 1, 2, 3];
  return {
    positions: Float32Array.of(...corners.flatMap(() => [spread, 1, 0]), -spread, 0, 0, spread, 0, 0),
    normals: new Float32Array(18).map((_, at) => Number(at % 3 === 0)),
    uvs: Float32Array.of(0, 0, 0, 1, 1, 0, 1, 1, 0, 0, 0, 0),
    uvs2: new Float32Array(12).fill(-1 - variant),
    colors: new Float32Array(24).map((_, at) => Number(at % 4 !== 3)),
    indices: Uint32Array.of(0, 1, 2, 2, 1, 3),
  };
}

function levelsOf(kind: PlantKind, art: PlantArt, meshes: readonly PlantMesh[], card: PlantMesh): ShapeLevel[] {
  const room = Math.min(MOST_ROOM, Math.sqrt(HECTARE / kind.density) / kind.height[1]);
  return [...meshes, card].map((mesh, level) => {
    if (level === 0) return { mesh, error: 0 };
    const affordable = Math.sqrt(PIXELS_FOR_TRIANGLE * triangleCount(meshes[level - 1])) / room;
    // However light the mesh before it, a level is good enough at twice the height of the next, in pixels.
    const good = 0.7 * art.cardTexels * 2 ** (meshes.length - level);
    return { mesh, error: MEDIUM_ERROR_PIXELS / Math.max(affordable, good) };
  });
}

export function looksOf(kind: PlantKind, art: PlantArt, { wind, range }: LookOptions): PlantLooks {
  const { variants, atlas, impostor, cardSpread } = art;
  const cards = variants.map((_, variant) => cardMesh(cardSpread, variant));
  const surface = {
    wgsl: PLANT_SURFACE_WGSL,
    parameters: [atlas.height / TILE_TEXELS, art.woodTiles, variants.length, cardSpread],
    textures: [
      { image: atlas, srgb: true },
      { image: impostor.colors, srgb: true },
      { image: impostor.normals, srgb: false },
    ],
  };
  const common: Material = {
    name: 'plant',
    alphaMode: 'mask',
    doubleSided: true,
    porous: true,
    roughness: 0.9,
    surface,
  };
  const currentParameters = (): number[] => {
    const [east, south, strength, gustiness] = wind();
    return [east, south, art.sways ? strength : 0, gustiness, range()];
  };
  const swaying = {
    wgsl: plantVertexWgsl(true),
    reach: SWAY_METRES,
    keepsBounds: true,
    animatesShadows: false,
    currentParameters,
  };
  const shapes = variants.map(
    (meshes, at): InstanceShape => ({
      levels: levelsOf(kind, art, meshes, cards[at]),
      crossFade: true,
      smallestPixels: SMALLEST_PIXELS,
    }),
  );
  return {
    near: { shapes, material: { ...common, vertex: swaying } },
    // Its wind would not show.
    far: {
      shapes: cards.map((mesh) => ({ levels: [{ mesh, error: 0 }], smallestPixels: SMALLEST_PIXELS })),
      material: { ...common, vertex: { wgsl: plantVertexWgsl(false), reach: 0, keepsBounds: true } },
    },
  };
}
