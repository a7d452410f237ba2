// What is under the pointer: each crate lights up, and a line shows the normal where the ray meets it.
import { type App, boxMesh, DebugLines, type EntityHandle, Input, Mesh, Transform } from 'scarp';
import { pick } from 'scarp/camera';
import { vec3 } from 'scarp/math';
import { spawnCamera, spawnDaylight, spawnFloor } from './common/stage.js';

const PLAIN = { baseColor: [0.45, 0.3, 0.15] } as const;
const LIT = { baseColor: [0.05, 0.4, 0.8], emissive: [0, 0.1, 0.3] } as const;

export default function setup(app: App): void {
  const { world } = app;
  const crate = Mesh({ geometry: boxMesh(), material: PLAIN });
  for (let x = -4; x <= 4; x += 2)
    for (let z = -4; z <= 4; z += 2) world.spawn(Transform({ position: [x, 0.5, z] }), crate);
  spawnDaylight(world);
  const floor = spawnFloor(world);
  const camera = spawnCamera(world, [6, 7, 9], [0, 0.6, 0]);

  let lit: EntityHandle | null | undefined;
  app.addSystem('update', 'hover', () => {
    // With no input, as under `scarp render`, it picks the middle of the picture.
    const place = world.hasResource(Input) ? world.resource(Input).pointer : { x: 0.5, y: 0.5 };
    const hit = pick(world, camera, place, { filter: (entity) => entity !== floor });
    if (lit) world.set(lit, Mesh, { material: PLAIN });
    lit = hit?.entity;
    if (lit) world.set(lit, Mesh, { material: LIT });
    if (hit) world.resource(DebugLines).line(hit.point, vec3.add(hit.point, hit.normal), { width: 3 });
  });
}
