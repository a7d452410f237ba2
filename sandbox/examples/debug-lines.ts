// Lines for one frame at a time: the arc of a throw, where it lands, and a box round the ball.
import { type App, DebugLines, Mesh, sphereMesh, Transform, type Vec3 } from 'scarp';
import { vec3 } from 'scarp/math';
import { spawnCamera, spawnDaylight, spawnFloor } from './common/stage.js';

const arcAt = (share: number): Vec3 => [8 * share - 4, 0.4 + 12 * share * (1 - share), 0];

export default function setup(app: App): void {
  const { world } = app;
  const ball = world.spawn(
    Transform(),
    Mesh({ geometry: sphereMesh({ radius: 0.4 }), material: { baseColor: [0.7, 0.05, 0.03] } }),
  );
  const lines = world.resource(DebugLines);
  const arc = Array.from({ length: 41 }, (_, step) => arcAt(step / 40));
  app.addSystem('update', 'throw', ({ time }) => {
    const position = arcAt((0.2 + time / 3) % 1);
    world.set(ball, Transform, { position });
    lines.polyline(arc, { color: [1, 0.8, 0.1], width: 3 });
    lines.circle([4, 0, 0], 0.8, { color: [0.1, 1, 0.3], width: 4 });
    lines.box(vec3.subtract(position, [0.4, 0.4, 0.4]), vec3.add(position, [0.4, 0.4, 0.4]), { onTop: true });
  });
  spawnDaylight(world);
  spawnFloor(world);
  spawnCamera(world, [2.5, 5, 8], [0, 1.3, 0]);
}
