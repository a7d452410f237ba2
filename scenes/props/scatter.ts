import {
  type Entity,
  INSTANCE,
  InstancedMesh,
  type InstanceShape,
  type Material,
  seededRandom,
  Transform,
  type Vec2,
  type Vec3,
  type World,
} from 'scarp';

export interface Scattering {
  readonly seed: number;
  readonly shapes: readonly InstanceShape[];
  readonly material: Material;
  /** The x and z of each place that a clump may grow round. */
  readonly places: readonly Vec2[];
  /** How far a clump may lie from its place, in metres. */
  readonly reach: number;
  readonly clumps: number;
  readonly perClump: number;
  readonly clumpRadius: number;
  /** The smallest and the largest, in metres. Most are small. */
  readonly size: Vec2;
  readonly tint?: Vec3;
  /** The height at which one can stand at a point, or NaN if it cannot. */
  footing(x: number, z: number): number;
}

/** Strews clumps of instances over the ground, as one entity. */
export function scatter(world: World, scattering: Scattering): Entity {
  const {
    shapes,
    material,
    places,
    reach,
    clumps,
    perClump,
    clumpRadius,
    size,
    tint = [1, 1, 1],
    footing,
  } = scattering;
  const random = seededRandom(scattering.seed);
  const near = ([x, z]: Vec2, radius: number): Vec2 => [
    x + radius * (random() - random()),
    z + radius * (random() - random()),
  ];
  const instances = new Float32Array(clumps * perClump * INSTANCE.stride);
  let filled = 0;
  for (let clump = 0; clump < clumps; clump++) {
    const middle = near(places[Math.floor(random() * places.length)], reach);
    const warmth = 0.25 * (random() - 0.5);
    for (let member = 0; member < perClump; member++) {
      const [x, z] = near(middle, clumpRadius);
      const y = footing(x, z);
      if (Number.isNaN(y)) continue;
      const metres = size[0] * (size[1] / size[0]) ** (random() ** 2);
      const halfTurn = Math.PI * random();
      const light = 0.8 + 0.3 * random();
      const scale: Vec3 = [metres * (0.9 + 0.5 * random()), metres, metres * (0.9 + 0.3 * random())];
      instances.set([x, y, z], filled + INSTANCE.position);
      instances.set([0, Math.sin(halfTurn), 0, Math.cos(halfTurn)], filled + INSTANCE.rotation);
      instances.set(scale, filled + INSTANCE.scale);
      instances.set(
        [tint[0] * light * (1 + warmth), tint[1] * light, tint[2] * light * (1 - warmth)],
        filled + INSTANCE.tint,
      );
      instances[filled + INSTANCE.shape] = Math.floor(random() * shapes.length);
      filled += INSTANCE.stride;
    }
  }
  return world.spawn(Transform(), InstancedMesh({ shapes, material, instances: instances.slice(0, filled) }));
}
