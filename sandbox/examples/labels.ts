// Names and health bars over things that move, and a prompt that names the device in use.
import { type App, capsuleMesh, Input, Label, Mesh, Transform } from 'scarp';
import { input, promptFor } from 'scarp/input';
import { labels } from 'scarp/overlay';
import { spawnCamera, spawnDaylight, spawnFloor } from './common/stage.js';

export default async function setup(app: App): Promise<void> {
  const { world } = app;
  if (!app.hasPlugin('input')) await app.use(input());
  await app.use(labels());
  const controls = world.resource(Input);
  controls.bind({ heal: ['Space', 'GamepadSouth', 'Click'] });

  const body = Mesh({ geometry: capsuleMesh(), material: { baseColor: [0.7, 0.25, 0.1] } });
  const walkers = ['Ada', 'Bo', '<Cy & Di>'].map((text, place) =>
    world.spawn(Transform({ position: [2 * place - 2, 1, 0] }), body, Label({ text, bar: 1, offset: [0, 1.2, 0] })),
  );
  const sign = world.spawn(Transform({ position: [0, 0, 3] }), Label({ offset: [0, 0, 0] }));
  app.addSystem('update', 'walkers', ({ time, dt }) => {
    for (const [place, walker] of walkers.entries()) {
      const left = Math.max((world.get(walker, Label).bar ?? 1) - 0.05 * (place + 1) * dt, 0);
      world.set(walker, Label, { bar: controls.pressed('heal') ? 1 : left });
      world.set(walker, Transform, { position: [2 * place - 2, 1, 2 * Math.sin(time * (1 + place / 3))] });
    }
    world.set(sign, Label, { text: `${promptFor(world, 'heal')} to heal` });
  });

  spawnDaylight(world);
  spawnFloor(world);
  spawnCamera(world, [0, 3, 9], [0, 1, 0]);
}
