import {
  Camera,
  CliffPatch,
  DirectionalLight,
  lookAt,
  NavAgent,
  ReflectionProbeVolume,
  Sky,
  Terrain,
  Transform,
} from 'scarp';
import { navigation } from 'scarp/navigation';
import { streaming } from 'scarp/streaming';

const SIDE = 33;

/** A red floor, a 30 m step in it, and one agent with a short walk to make. */
export default async function setup(app) {
  await app.use(streaming());
  await app.use(navigation());
  const { world } = app;
  const heights = Float32Array.from({ length: SIDE * SIDE }, (_, i) =>
    Math.min(30, Math.max(0, 10 * (10 - Math.floor(i / SIDE)))),
  );
  const source = { width: SIDE, height: SIDE, cellSize: [4, 4], heights };
  world.spawn(Terrain({ source, material: { baseColor: [0.5, 0.02, 0.02], roughness: 0.9 } }));
  world.spawn(CliffPatch());
  world.spawn(Sky({ color: [0.2, 0.4, 1] }));
  world.spawn(Transform({ rotation: lookAt([1, 1, 1], [0, 0, 0]) }), DirectionalLight());
  world.spawn(Transform({ position: [64, 10, 120], rotation: lookAt([64, 10, 120], [64, 15, 40]) }), Camera());
  world.spawn(Transform({ position: [64, 10, 80] }), ReflectionProbeVolume({ size: [60, 30, 60] }));
  world.spawn(Transform({ position: [60, 0, 100] }), NavAgent({ target: [63, 0, 100] }));
}
