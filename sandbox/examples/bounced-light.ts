// A hut with no probe or lightmap, lit by the sun through its window, by its hearth, and by its door while that is open.
import { type App, boxMesh, Mesh, sphereMesh, Transform, type Vec3 } from 'scarp';
import { RenderSettings } from 'scarp/render';
import { spawnCamera, spawnDaylight, spawnFloor } from './common/stage.js';

const LIMEWASH = { baseColor: [0.72, 0.69, 0.62], roughness: 0.9 } as const;
const TIMBER = { baseColor: [0.3, 0.17, 0.08], roughness: 0.7 } as const;
const SECONDS_PER_SWING = 4;

export default function setup(app: App): void {
  const { world } = app;
  const geometry = boxMesh();
  const block = (position: Vec3, scale: Vec3, material: object = LIMEWASH): number =>
    world.spawn(Transform({ position, scale }), Mesh({ geometry, material }));

  block([0, 0.02, 0], [6, 0.04, 6], { baseColor: [0.5, 0.4, 0.28], roughness: 0.45 });
  block([0, 3.15, 0], [7.2, 0.3, 7.2]);
  for (const z of [-2, 0, 2]) block([0, 2.9, z], [6, 0.2, 0.2], TIMBER);
  block([0, 1.5, -3.15], [6.6, 3, 0.3]);
  block([-3.15, 1.5, 0], [0.3, 3, 6], { baseColor: [0.12, 0.35, 0.42], roughness: 0.9 });
  // Round the window, and round the door.
  for (const z of [-2.4, 1.6]) block([3.15, 1.5, z], [0.3, 3, z < 0 ? 1.2 : 2.8]);
  for (const y of [0.45, 2.7]) block([3.15, y, -0.8], [0.3, y < 1 ? 0.9 : 0.6, 2]);
  for (const x of [-2, 2]) block([x, 1.5, 3.15], [2.6, 3, 0.3]);
  block([0, 2.65, 3.15], [1.4, 0.7, 0.3]);
  const door = block([0, 1.15, 3.35], [1.6, 2.3, 0.1], TIMBER);

  block([0, 0.05, 0.6], [1.4, 0.04, 2], { baseColor: [0.5, 0.08, 0.05], roughness: 1 });
  block([-1.9, 0.75, -0.4], [1.2, 0.08, 2], TIMBER);
  for (const z of [-1.2, 0.4]) block([-1.9, 0.36, z], [0.9, 0.72, 0.1], TIMBER);
  world.spawn(
    Transform({ position: [-1.9, 1.04, -0.4] }),
    Mesh({ geometry: sphereMesh({ radius: 0.25 }), material: { metallic: 1, roughness: 0.1 } }),
  );
  // The embers are no lamp: they light the hearth by their glow alone.
  for (const x of [-1.75, -0.25]) block([x, 0.6, -2.7], [0.3, 1.2, 0.6]);
  block([-1, 1.3, -2.7], [1.9, 0.2, 0.7]);
  block([-1, 0.12, -2.75], [0.8, 0.16, 0.4], { baseColor: [0, 0, 0], emissive: [3, 0.8, 0.1] });

  spawnDaylight(world, [2, 1.5, 0.6]);
  spawnFloor(world, { baseColor: [0.16, 0.17, 0.08], roughness: 1 });
  spawnCamera(world, [1.2, 1.6, 2.6], [-0.6, 1.1, -2]);
  world.resource(RenderSettings).exposure = 4;

  let wasOpen = 0;
  app.addSystem('update', 'slide the door', ({ time }) => {
    const open = Math.min(Math.max(0.5 - 3 * Math.cos((Math.PI * time) / SECONDS_PER_SWING), 0), 1);
    if (open !== wasOpen) world.set(door, Transform, { position: [-1.6 * open, 1.15, 3.35] });
    wasOpen = open;
  });
}
