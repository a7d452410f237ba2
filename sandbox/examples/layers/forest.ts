// Workers import this module, so it only defines the layer.
import { cylinderMesh, defineChunkLayer, type HeightField, meshFromArrays, type Region, seededRandom } from 'scarp';
import { normalAt } from 'scarp/terrain';

const SIDES = 7;
const TREE_METRES = 12;

/** Three cones, one over another, on a tree that is one unit tall. */
const crown = meshFromArrays({
  positions: [0.15, 0.4, 0.62].flatMap((foot) => {
    const rim = (side: number): number[] => {
      const [angle, radius] = [(2 * Math.PI * side) / SIDES, 0.27 * (1 - foot)];
      return [radius * Math.sin(angle), foot, radius * Math.cos(angle)];
    };
    const tip = [0, foot + 0.42, 0];
    return Array.from({ length: SIDES }, (_, side) => [rim(side), rim(side + 1), tip].flat()).flat();
  }),
});
const trunk = cylinderMesh({ radius: 0.025, height: 0.5, segments: SIDES });

/** A square of the world has at most one tree, so that neighbouring chunks, and all levels, agree on them. */
function* treesIn(
  field: HeightField,
  region: Region,
  spacing: number,
): Generator<{ x: number; z: number; size: number }> {
  for (let row = Math.ceil(region.minZ / spacing); row * spacing < region.maxZ; row++) {
    for (let column = Math.ceil(region.minX / spacing); column * spacing < region.maxX; column++) {
      const random = seededRandom(65_536 * row + column);
      const [x, z] = [(column + random()) * spacing, (row + random()) * spacing];
      const inWood = Math.sin(x / 70) * Math.cos(z / 90) + 0.4 > random();
      if (inWood && (normalAt(field, x, z)?.[1] ?? 0) > 0.85)
        yield { x, z, size: TREE_METRES * (0.6 + 0.6 * random()) };
    }
  }
}

export const forest = defineChunkLayer({
  name: 'forest',
  module: import.meta.url,
  worker: () => new Worker(new URL('./forest.js', import.meta.url), { type: 'module' }),
  settings: { spacing: 8 },
  reach: ({ field, settings, step }) => settings.spacing + step * Math.max(...field.cellSize),
  art: () => ({
    crown: {
      shapes: [{ levels: [{ mesh: crown, error: 0 }] }],
      material: { baseColor: [0.03, 0.08, 0.03], roughness: 1, doubleSided: true },
      collider: null,
    },
    trunk: {
      shapes: [{ levels: [{ mesh: trunk, error: 0 }] }],
      material: { baseColor: [0.1, 0.06, 0.04], roughness: 1 },
    },
  }),
  build({ field, region, origin, settings, tolerance, heightAt }) {
    // A far chunk leaves out what is too small to see.
    const trees = tolerance > TREE_METRES ? [] : [...treesIn(field, region, settings.spacing)];
    const instances = Float32Array.from(
      trees.flatMap(({ x, z, size }) => {
        const position = [x - origin[0], heightAt(x, z) - origin[1], z - origin[2]];
        return [...position, ...[0, 0, 0, 1], ...[size, size, size], ...[1, 1, 1], 0];
      }),
    );
    return { parts: ['crown', 'trunk'].map((art) => ({ art, instances })) };
  },
  obstruct({ field, region, settings, block }) {
    for (const { x, z } of treesIn(field, region, settings.spacing)) block(x, z, 0.5);
  },
});
