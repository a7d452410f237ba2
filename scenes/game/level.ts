import {
  Biome,
  CliffPatch,
  DirectionalLight,
  type HeightField,
  lookAt,
  Sky,
  Terrain,
  Transform,
  type Vec3,
  Water,
  type World,
} from 'scarp';
import type { BiomeSpec, Rule } from 'scarp/vegetation';
import { setAtmosphere } from '../atmosphere.js';

/** North is up. `#` is rock, `R` the runner, `B` a beacon and `D` a drone. */
const MAP = [
  '####################',
  '####################',
  '#######.B.##########',
  '###B.##..D..###.B###',
  '##....#..##.......##',
  '###.#....###.##D.###',
  '###.##.#..##.###.###',
  '##..##.#.D.B.###..##',
  '##B....#..##......##',
  '##..##....##.###.B##',
  '###.D###.....###..##',
  '###..###..##.....D##',
  '####......##.##..###',
  '###B.##.D....##..###',
  '###..##..B......B###',
  '########.R..########',
  '########...#########',
  '####################',
  '####################',
  '####################',
];
const TILE_METRES = 16;
const CELL_METRES = 2;
const SIDE_METRES = MAP.length * TILE_METRES;
/** Each cliff's distance back from the floor, and its height, in metres. Benches lie between them. */
const CLIFFS = [
  [0, 20],
  [7, 20],
  [17, 24],
  [30, 16],
];

/** The middle of each tile that holds one of these marks. */
export function placesOf(marks: string): Vec3[] {
  return MAP.flatMap((row, z) =>
    [...row].flatMap((mark, x): Vec3[] =>
      marks.includes(mark) ? [[(x + 0.5) * TILE_METRES, 0, (z + 0.5) * TILE_METRES]] : [],
    ),
  );
}

function swell(x: number, z: number): number {
  return Math.sin(x + 1.7 * Math.sin(0.8 * z)) * Math.sin(z + 1.3 * Math.sin(0.7 * x));
}

function canyonField(): HeightField {
  const open = placesOf('.RBD');
  const side = SIDE_METRES / CELL_METRES + 1;
  const heights = Float32Array.from({ length: side * side }, (_, at) => {
    const [x, z] = [(at % side) * CELL_METRES, Math.floor(at / side) * CELL_METRES];
    // A soft minimum of the distances to open tiles rounds the map's corners off.
    const nearness = open.reduce(
      (sum, tile) => sum + Math.exp(-Math.sqrt((x - tile[0]) ** 2 + (z - tile[2]) ** 2) / 3),
      0,
    );
    const intoRock = -3 * Math.log(nearness) - 7.5 + 1.5 * swell(x / 9, z / 9);
    const rock = CLIFFS.reduce(
      (sum, [back, height]) => sum + height * Math.min(Math.max((intoRock - back) / 3.5, 0), 1),
      0,
    );
    const floor = 0.16 + 0.28 * swell(x / 13, z / 17) + 0.08 * Math.max(intoRock + 4, 0);
    return floor + rock * (1 + 0.25 * swell(x / 40, z / 35));
  });
  return { width: side, height: side, cellSize: [CELL_METRES, CELL_METRES], heights };
}

const clumpsOnFloor = (seed: number): Rule => ({
  height: [null, 1.2],
  patches: { size: 5, cover: 0.25, edge: 0.3, seed },
});

/** Stones and plants, all too low to stop the runner. */
const FLOOR: BiomeSpec = {
  plants: {
    stones: { form: 'stones', height: [0.05, 0.3], density: 5000, tint: [1.5, 1, 0.75], where: clumpsOnFloor(1) },
    yucca: { form: 'yucca', height: [0.25, 0.7], density: 3000, where: clumpsOnFloor(2) },
  },
};

/** The canyon at dusk, after rain. */
export function spawnLevel(world: World): void {
  const field = canyonField();
  world.spawn(Terrain({ source: field, wetness: 0.75 }));
  world.spawn(CliffPatch({ style: 'sandstone', depth: 1, tileSize: 28 }));
  world.spawn(Transform(), Water({ ripples: 0.06 }));
  world.spawn(Sky({ haze: 2, clouds: 0.62, intensity: 0.7 }));
  world.spawn(Transform({ rotation: lookAt([-0.4, 0.05, 0.9], [0, 0, 0]) }), DirectionalLight({ shadowDistance: 400 }));
  world.spawn(Biome({ source: FLOOR }));
  setAtmosphere(world, {
    exposure: 2.9,
    contrast: 1.4,
    bloom: 0.14,
    fog: 0.0018,
    fogTint: [0.8, 0.95, 1.25],
    fogHeight: 40,
  });
}
