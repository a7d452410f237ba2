import { mat4, vec3 } from 'gl-matrix';
import type { Material } from '../assets/geometry/material.js';
import { pointOver } from '../assets/geometry/surface-lookup.js';
import { waveHeightAt, wavesOf } from '../assets/materials/waves.js';
import { check } from '../engine/check/check.js';
import { is } from '../engine/check/is.js';
import type { World } from '../engine/ecs/world.js';
import type { Region, Vec2, Vec3 } from '../engine/math/types.js';
import { Ground } from './ground.js';
import { Mesh } from './mesh.js';
import { worldMatrixOf } from './pose.js';
import { regionAbout } from './region-about.js';
import { Water, WaterSurface } from './water.js';

/** The water over one point of the map. */
export interface WaterSample {
  /** The height of its surface, waves included. */
  readonly level: number;
  /** Its velocity along x and z, in metres a second. */
  readonly flow: Vec2;
  /** The linear colour of its depths. */
  readonly color: Vec3;
  /** As for `Water`. */
  readonly clarity: number;
}

const PLACE = is.vector(3);
const matrix = new Float64Array(16);
const inverse = new Float64Array(16);

const holds = (region: Region | null, x: number, z: number): boolean =>
  region !== null && x >= region.minX && x <= region.maxX && z >= region.minZ && z <= region.maxZ;

function sampleOf({ baseColor = [1, 1, 1], liquid }: Material, level: number, flow: Vec2): WaterSample {
  return { level, flow, color: [baseColor[0], baseColor[1], baseColor[2]], clarity: liquid?.clarity ?? Infinity };
}

function* levelWaters(world: World, x: number, z: number, time: number): Generator<WaterSample> {
  for (const entity of world.query(Water)) {
    const { size, color, clarity, waves, bearing, sea } = world.get(entity, Water);
    if (!holds(regionAbout(world, entity, size), x, z) || !(sea || holds(world.resource(Ground).extent, x, z)))
      continue;
    const rise = waves > 0 ? waveHeightAt(wavesOf(waves, bearing), x, z, time) : 0;
    yield { level: worldMatrixOf(world, entity, matrix)[13] + rise, flow: [0, 0], color, clarity };
  }
}

function* chunkWaters(world: World, x: number, z: number): Generator<WaterSample> {
  for (const { origin, layers } of world.resource(Ground).chunksIn({ minX: x, minZ: z, maxX: x, maxZ: z }) ?? []) {
    for (const { parts, art } of layers) {
      for (const part of parts) {
        const material = art[part.art]?.material;
        const point = material?.liquid && 'mesh' in part && pointOver(part.mesh, x - origin[0], z - origin[2]);
        if (point) yield sampleOf(material, origin[1] + point.y, point.uv2);
      }
    }
  }
}

function* meshWaters(world: World, x: number, z: number): Generator<WaterSample> {
  for (const entity of world.query(WaterSurface, Mesh)) {
    const { geometry, material } = world.get(entity, Mesh);
    if (!geometry || !mat4.invert(inverse, worldMatrixOf(world, entity, matrix))) continue;
    const local = vec3.transformMat4([0, 0, 0], [x, matrix[13], z], inverse);
    const point = pointOver(geometry, local[0], local[2]);
    if (point) yield sampleOf(material, vec3.transformMat4(local, [local[0], point.y, local[2]], matrix)[1], point.uv2);
  }
}

/**
 * The highest water over a point at a game time, or null where there is none or the terrain stands above it. It knows
 * each `Water`, each `WaterSurface`, and the liquid meshes of those chunks that are loaded in full detail.
 */
export function waterAt(world: World, x: number, z: number, time: number): WaterSample | null {
  check("waterAt()'s x, z and time", [x, z, time], PLACE);
  let highest: WaterSample | null = null;
  for (const waters of [levelWaters(world, x, z, time), chunkWaters(world, x, z), meshWaters(world, x, z)]) {
    for (const sample of waters) if (!highest || sample.level > highest.level) highest = sample;
  }
  return highest && world.resource(Ground).heightAt(x, z) >= highest.level ? null : highest;
}
