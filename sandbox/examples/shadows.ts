// A lantern circles some pillars, and a glowing panel gives them soft shadows. Nothing needs switching on.
import { type App, AreaLight, boxMesh, lookAt, Mesh, PointLight, Sky, sphereMesh, Transform } from 'scarp';
import { spawnCamera, spawnFloor } from './common/stage.js';

export default function setup(app: App): void {
  const { world } = app;
  const stone = { baseColor: [0.6, 0.57, 0.52], roughness: 0.8 } as const;
  const pillar = Mesh({ geometry: boxMesh({ size: [0.4, 1.8, 0.4] }), material: stone });
  for (const x of [-1.5, 0, 1.5]) world.spawn(Transform({ position: [x, 0.9, 0] }), pillar);
  world.spawn(
    Transform({ position: [0, 2, -4] }),
    Mesh({ geometry: boxMesh({ size: [14, 4, 0.3] }), material: stone }),
  );

  // The globe is the light's fitting, so it lets the light out.
  const lantern = world.spawn(
    Transform(),
    PointLight({ color: [1, 0.5, 0.15], intensity: 9 }),
    Mesh({ geometry: sphereMesh({ radius: 0.2 }), material: { emissive: [8, 4, 1.2] } }),
  );
  app.addSystem('update', 'carry the lantern', ({ time }) => {
    const angle = 1 + 0.4 * time;
    world.set(lantern, Transform, { position: [3 * Math.cos(angle), 1.2, 2 * Math.sin(angle)] });
  });

  // Its shadow maps are drawn again only where the lantern passes.
  world.spawn(
    Transform({ position: [-4, 2.5, 2], rotation: lookAt([-4, 2.5, 2], [0, 0.5, 0]) }),
    AreaLight({ shape: 'rectangle', width: 1, height: 1, color: [0.3, 0.55, 1], intensity: 30 }),
  );
  world.spawn(Sky({ color: [0.004, 0.006, 0.012] }));
  spawnFloor(world, stone);
  spawnCamera(world, [1, 4, 8], [0, 0.6, -0.5]);
}
