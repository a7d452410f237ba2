import {
  type App,
  CliffPatch,
  DirectionalLight,
  Ground,
  type GroundGrid,
  lookAt,
  Sky,
  Terrain,
  Transform,
  type Vec3,
  Water,
} from 'scarp';

/** Where the hero stands at first, and its heading in degrees: 0 is -Z, and 90 is +X. */
export interface Start {
  readonly position: Vec3;
  readonly heading: number;
}

const PLACES_A_SIDE = 128;
/** Fallen rocks lie at the foot of a cliff, so the start keeps back from it. */
const OPEN_METRES = 45;
const CLIFF_METRES = 110;
/** The y of the normal of ground that counts as level. */
const LEVEL = 0.99;

export async function addLand(app: App): Promise<Start> {
  const { world } = app;
  // With no source, a canyon is generated. For a heightmap in public/, give the metres between its samples and the heights of
  // its black and its white: Terrain({ source: 'heights.png', cellSize: 2, heightRange: [0, 300] }).
  world.spawn(Terrain({ seed: 3, size: 257, wetness: 0.4 }));
  // Or 'granite', or 'basalt'.
  world.spawn(CliffPatch({ style: 'sandstone' }));
  // The river. It covers all that lies below its height.
  world.spawn(Transform({ position: [0, 0, 0] }), Water());
  world.spawn(Sky());
  await app.settle();

  const start = findStart(app);
  // High behind the hero, from where it reaches the floor of a canyon.
  const bearing = ((start.heading - 160) * Math.PI) / 180;
  world.spawn(
    Transform({ rotation: lookAt([Math.sin(bearing), 1.2, -Math.cos(bearing)], [0, 0, 0]) }),
    DirectionalLight(),
  );
  return start;
}

/** Clear, level ground near a tall cliff, looking along it. */
function findStart({ world }: App): Start {
  const ground = world.resource(Ground);
  if (!ground.extent) throw new Error('The terrain has no heights: leave its loadGround on.');
  const { maxX, maxZ } = ground.extent;
  const { width, height, cellSize } = ground.grid as GroundGrid;
  let start: Start = { position: [maxX / 2, ground.heightAt(maxX / 2, maxZ / 2) || 0, maxZ / 2], heading: 0 };
  let best = 0;
  for (let place = 0; place < PLACES_A_SIDE ** 2; place++) {
    // The rim of the map is left out, since the world ends there.
    const x = cellSize[0] * Math.round(width * (0.2 + (0.6 * (place % PLACES_A_SIDE)) / PLACES_A_SIDE));
    const z = cellSize[1] * Math.round(height * (0.2 + (0.6 * place) / PLACES_A_SIDE ** 2));
    if (ground.isObstructed(x, z) || (ground.normalAt(x, z)?.[1] ?? 0) < LEVEL) continue;
    const y = ground.heightAt(x, z);
    for (let bearing = 0; bearing < 360; bearing += 45) {
      const [east, north] = [Math.sin((bearing * Math.PI) / 180), Math.cos((bearing * Math.PI) / 180)];
      const riseAt = (metres: number): number => ground.heightAt(x + metres * east, z - metres * north) - y;
      const score = riseAt(CLIFF_METRES) / (2 + Math.abs(riseAt(OPEN_METRES)));
      if (score > best) [start, best] = [{ position: [x, y, z], heading: bearing - 80 }, score];
    }
  }
  return start;
}
