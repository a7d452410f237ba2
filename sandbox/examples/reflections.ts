// Three tiers of reflection: screen-space rays (SSR) on the floor, a probe for the walls behind you, and the sky.
import { type App, boxMesh, Mesh, ReflectionProbeVolume, sphereMesh, Transform, type Vec3 } from 'scarp';
import { spawnCamera, spawnDaylight, spawnFloor } from './common/stage.js';

export default function setup({ world }: App): void {
  const box = (position: Vec3, size: Vec3, baseColor: Vec3): unknown =>
    world.spawn(
      Transform({ position }),
      Mesh({ geometry: boxMesh({ size }), material: { baseColor, roughness: 0.8 } }),
    );
  box([0, 1.5, -6], [12, 3, 0.3], [0.65, 0.55, 0.4]);
  box([0, 1.5, 6], [12, 3, 0.3], [0.1, 0.35, 0.12]);
  box([-6, 1.5, 0], [0.3, 3, 12], [0.6, 0.1, 0.05]);
  box([6, 1.5, 0], [0.3, 3, 12], [0.05, 0.2, 0.55]);
  box([0.4, 0.7, -3], [1, 1.4, 1], [0.8, 0.5, 0.05]);

  const geometry = sphereMesh({ radius: 0.9, segments: 64 });
  world.spawn(Transform({ position: [-1.5, 0.9, -1] }), Mesh({ geometry, material: { metallic: 1, roughness: 0.03 } }));
  world.spawn(Transform({ position: [2.1, 0.9, -1] }), Mesh({ geometry, material: { metallic: 1, roughness: 0.25 } }));

  // Its box follows the walls, so what it shows lines up with them.
  world.spawn(
    Transform({ position: [0, 3, 0] }),
    ReflectionProbeVolume({ size: [12, 6, 12], captureOffset: [0, -1.5, 1] }),
  );
  spawnDaylight(world, [-1, 3, 1.5]);
  spawnFloor(world, { baseColor: [0.03, 0.03, 0.035], roughness: 0.1 });
  spawnCamera(world, [0, 1.5, 5.2], [0, 0.7, -1]);
}
