import {
  type App,
  Camera,
  CliffPatch,
  DebugLines,
  DirectionalLight,
  FlyCamera,
  lookAt,
  Sky,
  Terrain,
  Transform,
  type Vec2,
  type Vec3,
  Water,
} from 'scarp';
import { type ChunkSquare, type StreamedWorld, Streaming, streaming } from 'scarp/streaming';
import { describeCanyon } from 'scarp/terrain';
import { setAtmosphere } from './atmosphere.js';
import { addCard } from './labels.js';
import type { Scene, SceneOptions } from './scene.js';
import { directionOf, groundOf, spawnSun } from './stagecraft.js';

/** 8 km across. */
const WORLD = { seed: 3, size: 1025, cellSize: 8 };
const FLIGHT = {
  middle: [4096, 4096] as Vec2,
  radii: [600, 2600] as Vec2,
  altitude: 620,
  lapSeconds: 150,
  start: 0.06,
};
const MEBIBYTE = 2 ** 20;
const TIGHT_BYTES = 12 * MEBIBYTE;

/** Linear, finest first. */
const LEVEL_COLORS: readonly Vec3[] = [
  [0.05, 1, 0.1],
  [0, 0.8, 1],
  [1, 0.85, 0],
  [1, 0.05, 0.7],
  [0.3, 0.2, 1],
  [1, 1, 1],
];
const OUTLINE_STEPS = 48;
/** As shares of a chunk's side. An outline is drawn in so that its neighbour's shows too, and up to clear coarse ground. */
const OUTLINE = { inset: 0.012, lift: 0.012 };

function flightPoint(laps: number, y: number): Vec3 {
  const turn = 2 * Math.PI * laps;
  return [FLIGHT.middle[0] + FLIGHT.radii[0] * Math.cos(turn), y, FLIGHT.middle[1] + FLIGHT.radii[1] * Math.sin(turn)];
}

/** A chunk's edge, draped over the ground and the water. */
function outlineOf({ region: { minX, minZ, maxX } }: ChunkSquare, streamed: StreamedWorld, waterLevel: number): Vec3[] {
  const side = maxX - minX;
  const along = (step: number): number => {
    const share = Math.min(Math.max(1.5 - Math.abs(((step / OUTLINE_STEPS + 0.5) % 4) - 2), 0), 1);
    return side * (OUTLINE.inset + share * (1 - 2 * OUTLINE.inset));
  };
  return Array.from({ length: 4 * OUTLINE_STEPS + 1 }, (_, step) => {
    const [x, z] = [minX + along(step), minZ + along(step + OUTLINE_STEPS)];
    return [x, Math.max(streamed.heightAt(x, z), waterLevel) + side * OUTLINE.lift, z];
  });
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
    meter.value = residentBytes / streamed.settings.residentBytes;
    totals.textContent = [
      `${(residentBytes / MEBIBYTE).toFixed(1)} of ${streamed.settings.residentBytes / MEBIBYTE} MiB`,
      `${loaded} of ${wanted} chunks, ${requestsInFlight} on the way`,
      `Error: ${errorPixels.toFixed(1)} pixels`,
    ].join('\n');
  });
}

/** A flight over a large generated world, with each chunk outlined in the colour of its level. */
export function streamingFlight({ cliffs }: SceneOptions): Scene {
  const switches = { flight: true, 'chunk bounds': true, 'tight budget': false };
  return {
    switches,
    plugins: () => [streaming()],
    overlay: showBudget,
    async setup(app) {
      const { world } = app;
      const streamed = world.resource(Streaming);
      const { waterLevel } = describeCanyon(WORLD);
      world.spawn(Terrain(WORLD));
      world.spawn(CliffPatch({ style: 'sandstone', ...cliffs }));
      world.spawn(Transform({ position: [0, waterLevel, 0] }), Water());
      world.spawn(Sky({ haze: 3, clouds: 0.4 }));
      world.set(spawnSun(world, directionOf(285, 17)), DirectionalLight, { intensity: 8 });
      setAtmosphere(world, { contrast: 1.4, fog: 2.6e-4, fogHeight: 900 });
      const camera = world.spawn(Transform(), Camera({ fieldOfView: 55 }), FlyCamera({ speed: 150 }));

      let laps = FLIGHT.start;
      const fly = ({ dt }: { dt: number }): void => {
        if (!switches.flight) return;
        laps += dt / FLIGHT.lapSeconds;
        const position = flightPoint(laps, FLIGHT.altitude);
        world.set(camera, Transform, { position, rotation: lookAt(position, flightPoint(laps + 0.1, 100)) });
      };
      app.addSystem('late', 'flight', fly, { before: ['streaming'] });
      await groundOf(app);

      const roomyBytes = streamed.settings.residentBytes;
      const outlines = new WeakMap<ChunkSquare, Vec3[]>();
      app.addSystem('late', 'chunk bounds', () => {
        streamed.settings.residentBytes = switches['tight budget'] ? TIGHT_BYTES : roomyBytes;
        if (!switches['chunk bounds']) return;
        for (const chunk of streamed.drawnChunks()) {
          const outline = outlines.get(chunk) ?? outlineOf(chunk, streamed, waterLevel);
          outlines.set(chunk, outline);
          world.resource(DebugLines).polyline(outline, { color: LEVEL_COLORS[chunk.level], width: 1.5 });
        }
      });
    },
  };
}
