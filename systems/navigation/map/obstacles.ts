import { NavObstacle } from '../../../components/navigation.js';
import { worldMatrixOf } from '../../../components/pose.js';
import { Parent, Transform } from '../../../components/transform.js';
import type { Entity } from '../../../engine/ecs/handle.js';
import type { World } from '../../../engine/ecs/world.js';
import { areaOf, type CellBox } from '../grid/cell-box.js';
import { BLOCKED } from '../grid/nav-grid.js';
import type { Surface } from '../surface/surface.js';
import { boundsOf, type Footprint, isSameFootprint, overlapsCell } from './footprint.js';
import type { NavMap } from './nav-map.js';
import { Passing } from './passing.js';

type Listener = (footprint: Footprint, isThere: boolean) => void;

/** Which cells the `NavObstacle` entities cover. Each cell counts its obstacles, so they may overlap. */
export class Obstacles {
  readonly #world: World;
  readonly #map: NavMap;
  readonly #surface: Surface;
  readonly #passing: Passing;
  readonly #tell: Listener;
  readonly #stamped = new Map<Entity, Footprint>();
  readonly #current: Footprint = {
    round: false,
    x: 0,
    y: 0,
    z: 0,
    sideX: 0,
    sideZ: 0,
    depthX: 0,
    depthZ: 0,
  };
  readonly #matrix = new Float64Array(16);
  #counts: Uint16Array | undefined;
  #lastEntities: Readonly<Uint32Array> | undefined;

  /** `tell` hears of each footprint that comes or goes, as the same object both times. */
  constructor(world: World, surface: Surface, tell: Listener) {
    this.#tell = tell;
    this.#world = world;
    this.#map = surface.base;
    this.#surface = surface;
    this.#passing = new Passing(surface);
  }

  /** Follows obstacles that have come, gone or changed, and adds the boxes that they affect to `changed`. Without a tick, none counts as passing. */
  update(changed: CellBox[], tick?: number): void {
    const entities = this.#world.query(NavObstacle);
    if (entities !== this.#lastEntities) this.#dropMissing(changed);
    this.#lastEntities = entities;
    const passers: Footprint[] = [];
    for (let i = 0; i < entities.length; i++) {
      const before = this.#stamped.get(entities[i]);
      const now = this.#measure(entities[i]);
      if (before && isSameFootprint(before, now)) continue;
      if (before) this.#stamp(before, -1, changed);
      const kept = { ...now };
      if (tick !== undefined && this.#passing.passes(entities[i], kept, tick)) {
        this.#stamped.delete(entities[i]);
        passers.push(kept);
      } else {
        this.#stamp(kept, 1, changed);
        this.#stamped.set(entities[i], kept);
      }
    }
    this.#surface.passers = passers;
    if (tick !== undefined) this.#passing.forgetOld(tick);
  }

  /** Blocks the covered ones among the cells of a box. */
  cover(cells: Uint8Array, { left, top, right, bottom }: CellBox): Uint8Array {
    const counts = this.#counts;
    if (!counts) return cells;
    for (let y = top, at = 0; y < bottom; y++) {
      for (let x = left; x < right; x++, at++) if (counts[y * this.#map.grid.width + x] > 0) cells[at] = BLOCKED;
    }
    return cells;
  }

  #dropMissing(changed: CellBox[]): void {
    for (const [entity, footprint] of this.#stamped) {
      if (this.#world.isAlive(entity) && this.#world.has(entity, NavObstacle)) continue;
      this.#stamp(footprint, -1, changed);
      this.#stamped.delete(entity);
    }
  }

  #measure(entity: Entity): Footprint {
    const world = this.#world;
    const { shape, size } = world.columns(NavObstacle);
    const matrix = world.has(entity, Parent) ? worldMatrixOf(world, entity, this.#matrix) : this.#planOf(entity);
    const footprint = this.#current;
    footprint.round = shape[entity] === 'cylinder';
    footprint.x = matrix[12];
    footprint.y = matrix[13];
    footprint.z = matrix[14];
    footprint.sideX = 0.5 * size[2 * entity] * matrix[0];
    footprint.sideZ = 0.5 * size[2 * entity] * matrix[2];
    footprint.depthX = 0.5 * size[2 * entity + 1] * matrix[8];
    footprint.depthZ = 0.5 * size[2 * entity + 1] * matrix[10];
    return footprint;
  }

  /** The parts of a root entity's matrix that a footprint needs, without the allocations of `worldMatrixOf`. */
  #planOf(entity: Entity): Float64Array {
    const { position, rotation, scale } = this.#world.columns(Transform);
    const x = rotation[4 * entity];
    const y = rotation[4 * entity + 1];
    const z = rotation[4 * entity + 2];
    const w = rotation[4 * entity + 3];
    const matrix = this.#matrix;
    matrix[0] = (1 - 2 * (y * y + z * z)) * scale[3 * entity];
    matrix[2] = 2 * (x * z - w * y) * scale[3 * entity];
    matrix[8] = 2 * (x * z + w * y) * scale[3 * entity + 2];
    matrix[10] = (1 - 2 * (x * x + y * y)) * scale[3 * entity + 2];
    matrix[12] = position[3 * entity];
    matrix[13] = position[3 * entity + 1];
    matrix[14] = position[3 * entity + 2];
    return matrix;
  }

  #stamp(footprint: Footprint, amount: number, changed: CellBox[]): void {
    const map = this.#map;
    this.#tell(footprint, amount > 0);
    const box = map.cellsUnder(boundsOf(footprint));
    if (!(areaOf(box) > 0)) return;
    this.#counts ??= new Uint16Array(map.grid.width * map.grid.height);
    for (let y = box.top; y < box.bottom; y++) {
      for (let x = box.left; x < box.right; x++) {
        if (overlapsCell(footprint, map, x, y)) this.#counts[y * map.grid.width + x] += amount;
      }
    }
    changed.push(box);
  }
}
