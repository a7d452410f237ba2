// A model that is loaded once and spawned many times. This OBJ is in its URL; a glTF file's path works the same.
import type { App } from 'scarp';
import { quat } from 'scarp/math';
import { loadModel, spawnModel } from 'scarp/models';
import { spawnCamera, spawnDaylight, spawnFloor } from './common/stage.js';

/** Each vertex has a position and a colour. */
const OBELISK = `
v -0.4 0 0.4 0.5 0.3 0.2
v 0.4 0 0.4 0.5 0.3 0.2
v 0.4 0 -0.4 0.5 0.3 0.2
v -0.4 0 -0.4 0.5 0.3 0.2
v -0.25 3 0.25 0.9 0.75 0.5
v 0.25 3 0.25 0.9 0.75 0.5
v 0.25 3 -0.25 0.9 0.75 0.5
v -0.25 3 -0.25 0.9 0.75 0.5
v 0 3.5 0 1 0.8 0.2
f 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8
f 5 6 9\nf 6 7 9\nf 7 8 9\nf 8 5 9
`;

export default async function setup({ world }: App): Promise<void> {
  const obelisk = await loadModel(`data:model/obj,${encodeURIComponent(OBELISK)}`);
  for (let degrees = 0; degrees < 360; degrees += 30) {
    const rotation = quat.fromEuler([0, degrees, 0]);
    spawnModel(world, obelisk, { position: quat.rotate(rotation, [0, 0, 5]), rotation });
  }
  spawnDaylight(world);
  spawnFloor(world);
  spawnCamera(world, [3, 6.5, 13], [0, 1, 0]);
}
