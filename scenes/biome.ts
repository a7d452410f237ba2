import { Biome, Clearing, Transform, type Vec3, type World } from 'scarp';

/** Gives a scene its biome, unless that is `none`, with open ground along a line so that no tree stands in the first view. */
export function plant(world: World, source: string, open: readonly Vec3[] = [], radius = 0): void {
  if (source === 'none') return;
  world.spawn(Biome({ source }));
  keepOpen(world, open, radius);
}

export function keepOpen(world: World, open: readonly Vec3[], radius: number): void {
  const points = open.map(([x, , z]) => [x, z] as const);
  if (points.length === 0) return;
  world.spawn(Transform(), Clearing({ points, radius, feather: radius, treesOnly: true }));
  world.spawn(Transform(), Clearing({ points: [points[0]], radius: 2, feather: 2, keepsGrass: true }));
}
