// Decals: a painted target that folds over a step, a puddle that mirrors, and a scorch on a wall.
import { type App, boxMesh, Decal, Mesh, type Pixels, Transform } from 'scarp';
import { decals } from 'scarp/decals';
import { spawnCamera, spawnDaylight, spawnFloor } from './common/stage.js';

/** A white image, whose alpha follows from the distance and the bearing from its middle. */
function stamp(alphaAt: (radius: number, bearing: number) => number): Pixels {
  const data = new Uint8Array(4 * 128 * 128).fill(255);
  for (let texel = 0; texel < 128 * 128; texel++) {
    const [x, y] = [(texel % 128) / 63.5 - 1, Math.floor(texel / 128) / 63.5 - 1];
    data[4 * texel + 3] = 255 * Math.min(Math.max(alphaAt(Math.hypot(x, y), Math.atan2(y, x)), 0), 1);
  }
  return { width: 128, height: 128, data };
}

export default async function setup(app: App): Promise<void> {
  await app.use(decals());
  const { world } = app;
  spawnDaylight(world);
  spawnFloor(world, { baseColor: [0.25, 0.24, 0.22], roughness: 0.9 });
  const plaster = Mesh({ geometry: boxMesh(), material: { baseColor: [0.6, 0.55, 0.45], roughness: 0.9 } });
  world.spawn(Transform({ position: [0, 1.5, -2.5], scale: [6, 3, 0.4] }), plaster);
  world.spawn(Transform({ position: [-2, 0.15, -0.8], scale: [2, 0.3, 1.6] }), plaster);

  const rings = { image: stamp((radius) => (radius < 0.98 ? 6 * Math.cos(5 * Math.PI * radius) : 0)) };
  const blot = {
    image: stamp(
      (radius, bearing) => 5 * (0.75 + 0.12 * Math.sin(3 * bearing) + 0.07 * Math.sin(7 * bearing) - radius),
    ),
  };
  world.spawn(
    Transform({ position: [-1.2, 0, 0] }),
    Decal({ size: [2.6, 1, 2.6], material: { baseColor: [0.7, 0.05, 0.03], baseColorTexture: rings, roughness: 0.6 } }),
  );
  world.spawn(
    Transform({ position: [1, 0, 0.2] }),
    Decal({
      size: [3, 0.2, 2],
      order: 1,
      material: { baseColor: [0.03, 0.03, 0.03], baseColorTexture: blot, roughness: 0.03 },
    }),
  );
  // A quarter turn about X points its Y axis out of the wall.
  world.spawn(
    Transform({ position: [1.2, 1.4, -2.3], rotation: [Math.SQRT1_2, 0, 0, Math.SQRT1_2] }),
    Decal({
      size: [2, 0.3, 2],
      opacity: 0.9,
      material: { baseColor: [0.02, 0.015, 0.01], baseColorTexture: blot, roughness: 1 },
    }),
  );
  spawnCamera(world, [1.5, 2.4, 5.5], [0, 0.6, -0.5]);
}
