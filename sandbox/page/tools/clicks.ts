// What a click on the picture can do.
import { cylinderMesh, type EntityHandle, Input, Mesh, Terrain, Transform } from 'scarp';
import { pick, screenRay } from 'scarp/camera';
import { sendCrowd } from 'scarp/scenes';
import { Streaming } from 'scarp/streaming';
import type { Sandbox } from '../sandbox.js';

const BEACON_HEIGHT_METRES = 8;

/** Returns what stops it. */
export function onClick({ app, world }: Sandbox, act: () => void): () => void {
  const input = world.resource(Input);
  input.bind({ 'sandbox.click': ['Click'] });
  return app.addSystem('update', 'sandbox.click', () => {
    if (input.pressed('sandbox.click')) act();
  });
}

/** Makes the action that plants a beacon on the ground under the pointer, and sends the agents to it. */
export function crowdSender(sandbox: Sandbox): () => void {
  const { world } = sandbox;
  const geometry = cylinderMesh({ radius: 0.15, height: BEACON_HEIGHT_METRES, segments: 8 });
  let beacon: EntityHandle | undefined;
  return () => {
    const hit = world.resource(Streaming).raycast(screenRay(world, sandbox.camera, world.resource(Input).pointer));
    if (!hit) return;
    const [x, y, z] = hit.point;
    beacon ??= world.handle(
      world.spawn(Transform(), Mesh({ geometry, material: { baseColor: [0, 0, 0], emissive: [0.6, 5, 7] } })),
    );
    world.set(beacon, Transform, { position: [x, y + BEACON_HEIGHT_METRES / 2, z] });
    sendCrowd(world, hit.point);
  };
}

/** Selects what is under the pointer. Bare ground stands for the `Terrain`, and rock for its `CliffPatch`. */
export function selectUnderPointer(sandbox: Sandbox): void {
  const { world, camera, patches } = sandbox;
  const hit = pick(world, camera, world.resource(Input).pointer);
  const [terrain] = world.query(Terrain);
  const entity = hit && (hit.entity ?? (hit.surface === 'terrain' ? terrain : (patches[0] ?? terrain)));
  sandbox.selected = entity == null ? undefined : world.handle(entity);
}
