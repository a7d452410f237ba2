import { vec3 } from 'gl-matrix';
import {
  type App,
  Camera,
  CliffPatch,
  DebugLines,
  DirectionalLight,
  type HeightField,
  NavAgent,
  Navigation,
  Sky,
  seededRandom,
  Terrain,
  Transform,
  type Vec3,
  type World,
} from 'scarp';
import { setAtmosphere } from './atmosphere.js';
import { plant } from './biome.js';
import { addCard } from './labels.js';
import { fieldFrom, ramp } from './props/field.js';
import { pawnMesh } from './props/lathe.js';
import type { Scene, SceneOptions } from './scene.js';
import { directionOf, groundOf, spawnFlyingCamera, spawnSun, terrainPlugins } from './setup.js';
import { addCrowd } from './wanderers.js';

const MIDDLE_METRES = 256;
const FLOOR_METRES = 30;
const at = (east: number, up: number, south: number): Vec3 => [
  MIDDLE_METRES + east,
  FLOOR_METRES + up,
  MIDDLE_METRES + south,
];

/** Each host marches to and fro between two camps, across the ways of the others. */
const HOSTS: readonly { name: string; color: Vec3; around: Vec3; toward: Vec3 }[] = [
  { name: 'red', color: [0.55, 0.012, 0.008], around: at(-95, 0, -130), toward: at(30, 0, 135) },
  { name: 'blue', color: [0.008, 0.08, 0.5], around: at(-35, 0, 135), toward: at(110, 0, -120) },
  { name: 'white', color: [0.85, 0.85, 0.85], around: at(-140, 0, 20), toward: at(150, 0, 45) },
  { name: 'green', color: [0.005, 0.25, 0.16], around: at(155, 0, -35), toward: at(-145, 0, -70) },
];
/** No outcrop stands in a camp, or just before the camera. */
const OPEN_PLACES = [...HOSTS.flatMap(({ around, toward }) => [around, toward]), at(-15, 0, 80)];
const OPEN_METRES = 22;
const SHOWN_PATHS = 48;

/** A basin that is walled by cliffs, and strewn with outcrops to find a way round. */
function basin(): HeightField {
  const random = seededRandom(5);
  const outcrops = Array.from({ length: 36 }, (_, cell) => ({
    east: 56 * ((cell % 6) - 2.5 + 0.7 * (random() - 0.5)),
    south: 48 * (Math.floor(cell / 6) - 3.25 + 0.7 * (random() - 0.5)),
    radius: 6 + 7 * random() ** 2,
  })).filter(({ east, south }) => OPEN_PLACES.every((place) => vec3.distance(place, at(east, 0, south)) > OPEN_METRES));
  return fieldFrom(MIDDLE_METRES + 1, 2, (x, z) => {
    const [east, south] = [x - MIDDLE_METRES, z - MIDDLE_METRES];
    const turn = Math.atan2(south, east);
    const out = Math.hypot(east, south) + 9 * Math.sin(7 * turn) + 4 * Math.sin(17 * turn);
    let height =
      10 * ramp(175, 215, out) + 32 * ramp(204, 218, out) + 34 * ramp(0, 12, out - 236 + 14 * Math.sin(11 * turn));
    // The wall falls away to the south, where the low sun comes in.
    height *= ramp(170, -60, south);
    for (const middle of outcrops) {
      const { radius } = middle;
      const beyond = Math.sqrt((east - middle.east) ** 2 + (south - middle.south) ** 2) - radius;
      height = Math.max(height, (1.5 * radius - 1) * ramp(2.5, -2.5, beyond));
    }
    return FLOOR_METRES + height;
  });
}

/** Draws the rest of the way for a few agents. Each corner is one that the search kept. */
function showPaths(world: World): void {
  const agents = world.query(NavAgent);
  for (let index = 0; index < agents.length; index += Math.ceil(agents.length / SHOWN_PATHS)) {
    const way = [world.get(agents[index], Transform).position, ...world.resource(Navigation).pathOf(agents[index])];
    world.resource(DebugLines).polyline(
      way.map(([x, y, z]) => [x, y + 2, z]),
      { color: [1, 0.8, 0.05], width: 1.5 },
    );
  }
}

function showCounts(app: App, root: HTMLElement): void {
  const card = addCard(root);
  app.addSystem('render', 'crowd card', ({ world }) => {
    const [agents, paths] = [world.query(NavAgent).length, app.profiler.counters.get('pathsSolved') ?? 0];
    card.textContent = `${agents.toLocaleString('en')} agents\n${paths.toLocaleString('en')} paths found`;
  });
}

/** Ten thousand agents in four hosts. Each finds its own way by Jump Point Search. */
export function crowd({ cliffs, biome = 'none', agents = 10_000 }: SceneOptions): Scene {
  const switches = { paths: false };
  return {
    switches,
    plugins: terrainPlugins,
    overlay: showCounts,
    async setup(app) {
      const { world } = app;
      world.spawn(Terrain({ source: basin() }));
      plant(world, biome);
      world.spawn(CliffPatch({ style: 'sandstone', depth: 1.2, tileSize: 36, ...cliffs }));
      world.spawn(Sky({ haze: 3, clouds: 0.45 }));
      world.set(spawnSun(world, directionOf(222, 16)), DirectionalLight, {
        intensity: 9,
        color: [1, 0.92, 0.7],
        shadowDistance: 600,
      });
      setAtmosphere(world, { exposure: 0.9, contrast: 1.45, fog: 2e-4, fogTint: [1.25, 1.05, 0.8] });
      world.set(spawnFlyingCamera(world, at(-4, 36, 140), at(0, 0, 20)), Camera, { fieldOfView: 50 });
      await groundOf(app);

      const geometry = pawnMesh();
      for (const [index, { name, color, ...way }] of HOSTS.entries()) {
        const count = Math.floor((agents + index) / HOSTS.length);
        const coats = [{ baseColor: color, roughness: 0.9 }];
        addCrowd(app, { name: `${name} host`, count, ...way, radius: 4, squareMetresEach: 4.5, geometry, coats });
      }
      app.addSystem('late', 'paths', () => switches.paths && showPaths(world));
    },
  };
}
