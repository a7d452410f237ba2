// A point light, a spot light and a glowing tube, over a wet floor at night.
import { type App, AreaLight, boxMesh, lookAt, Mesh, PointLight, Sky, SpotLight, sphereMesh, Transform } from 'scarp';
import { spawnCamera, spawnFloor } from './common/stage.js';

export default function setup({ world }: App): void {
  const material = { baseColor: [0.7, 0.7, 0.7], roughness: 0.45 } as const;
  const ball = Mesh({ geometry: sphereMesh({ radius: 0.6 }), material });
  for (const x of [-3, 0, 3]) world.spawn(Transform({ position: [x, 0.6, 0] }), ball);
  world.spawn(Transform({ position: [0, 2, -2] }), Mesh({ geometry: boxMesh({ size: [12, 4, 0.3] }), material }));

  // A light is not drawn, so each of these has a mesh that glows.
  world.spawn(
    Transform({ position: [-3.6, 1.6, 0.4] }),
    PointLight({ color: [1, 0.45, 0.12], intensity: 8 }),
    Mesh({ geometry: sphereMesh({ radius: 0.07 }), material: { emissive: [30, 13, 4] } }),
  );
  world.spawn(
    Transform({ position: [0, 4, 1.5], rotation: lookAt([0, 4, 1.5], [0, 0, -0.5]) }),
    SpotLight({ intensity: 70, innerAngle: 16, outerAngle: 22 }),
  );
  world.spawn(
    Transform({ position: [3, 2, -1] }),
    AreaLight({ shape: 'tube', width: 2.4, radius: 0.04, color: [0.1, 0.5, 1], intensity: 50 }),
    Mesh({ geometry: boxMesh({ size: [2.4, 0.06, 0.06] }), material: { emissive: [2, 10, 20] } }),
  );
  world.spawn(Sky({ color: [0.008, 0.011, 0.02] }));
  spawnFloor(world, { baseColor: [0.15, 0.15, 0.15], roughness: 0.2 });
  spawnCamera(world, [0, 2, 8], [0, 1.1, 0]);
}
