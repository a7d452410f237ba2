// Reads the components that mark out regions of the ground.
import { grownBy } from '../../assets/terrain/regions.js';
import type { CliffAreaSpec } from '../../assets/world/cliff-areas.js';
import { CliffPatch } from '../../components/cliff-patch.js';
import { worldMatrixOf } from '../../components/pose.js';
import { regionAbout } from '../../components/region-about.js';
import { StreamingAnchor } from '../../components/terrain.js';
import { Water } from '../../components/water.js';
import type { Values } from '../../engine/ecs/component.js';
import type { World } from '../../engine/ecs/world.js';
import type { Region } from '../../engine/math/types.js';

export type WaterBody = Omit<Values<typeof Water.schema>, 'size'> & { readonly region: Region; readonly level: number };

const matrix = new Float64Array(16);

function largestFirst(a: { region?: Region }, b: { region?: Region }): number {
  const areaOf = (region?: Region): number =>
    region ? (region.maxX - region.minX) * (region.maxZ - region.minZ) : Number.MAX_VALUE;
  return areaOf(b.region) - areaOf(a.region);
}

export function cliffAreasOf(world: World): CliffAreaSpec[] {
  const areas = Array.from(world.query(CliffPatch), (entity): CliffAreaSpec => {
    const { size, ...style } = world.get(entity, CliffPatch);
    const region = size[0] === 0 && size[1] === 0 ? undefined : regionAbout(world, entity, size);
    return { region, style: style.style === 'none' ? null : style };
  });
  return areas.sort(largestFirst);
}

/** Largest first. */
export function waterBodiesOf(world: World): WaterBody[] {
  const bodies = Array.from(world.query(Water), (entity): WaterBody => {
    const { size, ...look } = world.get(entity, Water);
    return { ...look, region: regionAbout(world, entity, size), level: worldMatrixOf(world, entity, matrix)[13] };
  });
  return bodies.sort(largestFirst);
}

export function addAnchoredRegions(world: World, regions: Region[]): void {
  const { radius } = world.columns(StreamingAnchor);
  for (const entity of world.query(StreamingAnchor)) {
    worldMatrixOf(world, entity, matrix);
    regions.push(grownBy({ minX: matrix[12], minZ: matrix[14], maxX: matrix[12], maxZ: matrix[14] }, radius[entity]));
  }
}
