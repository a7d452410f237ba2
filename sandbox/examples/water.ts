// A sea breaks on an island, and crates float on it. Orbit down through the surface for the view from below.
import { type App, Buoyant, boxMesh, Collider, Mesh, RigidBody, Terrain, Transform, Water } from 'scarp';
import { physics } from 'scarp/physics';
import { streaming } from 'scarp/streaming';
import { spawnCamera, spawnDaylight } from './common/stage.js';

const SIDE = 129;

function islandAt(x: number, z: number): number {
  const distance = Math.hypot(x - 64, z - 64) + 3 * Math.sin(0.21 * x) + 2 * Math.sin(0.17 * z + 0.1 * x);
  return 2.4 - 0.006 * distance * distance;
}

export default async function setup(app: App): Promise<void> {
  for (const plugin of [streaming(), physics()]) await app.use(plugin);
  const { world } = app;
  const heights = Float32Array.from({ length: SIDE * SIDE }, (_, at) => islandAt(at % SIDE, Math.floor(at / SIDE)));
  world.spawn(Terrain({ source: { width: SIDE, height: SIDE, cellSize: [1, 1], heights } }));
  world.spawn(Transform(), Water({ sea: true, waves: 0.6, ripples: 0.6, color: [0.003, 0.028, 0.06], clarity: 3.5 }));

  const crate = Mesh({ geometry: boxMesh(), material: { baseColor: [0.45, 0.22, 0.08], roughness: 0.7 } });
  // The last is denser than water, and sinks.
  for (const [index, density] of [0.2, 0.4, 0.6, 0.85, 1.5].entries()) {
    const placed = Transform({ position: [36, 0.3, 59 + 2.5 * index], scale: [1.6, 0.8, 1.6] });
    world.spawn(placed, crate, RigidBody(), Collider(), Buoyant({ density }));
  }
  spawnDaylight(world);
  spawnCamera(world, [25, 4.5, 72], [38, 0, 63]);
}
