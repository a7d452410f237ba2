import type { HeightField, Vec2, Vec3, World } from 'scarp';
import { type CanyonLayout, heightAt, normalAt, rockMaterial } from 'scarp/terrain';
import { boulderShape } from './props/boulders.js';
import { FOLIAGE, leafyShape, tuftShape } from './props/plants.js';
import { type Scattering, scatter } from './props/scatter.js';

/** The cosine of the steepest slope that holds anything. */
const STEEPEST = 0.82;
/** River stones are greyer than the walls that they fell from. */
const SILTED: Vec3 = [0.62, 0.85, 1.25];

/** Strews the canyon's floor with boulders and plants, most thickly round `eye`, and keeps them out of its way. */
export function dressRiverside(world: World, field: HeightField, { river, waterLevel }: CanyonLayout, eye: Vec2): void {
  /** Ground between two heights above the water, and at least `clearance` from the eye. */
  const between =
    (low: number, high: number, clearance: number): Scattering['footing'] =>
    (x, z) => {
      const y = heightAt(field, x, z);
      const suits = y > waterLevel + low && y < waterLevel + high && Math.hypot(x - eye[0], z - eye[1]) > clearance;
      return suits && (normalAt(field, x, z)?.[1] ?? 0) > STEEPEST ? y : Number.NaN;
    };
  const stones = {
    shapes: [1, 2, 3, 4, 5].map(boulderShape),
    material: rockMaterial({ waterLevel: waterLevel - 0.5 }),
    tint: SILTED,
  };
  const bushes = {
    shapes: [1, 2].map((seed) => leafyShape(seed, { trunk: 0.36, leaves: 1152, leafSize: 0.045 })),
    material: FOLIAGE,
  };
  const trees = {
    shapes: [3, 4].map((seed) => leafyShape(seed, { trunk: 0.58, leaves: 3072, leafSize: 0.026 })),
    material: FOLIAGE,
  };
  const grass = { shapes: [1, 2].map(tuftShape), material: FOLIAGE };
  const alongRiver = { places: river, reach: 220 };
  const nearEye = { places: [eye], reach: 90 };
  const scatterings: Omit<Scattering, 'seed'>[] = [
    {
      ...stones,
      ...alongRiver,
      clumps: 500,
      perClump: 6,
      clumpRadius: 7,
      size: [0.6, 4.5],
      footing: between(-0.7, 9, 22),
    },
    {
      ...stones,
      ...nearEye,
      clumps: 220,
      perClump: 14,
      clumpRadius: 3,
      size: [0.12, 1.5],
      footing: between(-0.2, 4, 3),
    },
    {
      ...bushes,
      ...alongRiver,
      clumps: 1800,
      perClump: 5,
      clumpRadius: 9,
      size: [1.2, 3.6],
      footing: between(0.9, 22, 25),
    },
    { ...trees, ...alongRiver, clumps: 260, perClump: 6, clumpRadius: 20, size: [7, 15], footing: between(1.6, 6, 70) },
    {
      ...grass,
      ...nearEye,
      clumps: 420,
      perClump: 10,
      clumpRadius: 2.5,
      size: [0.35, 1],
      footing: between(0.25, 5, 4),
    },
  ];
  for (const [seed, scattering] of scatterings.entries()) scatter(world, { ...scattering, seed });
}
