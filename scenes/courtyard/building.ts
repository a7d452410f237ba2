// A court that runs along Z: two storeys of arcades down its sides, a gate at -Z, and a pool in the middle.
import {
  AreaLight,
  boxMesh,
  type Material,
  Mesh,
  type MeshData,
  sphereMesh,
  Transform,
  type Vec2,
  type Vec3,
  type Vec4,
  type World,
} from 'scarp';
import { waterMaterial } from 'scarp/terrain';
import { latheMesh } from '../props/lathe.js';
import { deepWaterMesh } from '../props/pool.js';
import { archMesh } from './arch.js';
import { ashlar, WET_PAVING } from './stone.js';

/** In metres. The court is open from `-halfWidth` to `halfWidth`, and from `-halfLength` to `halfLength`. */
export const COURT = { halfWidth: 9, halfLength: 16, aisle: 4, storey: 5.6, height: 9.2 } as const;
const BAY_METRES = 4;
const COLUMN_METRES = 2.9;
const SIDES = [-1, 1];
const QUARTER_TURN: Vec4 = [0, Math.SQRT1_2, 0, Math.SQRT1_2];
/** A rectangle of light faces -Z, so one at that end of the court is turned round. */
const HALF_TURN: Vec4 = [0, 1, 0, 0];

const WALL = ashlar([0.47, 0.45, 0.43], [1, 0.4]);
const TRIM = ashlar([0.6, 0.58, 0.55], [2, 1.4], 0.7);
const GLAZED = ashlar([0.02, 0.17, 0.36], [0.25, 0.25], 0.18);
const MARBLE: Material = { baseColor: [0.62, 0.62, 0.62], roughness: 0.14 };
/** As a dark metal, it mirrors more than real water does when seen from above. */
const WATER: Material = { ...waterMaterial({ color: [0.34, 0.42, 0.48], ripples: 0.03 }), metallic: 1 };
const LAMPLIGHT: Vec3 = [1, 0.5, 0.19];

const BOX = boxMesh();
const GLOBE = sphereMesh({ radius: 1, segments: 16 });
// biome-ignore format: a base, a shaft and a capital
const COLUMN = latheMesh([
  [0.36, 0.2], [0.37, 0.28], [0.28, 0.36], [0.3, 0.42], [0.235, 0.48], [0.235, 0.48], [0.235, 1.2], [0.2, 2.3],
  [0.2, 2.3], [0.25, 2.34], [0.21, 2.4], [0.26, 2.58], [0.4, 2.72],
]);
// biome-ignore format: a drum, a bulb and a spike
const DOME = latheMesh([
  [1, 0], [1, 0.35], [1, 0.35], [1.1, 0.6], [1.12, 0.85], [1.02, 1.15], [0.78, 1.45], [0.42, 1.72], [0.1, 1.95], [0.03, 2.1], [0, 2.6],
]);

class Builder {
  readonly #world: World;

  constructor(world: World) {
    this.#world = world;
  }

  put(geometry: MeshData, material: Material, position: Vec3, pose: { rotation?: Vec4; scale?: Vec3 } = {}): void {
    this.#world.spawn(Transform({ position, ...pose }), Mesh({ geometry, material }));
  }

  water(size: Vec2, position: Vec3): void {
    this.#world.spawn(
      Transform({ position }),
      Mesh({ geometry: deepWaterMesh(size), material: WATER, castShadow: false }),
    );
  }

  /** A box that stands on a point. */
  block(material: Material, [x, y, z]: Vec3, scale: Vec3): void {
    this.put(BOX, material, [x, y + scale[1] / 2, z], { scale });
  }

  /** An area light is not drawn, so a lamp is a light and a glowing mesh of its shape. */
  lamp(position: Vec3, light: NonNullable<Parameters<typeof AreaLight>[0]> & { intensity: number }): void {
    const { shape = 'sphere', radius = 0.05, width = 1, height = 1, intensity } = light;
    const rotation: Vec4 = position[2] < 0 ? HALF_TURN : [0, 0, 0, 1];
    const scale = { sphere: [radius, radius, radius], tube: [width, radius, radius], rectangle: [width, height, 0.02] }[
      shape
    ];
    const [red, green, blue] = LAMPLIGHT.map((part) => part * Math.min(intensity, 4));
    this.#world.spawn(Transform({ position, rotation }), AreaLight({ color: LAMPLIGHT, range: 7, ...light }));
    this.#world.spawn(
      Transform({ position, rotation, scale }),
      Mesh({
        geometry: shape === 'sphere' ? GLOBE : BOX,
        material: { baseColor: [0, 0, 0], emissive: [red, green, blue] },
      }),
    );
  }
}

