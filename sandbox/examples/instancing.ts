// Twenty thousand pebbles as one entity, culled on the GPU, each with a level of detail (LOD) to suit its distance.
import { type App, INSTANCE, InstancedMesh, seededRandom, sphereMesh, Transform } from 'scarp';
import { quat } from 'scarp/math';
import { spawnCamera, spawnDaylight, spawnFloor } from './common/stage.js';

const COUNT = 20_000;

/** Finest first. An error is how far a level strays from the whole shape. */
const pebble = {
  levels: [20, 10, 5].map((segments, level) => ({
    mesh: sphereMesh({ segments }),
    error: level && 0.5 * (1 - Math.cos(Math.PI / segments)),
  })),
};

export default function setup({ world }: App): void {
  const random = seededRandom(1);
  const instances = new Float32Array(COUNT * INSTANCE.stride);
  for (let at = 0; at < instances.length; at += INSTANCE.stride) {
    const [size, shade] = [0.25 + 0.6 * random() ** 3, 0.1 + 0.4 * random()];
    instances.set([50 * random() - 25, 0.2 * size * random(), -50 * random()], at + INSTANCE.position);
    instances.set(quat.fromEuler([30 * random(), 360 * random(), 0]), at + INSTANCE.rotation);
    instances.set([size, 0.45 * size, 0.75 * size], at + INSTANCE.scale);
    instances.set([shade * (1 + 0.3 * random()), shade, shade * (1 - 0.25 * random())], at + INSTANCE.tint);
  }
  world.spawn(Transform(), InstancedMesh({ shapes: [pebble], instances, material: { roughness: 0.4 } }));
  spawnDaylight(world);
  spawnFloor(world);
  spawnCamera(world, [0, 2.4, -1], [0, 0, -7]);
}
