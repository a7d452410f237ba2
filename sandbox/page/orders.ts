import { type App, Camera, cylinderMesh, Input, Mesh, Transform } from 'scarp';
import { screenRay } from 'scarp/camera';
import { Streaming } from 'scarp/streaming';
import { sendCrowd } from '../scenes/wanderers.js';

const BEACON_HEIGHT_METRES = 8;

/** A click on the ground plants a beacon there, and sends the agents to it. */
export function takeOrders(app: App): void {
  const { world } = app;
  const input = world.resource(Input);
  const geometry = cylinderMesh({ radius: 0.15, height: BEACON_HEIGHT_METRES, segments: 8 });
  const beacon = world.spawn(
    Transform(),
    Mesh({ geometry, material: { baseColor: [0, 0, 0], emissive: [0.6, 5, 7] }, visible: false }),
  );
  input.bind({ 'sandbox.send': ['Click'] });
  app.addSystem('update', 'sandbox.orders', () => {
    if (!input.pressed('sandbox.send')) return;
    const hit = world.resource(Streaming).raycast(screenRay(world, world.query(Camera)[0], input.pointer));
    if (!hit) return;
    const [x, y, z] = hit.point;
    world.set(beacon, Transform, { position: [x, y + BEACON_HEIGHT_METRES / 2, z] });
    world.set(beacon, Mesh, { visible: true });
    sendCrowd(world, hit.point);
  });
}