function buildArcades(build: Builder): void {
  const { halfWidth, halfLength, aisle, storey, height } = COURT;
  const lower = archMesh({ size: [BAY_METRES, storey - COLUMN_METRES, 0.6], span: 3.3, spring: 0.15 });
  const archivolt = archMesh({ size: [BAY_METRES, 2.3, 0.4], span: 3, spring: 0.1 });
  const upper = archMesh({ size: [BAY_METRES / 2, height - storey, 0.5], span: 1.4, spring: 1.9 });
  const turned = { rotation: QUARTER_TURN };
  for (const side of SIDES) {
    const [x, middle] = [side * halfWidth, side * (halfWidth + aisle / 2)];
    for (let z = -halfLength; z < halfLength; z += BAY_METRES) {
      const bay = z + BAY_METRES / 2;
      build.block(TRIM, [x, 0, z], [0.85, 0.22, 0.85]);
      build.put(COLUMN, MARBLE, [x, 0, z]);
      build.block(TRIM, [x, COLUMN_METRES - 0.2, z], [0.85, 0.2, 1.1]);
      build.put(lower, WALL, [x, COLUMN_METRES, bay], turned);
      build.put(archivolt, GLAZED, [x, COLUMN_METRES, bay], turned);
      for (const half of SIDES) build.put(upper, WALL, [x, storey, bay + half], turned);
      build.block(TRIM, [x, 3.6, bay], [0.02, 1.3, 0.02]);
      build.lamp([x, 3.5, bay], { radius: 0.17, intensity: 75, range: 9 });
      build.lamp([middle - side, height - 1.6, bay], { radius: 0.18, intensity: 60, range: 4.5 });
    }
    const length = 2 * halfLength;
    build.block(WALL, [x + side * (aisle + 0.25), 0, 0], [0.5, height, length]);
    build.block(GLAZED, [x + side * aisle, 0, 0], [0.1, 1.5, length]);
    build.block(TRIM, [middle, storey - 0.15, 0], [aisle + 1, 0.3, length]);
    build.block(TRIM, [x, storey, 0], [0.3, 0.9, length]);
    build.block(TRIM, [middle, height, 0], [aisle + 1.6, 0.3, length]);
  }
}

function buildGate(build: Builder): void {
  const { halfWidth, halfLength, aisle, height } = COURT;
  const z = -halfLength;
  // Each arch lies behind the last and is smaller, so the gate steps inwards.
  for (const [step, material] of [WALL, TRIM, GLAZED, TRIM, WALL].entries()) {
    const size: Vec3 = [10 - 0.01 * step, 13 - 0.01 * step, 0.6];
    build.put(archMesh({ size, span: 7.2 - 0.6 * step, spring: 6 - 0.1 * step }), material, [
      0,
      0,
      z + 0.7 - 0.6 * step,
    ]);
  }
  build.block(GLAZED, [0, 11.2, z + 1], [8.6, 1, 0.1]);
  build.lamp([0, 10.9, z + 1.7], { shape: 'tube', width: 8.6, radius: 0.06, intensity: 14 });
  build.block(TRIM, [0, 13, z - 0.5], [10.6, 0.35, 3.6]);
  const niche = archMesh({ size: [3, height, 0.6], span: 1.5, spring: 4.2 });
  const turret = latheMesh(
    [
      [0.8, 0],
      [0.66, 13.2],
      [0.66, 13.2],
      [0.95, 13.7],
      [0.95, 14],
      [0.95, 14],
      [0, 14],
    ],
    12,
  );
  for (const side of SIDES) {
    build.put(turret, WALL, [side * 5, 0, z + 0.8]);
    build.put(DOME, GLAZED, [side * 5, 14, z + 0.8], { scale: [0.8, 0.8, 0.8] });
    build.put(niche, WALL, [side * 7.2, 0, z]);
    build.block(WALL, [side * (5 + (halfWidth + aisle - 5) / 2), 0, z - 0.6], [halfWidth + aisle - 4, height, 0.6]);
    build.block(TRIM, [side * 7.2, height, z - 0.3], [4, 0.3, 1.8]);
    build.put(DOME, GLAZED, [side * (halfWidth + 2), height + 0.3, z + 1], { scale: [2.2, 2.2, 2.2] });
    build.lamp([side * 7.2, 2.6, z - 0.25], { shape: 'rectangle', width: 0.9, height: 3.4, intensity: 1.2 });
  }
}

/** The end behind the camera, with a lit doorway that only probes and its own highlight can show. */
function buildHall(build: Builder): void {
  const { halfWidth, halfLength, aisle, height } = COURT;
  build.block(WALL, [0, 0, halfLength + 0.3], [2 * (halfWidth + aisle), height, 0.6]);
  build.put(archMesh({ size: [9, height, 0.6], span: 6, spring: 4 }), GLAZED, [0, 0, halfLength - 0.3]);
  build.lamp([0, 4, halfLength - 0.05], { shape: 'rectangle', width: 6, height: 8, intensity: 1, range: 22 });
}

function buildPool(build: Builder): void {
  const [width, length, z] = [5.6, 26, 1];
  build.water([width, length], [0, 0.1, z]);
  for (const side of SIDES) {
    build.block(MARBLE, [(side * width) / 2, 0, z], [0.26, 0.13, length - 0.26]);
    build.block(MARBLE, [0, 0, z + (side * length) / 2], [width + 0.26, 0.13, 0.26]);
  }
}

/** Spawns the stonework, the pool and the lamps. */
export function buildCourt(world: World): void {
  const build = new Builder(world);
  build.block(WET_PAVING, [0, -1, -3], [28, 1, 40]);
  // Meshes are drawn nearest middle first. With its middle beyond the gate, the sea is shaded only where it shows.
  build.water([9000, 9000], [0, -0.5, -100]);
  buildArcades(build);
  buildGate(build);
  buildHall(build);
  buildPool(build);
}
