import {
  type App,
  Camera,
  CliffPatch,
  DebugLines,
  type DebugPen,
  DirectionalLight,
  FlyCamera,
  lookAt,
  Sky,
  Terrain,
  Transform,
  type Vec3,
  Water,
} from 'scarp';
import { type ChunkSquare, Streaming, streaming } from 'scarp/streaming';
import { describeCanyon } from 'scarp/terrain';
import { vegetation } from 'scarp/vegetation';
import { setAtmosphere } from './atmosphere.js';
import { plant } from './biome.js';
import { addCard } from './labels.js';
import type { Scene, SceneOptions } from './scene.js';
import { directionOf, groundOf, spawnSun } from './setup.js';

/** 8 km across. */
const WORLD = { seed: 3, size: 1025, cellSize: 8 };
/** An ellipse over the river, in metres, with three dives in each lap. `start` is in laps. */
const FLIGHT = { middle: [4350, 4400], radii: [800, 2500], altitudes: [680, 430], lapSeconds: 150, start: 0.86 };
const MEBIBYTE = 2 ** 20;
const TIGHT_BYTES = 6 * MEBIBYTE;

/** Linear, finest first. */
const LEVEL_COLORS: readonly Vec3[] = [
  [0.05, 1, 0.1],
  [0, 0.8, 1],
  [1, 0.85, 0],
  [1, 0.05, 0.7],
  [0.3, 0.2, 1],
  [1, 1, 1],
];
/** Chunks are outlined on one level, just over the plateau, where the quadtree reads best. */
const LID_METRES = 385;
/** As a share of a chunk's side. Each outline is drawn in, so that its neighbour's shows too. */
const INSET = 0.008;

function flightPoint(laps: number, y: number): Vec3 {
  const turn = 2 * Math.PI * laps;
  return [FLIGHT.middle[0] + FLIGHT.radii[0] * Math.cos(turn), y, FLIGHT.middle[1] - FLIGHT.radii[1] * Math.sin(turn)];
}

/** A square over a chunk, on posts that run down into the ground. */
function outline(lines: DebugPen, { level, region: { minX, minZ, maxX, maxZ } }: ChunkSquare): void {
  const inset = INSET * (maxX - minX);
  const color = LEVEL_COLORS[level];
  const min: Vec3 = [minX + inset, LID_METRES, minZ + inset];
  const max: Vec3 = [maxX - inset, LID_METRES, maxZ - inset];
  lines.box(min, max, { color, width: 1.2 });
  lines.box([min[0], -LID_METRES, min[2]], max, { color: [...color, 0.3], width: 1 });
}

function showBudget(app: App, root: HTMLElement): void {
  const streamed = app.world.resource(Streaming);
  const card = addCard(root, { minWidth: '200px' });
  const rows = LEVEL_COLORS.map((color) => {
    const row = card.appendChild(document.createElement('div'));
    row.style.cssText = `border-left: 12px solid color(srgb-linear ${color.join(' ')}); padding-left: 6px; margin: 2px 0`;
    return row;
  });
  const meter = card.appendChild(document.createElement('progress'));
  meter.style.cssText = 'display: block; width: 100%; margin-top: 6px';
  const totals = card.appendChild(document.createElement('div'));
  app.addSystem('render', 'budget card', () => {
    const chunks = streamed.drawnChunks();
    for (const [level, row] of rows.entries()) {
      row.textContent = `Level ${level}: ${chunks.filter((chunk) => chunk.level === level).length} drawn`;
    }
    const { residentBytes, errorPixels, loaded, wanted, requestsInFlight } = streamed.progress;
    meter.value = residentBytes / streamed.settings.maxResidentBytes;
    totals.textContent = [
      `${(residentBytes / MEBIBYTE).toFixed(1)} of ${streamed.settings.maxResidentBytes / MEBIBYTE} MiB`,
      `${loaded} of ${wanted} chunks, ${requestsInFlight} on the way`,
      `Error: ${errorPixels.toFixed(1)} pixels`,
    ].join('\n');
  });
}

/** A flight over a large generated world, with each chunk outlined in the colour of its level. */
export function streamingFlight({ cliffs, biome = 'none' }: SceneOptions): Scene {
  const switches = { flight: true, 'chunk bounds': true, 'tight budget': false };
  return {
    switches,
    plugins: () => [streaming(), vegetation()],
    overlay: showBudget,
    async setup(app) {
      const { world } = app;
      const streamed = world.resource(Streaming);
      const { waterLevel } = describeCanyon(WORLD);
      world.spawn(Terrain(WORLD));
      plant(world, biome);
      world.spawn(CliffPatch({ style: 'sandstone', ...cliffs }));
      world.spawn(Transform({ position: [0, waterLevel, 0] }), Water());
      world.spawn(Sky({ haze: 3, clouds: 0.4, groundColor: [0.4, 0.25, 0.15] }));
      world.set(spawnSun(world, directionOf(215, 12)), DirectionalLight, { intensity: 9, color: [1, 0.95, 0.7] });
      setAtmosphere(world, { exposure: 0.92, contrast: 1.45, fog: 1.3e-4, fogHeight: 500, fogTint: [1.25, 1.05, 0.8] });
      const camera = world.spawn(Transform(), Camera({ fieldOfView: 52 }), FlyCamera({ speed: 150 }));

      let laps = FLIGHT.start;
      const fly = ({ dt }: { dt: number }): void => {
        if (!switches.flight) return;
        laps += dt / FLIGHT.lapSeconds;
        const [high, low] = FLIGHT.altitudes;
        const position = flightPoint(laps, high + (low - high) * Math.sin(3 * Math.PI * (laps - FLIGHT.start)) ** 2);
        world.set(camera, Transform, { position, rotation: lookAt(position, flightPoint(laps + 0.11, 40)) });
      };
      app.addSystem('late', 'flight', fly, { before: ['streaming'] });
      await groundOf(app);

      const roomyBytes = streamed.settings.maxResidentBytes;
      app.addSystem('late', 'chunk bounds', () => {
        streamed.settings.maxResidentBytes = switches['tight budget'] ? TIGHT_BYTES : roomyBytes;
        if (!switches['chunk bounds']) return;
        for (const chunk of streamed.drawnChunks()) outline(world.resource(DebugLines), chunk);
      });
    },
  };
}
