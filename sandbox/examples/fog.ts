// Sunlight falls through windows into a dusty hall, and mist lies on its floor round a lamp.
import { type App, boxMesh, FogVolume, Mesh, PointLight, sphereMesh, Transform, type Vec3 } from 'scarp';
import { spawnCamera, spawnDaylight, spawnFloor } from './common/stage.js';

export default function setup({ world }: App): void {
  const stone = Mesh({ geometry: boxMesh(), material: { baseColor: [0.2, 0.18, 0.15], roughness: 0.9 } });
  const block = (position: Vec3, scale: Vec3): unknown => world.spawn(Transform({ position, scale }), stone);
  block([0, 6.2, 0], [10.8, 0.4, 24.8]);
  block([5.2, 3, 0], [0.4, 6, 24]);
  for (const z of [-12.2, 12.2]) block([0, 3, z], [10.8, 6, 0.4]);
  block([-5.2, 1.25, 0], [0.4, 2.5, 24]);
  block([-5.2, 5.6, 0], [0.4, 0.8, 24]);
  for (let z = -10.5; z <= 10.5; z += 3.5) block([-5.2, 3.85, z], [0.4, 2.7, Math.abs(z) > 10 ? 3 : 2.5]);

  // Dust fills the hall evenly. `fog` in the render settings would fill the whole world.
  world.spawn(Transform({ position: [0, 3, 0] }), FogVolume({ size: [10, 6, 24], density: 0.04, blend: 0 }));
  world.spawn(
    Transform({ position: [2, 1, -7] }),
    FogVolume({ size: [8, 2, 9], density: 0.6, falloff: 0.6, color: [0.8, 0.9, 1] }),
  );
  world.spawn(
    Transform({ position: [3, 1, -7] }),
    PointLight({ color: [1, 0.45, 0.12], intensity: 6 }),
    Mesh({ geometry: sphereMesh({ radius: 0.08 }), material: { emissive: [30, 13, 4] } }),
  );
  spawnDaylight(world, [-2, 1.3, -0.9]);
  spawnFloor(world);
  spawnCamera(world, [3, 1.7, 9], [-0.5, 2.2, -2]);
}
