// One bare step in a height field of your own, dressed in three styles of cliff.
import { type App, CliffPatch, type HeightField, Terrain, Transform } from 'scarp';
import { smoothstep } from 'scarp/math';
import { streaming } from 'scarp/streaming';
import { spawnCamera, spawnDaylight } from './common/stage.js';

const SIDE = 129;
const CELL_METRES = 2;

const mesa: HeightField = {
  width: SIDE,
  height: SIDE,
  cellSize: [CELL_METRES, CELL_METRES],
  heights: Float32Array.from({ length: SIDE * SIDE }, (_, at) => {
    const [x, z] = [(at % SIDE) * CELL_METRES, Math.floor(at / SIDE) * CELL_METRES];
    return 36 * smoothstep(130, 114, z + 6 * Math.sin(x / 13));
  }),
};

export default async function setup(app: App): Promise<void> {
  await app.use(streaming());
  const { world } = app;
  world.spawn(Terrain({ source: mesa }));
  // A patch with no size covers everything, and a smaller one wins over it.
  world.spawn(CliffPatch({ style: 'granite' }));
  world.spawn(Transform({ position: [50, 0, 120] }), CliffPatch({ size: [100, 100], style: 'sandstone' }));
  world.spawn(Transform({ position: [206, 0, 120] }), CliffPatch({ size: [100, 100], style: 'basalt' }));
  spawnDaylight(world);
  spawnCamera(world, [128, 18, 235], [128, 20, 120]);
}
