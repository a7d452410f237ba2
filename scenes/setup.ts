// What the scenes that stand on terrain have in common.
import {
  type App,
  Camera,
  DirectionalLight,
  type Entity,
  FlyCamera,
  Ground,
  type GroundPatch,
  type HeightField,
  lookAt,
  type Plugin,
  type Region,
  Transform,
  type Vec3,
  type World,
} from 'scarp';
import { RADIANS_PER_DEGREE } from 'scarp/math';
import { navigation } from 'scarp/navigation';
import { ChunkFailed, Streaming, streaming } from 'scarp/streaming';
import { vegetation } from 'scarp/vegetation';

const POLL_MS = 10;

export function terrainPlugins(): Plugin[] {
  return [streaming(), navigation(), vegetation()];
}

/** Steps the app, with game time stopped, until `find` finds something. */
async function stepUntil<Found>(app: App, find: () => Found | null): Promise<Found> {
  for (;;) {
    await app.advance(0);
    const found = find();
    if (found) return found;
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
}

/** Steps the app until its `Terrain` has loaded. It gives `Ground.overview`, which is coarse only in a paged world. */
export function groundOf(app: App): Promise<HeightField> {
  return stepUntil(app, () => app.world.resource(Ground).overview);
}

/** Steps the app until the ground has taken the shape that its biome, roads and rivers give it. */
export async function untilShaped(app: App): Promise<void> {
  let outcome: Promise<void> | null = null;
  const ready = app.world.resource(Streaming).whenGroundReady();
  const conclude = (): void => {
    outcome = ready;
  };
  ready.then(conclude, conclude);
  await stepUntil(app, () => outcome);
}

/** Steps the app until the ground of a region has loaded. It throws if that cannot come about. */
export function patchOf(app: App, region: Region): Promise<GroundPatch> {
  const failures = app.world.reader(ChunkFailed);
  return stepUntil(app, () => {
    for (const { error, willRetry } of failures.read()) if (!willRetry) throw error;
    return app.world.resource(Ground).read(region);
  });
}

/** The direction of a compass bearing (0 is -Z, and 90 is +X) raised by `elevation`, both in degrees. */
export function directionOf(bearing: number, elevation = 0): Vec3 {
  const [turn, rise] = [bearing * RADIANS_PER_DEGREE, elevation * RADIANS_PER_DEGREE];
  return [Math.sin(turn) * Math.cos(rise), Math.sin(rise), -Math.cos(turn) * Math.cos(rise)];
}

export function spawnSun(world: World, towardsSun: Vec3): Entity {
  return world.spawn(Transform({ rotation: lookAt(towardsSun, [0, 0, 0]) }), DirectionalLight());
}

export function spawnFlyingCamera(world: World, eye: Vec3, target: Vec3): Entity {
  return world.spawn(Transform({ position: eye, rotation: lookAt(eye, target) }), Camera(), FlyCamera());
}
