import { Camera, createApp, InstancedMesh, lookAt, Mesh, Terrain, Transform } from 'scarp';
import { Streaming, streaming } from 'scarp/streaming';
import { onTestFinished } from 'vitest';

export function fieldOf(width, height, cellSize, heightOf) {
  const heights = Float32Array.from({ length: width * height }, (_, at) =>
    heightOf((at % width) * cellSize, Math.floor(at / width) * cellSize),
  );
  return { width, height, cellSize: [cellSize, cellSize], heights };
}

/** Gentle hills, none of them a cliff. */
export const hills = (x, z) => 100 + 6 * Math.sin(x / 23) * Math.cos(z / 31);

/** The hills with a round butte at (100, 100): 30 m high, with a wall from 20 m to 30 m out. */
export const butte = (x, z) => hills(x, z) + 3 * Math.max(0, Math.min(10, 30 - Math.hypot(x - 100, z - 100)));

export const square = (x, z, half) => ({ minX: x - half, minZ: z - half, maxX: x + half, maxZ: z + half });

/** An app that streams a terrain, and is disposed when the calling test ends. */
export async function streamedApp(terrain, options = {}) {
  const app = await createApp({ plugins: [streaming({ workers: 1, ...options })] });
  onTestFinished(() => app.dispose());
  const { world } = app;
  const entity = world.spawn(Terrain(terrain));
  return { app, world, terrain: entity, streamed: world.resource(Streaming) };
}

export function spawnCamera(world, position, target) {
  return world.spawn(Transform({ position, rotation: lookAt(position, target) }), Camera());
}

/** The values of every visible `Mesh`, or `InstancedMesh`, each with its position. */
export function drawn(world, component: typeof Mesh | typeof InstancedMesh = Mesh) {
  return Array.from(world.query(component), (entity) => ({
    ...world.get(entity, component),
    position: world.get(entity, Transform).position,
  })).filter(({ visible }) => visible);
}

export const drawnRocks = (world) => drawn(world, InstancedMesh);

/** The heights at which a mesh's triangles cross the vertical through a point, worked out one triangle at a time. */
export function heightsThrough({ positions, indices }, origin, x, z) {
  const heights = [];
  for (let at = 0; at < indices.length; at += 3) {
    const a = 3 * indices[at];
    const b = 3 * indices[at + 1];
    const c = 3 * indices[at + 2];
    const area = (from, to) =>
      (positions[from] + origin[0] - x) * (positions[to + 2] + origin[2] - z) -
      (positions[to] + origin[0] - x) * (positions[from + 2] + origin[2] - z);
    const total = area(a, b) + area(b, c) + area(c, a);
    const [u, v, w] = [area(b, c) / total, area(c, a) / total, area(a, b) / total];
    if (Math.abs(total) < 1e-9 || Math.min(u, v, w) < -1e-9) continue;
    heights.push(origin[1] + u * positions[a + 1] + v * positions[b + 1] + w * positions[c + 1]);
  }
  return heights;
}

export function drawnHeights(world, x, z) {
  return drawn(world).flatMap(({ geometry, position }) => heightsThrough(geometry, position, x, z));
}
