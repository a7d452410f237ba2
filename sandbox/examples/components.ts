// A component and a system of your own: columns that rise and fall in a wave.
import { type App, boxMesh, defineComponent, field, Mesh, Transform } from 'scarp';
import { spawnCamera, spawnDaylight, spawnFloor } from './common/stage.js';

const Wave = defineComponent('Wave', { delay: field.number(0, { min: 0, unit: 's' }) }, { requires: [Transform] });

export default function setup(app: App): void {
  const { world } = app;
  const column = Mesh({ geometry: boxMesh({ size: [0.9, 4, 0.9] }), material: { baseColor: [0.8, 0.25, 0.05] } });
  for (let x = -8; x <= 8; x++) {
    for (let z = -8; z <= 8; z++)
      world.spawn(Transform({ position: [x, 0, z] }), column, Wave({ delay: Math.hypot(x, z) / 3 }));
  }
  app.addSystem('update', 'wave', ({ time }) => {
    // A store is a component's raw columns, for loops.
    const { position } = world.store(Transform);
    const { delay } = world.store(Wave);
    for (const entity of world.query(Wave)) position[3 * entity + 1] = Math.cos(2.5 * (time - delay[entity])) - 0.8;
  });
  spawnDaylight(world);
  spawnFloor(world);
  spawnCamera(world, [15, 13, 17], [0, 0, 0]);
}
