// A model's own clips, and one made in code that is lent to it.
import { Animator, type App } from 'scarp';
import { animation, createClip, playClip } from 'scarp/animation';
import { MANNEQUIN } from 'scarp/mannequin';
import { quat } from 'scarp/math';
import { spawnModel } from 'scarp/models';
import { spawnCamera, spawnDaylight, spawnFloor } from './common/stage.js';

const raised = (degrees: number) => quat.fromEuler([0, 0, degrees]);
const wave = createClip('Wave', [
  { node: 'right arm', property: 'rotation', times: [0], values: [raised(110)] },
  { node: 'right forearm', property: 'rotation', times: [0, 0.35, 0.7], values: [raised(20), raised(80), raised(20)] },
]);

export default async function setup(app: App): Promise<void> {
  await app.use(animation());
  const { world } = app;
  for (const [place, clip] of ['Idle', 'Run', 'Jump', 'Wave'].entries()) {
    const figure = spawnModel(world, MANNEQUIN, {
      position: [1.4 * place - 2.1, 0, 0],
      rotation: quat.fromEuler([0, 215, 0]),
    });
    world.add(figure, Animator({ clips: [wave] }));
    // Playing another clip later would cross-fade to it.
    playClip(world, figure, clip, { time: 0.2 });
  }
  spawnDaylight(world);
  spawnFloor(world);
  spawnCamera(world, [0, 1.6, 5.5], [0, 1, 0]);
}
