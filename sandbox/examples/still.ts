// 10,000 pillars that are declared `Still`, so that a frame pays only for the one that is set.
import { type App, boxMesh, Mesh, Still, seededRandom, Transform } from 'scarp';
import { spawnCamera, spawnDaylight, spawnFloor } from './common/stage.js';

const SIDE = 100;
const SPACING_METRES = 1.3;

export default function setup(app: App): void {
  const { world } = app;
  const random = seededRandom(1);
  const pillar = Mesh({ geometry: boxMesh(), material: { baseColor: [0.8, 0.25, 0.05] } });
  const pillars = Array.from({ length: SIDE * SIDE }, (_, index) => {
    const [x, z] = [index % SIDE, Math.floor(index / SIDE)].map((place) => SPACING_METRES * (place - SIDE / 2));
    return world.spawn(Transform({ position: [x, 0, z], scale: [1, 1 + random(), 1] }), pillar, Still());
  });
  app.addSystem('fixed', 'raise', () => {
    // A `Still` entity changes through `set`. A write through `world.store` would not be looked for.
    world.set(pillars[Math.floor(random() * pillars.length)], Transform, { scale: [1, 4 + 8 * random(), 1] });
  });
  spawnDaylight(world);
  spawnFloor(world);
  spawnCamera(world, [40, 25, 50], [0, 0, 0]);
}
