// Passes each limit of docs/limits.md on the built package, and prints how each was refused.
// Usage: node tests/limits/exceed.mjs FOLDER, where the folder holds the files that limits.test.ts writes.
import { join } from 'node:path';
import {
  boxMesh,
  Camera,
  createApp,
  INSTANCE,
  InstancedMesh,
  Mesh,
  NavAgent,
  sphereMesh,
  Terrain,
  Transform,
  World,
} from 'scarp';
import { bakeWorld } from 'scarp/bake';
import { exportCliffs, loadCliffStyle } from 'scarp/cliffs';
import { inspectFile, loadMeshes } from 'scarp/formats';
import { NavGrid, readGridMap, readScenario } from 'scarp/navigation';
import { rendering } from 'scarp/render';
import { streaming } from 'scarp/streaming';
import { generateTerrain } from 'scarp/terrain';

const inFolder = (name) => join(process.argv[2], name);
const inspecting = (name) => () => inspectFile(inFolder(name));
const fieldOf = (width, height) => ({ width, height, cellSize: [1, 1], heights: new Float32Array(width * height) });

async function settling(plugin, ...components) {
  const app = await createApp({ plugins: [plugin] });
  app.world.spawn(Transform(), Camera());
  app.world.spawn(Transform(), ...components);
  await app.settle().finally(() => app.dispose());
}

const drawing = (component) => settling(rendering({ driver: 'none', size: [8, 8], quality: 'low' }), component);
const streamingFrom = (name) => () => settling(streaming(), Terrain({ source: inFolder(name) }));

const CASES = {
  'heightmap side': inspecting('wide.asc'),
  'image side': inspecting('wide.png'),
  'sky side': inspecting('wide.hdr'),
  'file size': inspecting('long.glb'),
  'JPEG pixels': () => loadCliffStyle({ mask: inFolder('wide.jpg') }),
  'OBJ bytes': inspecting('long.obj'),
  'OBJ lines': inspecting('lines.obj'),
  'OBJ triangles': inspecting('triangles.obj'),
  'OBJ concave corners': inspecting('star.obj'),
  'glTF bytes': inspecting('long.gltf'),
  'morphed vertices': inspecting('morphs.gltf'),
  'copied vertices': () => loadMeshes(inFolder('copies.gltf')),
  'grid map side': () => readGridMap('type octile\nheight 1\nwidth 8193\nmap\n.'),
  'scenario characters': () => readScenario(new Uint8Array(2 ** 27 + 1)),
  'scenario lines': () => readScenario('\n'.repeat(1e7)),
  'generated side': () => generateTerrain({ size: 16_386 }),
  'generated extent': () => generateTerrain({ size: 1026, cellSize: 64 }),
  'baked side': () => bakeWorld(fieldOf(16_386, 2), { out: inFolder('baked') }),
  'tileset side': streamingFrom('wide.json'),
  'tileset depth': streamingFrom('deep.json'),
  'exported terrain': async () => exportCliffs(fieldOf(3200, 3200), await loadCliffStyle({ method: 'strata' })),
  'cliff triangles': async () =>
    exportCliffs(fieldOf(200, 200), await loadCliffStyle({ method: 'strata', minSlope: 0, depth: 0.001 })),
  'shape segments': () => sphereMesh({ segments: 1025 }),
  'navigation grid': () => new NavGrid({ width: 8193, height: 8192 }),
  'agent radius': () => new World().spawn(Transform(), NavAgent({ radius: 51 })),
  'picture side': () => createApp({ plugins: [rendering({ driver: 'none', size: [8193, 1] })] }),
  'surface parameters': () =>
    drawing(Mesh({ geometry: boxMesh(), material: { surface: { wgsl: '', parameters: Array(33).fill(0) } } })),
  'mesh bytes': () => drawing(Mesh({ geometry: { ...boxMesh(), indices: new Uint32Array(2 ** 26 + 2) } })),
  instances: () => {
    const shapes = [{ levels: [{ mesh: boxMesh(), error: 0 }] }];
    return drawing(InstancedMesh({ shapes, instances: new Float32Array(2_396_746 * INSTANCE.stride) }));
  },
  entities: () => {
    const world = new World();
    for (;;) world.spawn();
  },
};

const outcomes = {};
for (const [name, exceed] of Object.entries(CASES)) {
  try {
    await exceed();
    outcomes[name] = 'accepted';
  } catch (error) {
    outcomes[name] = `${error.name} ${error.code}: ${error.message}`;
  }
  globalThis.gc();
}
console.log(JSON.stringify(outcomes));
