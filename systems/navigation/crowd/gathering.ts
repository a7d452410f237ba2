import type { Vec3 } from '../../../engine/math/types.js';
import type { Layer } from '../grid/layers.js';
import type { NavMap } from '../map/nav-map.js';
import { distanceTo } from '../planning/route-checks.js';
import { BASE_FLOOR, Floor } from '../surface/floor.js';
import type { Surface } from '../surface/surface.js';
import { groundRound } from './goal-ground.js';
import { GoalRoom } from './goal-room.js';

/** An agent that is this far above or below the ground round a goal is on another floor. */
const OTHER_FLOOR_METRES = 1;

/** The crowd at one goal. */
export class Gathering {
  /** Whether anyone has met the crowd since the last count began, and before that. Only then are its occupants counted. */
  met = false;
  growing = false;
  /** Square metres that the agents in the room cover, arrived or not: so far in this count, in the last, and at most since it last shrank or paused. */
  counted = 0;
  occupied = 0;
  mostOccupied = 0;
  /** The area of those that have arrived, as of the last count. */
  gathered = 0;
  /** Seconds since one more got in, or one left. */
  jammedSeconds = 0;
  settlingSeconds = 0;
  readonly #surface: Surface;
  readonly #goal: Vec3;
  readonly #radius: number;
  /** Agents of different sizes have different walls and doors. */
  readonly #rooms = new Map<Layer, GoalRoom>();
  #ground: NavMap;
  #version: number;

  constructor(surface: Surface, goal: Vec3, radius: number) {
    [this.#surface, this.#goal, this.#radius] = [surface, goal, radius];
    this.#ground = groundRound(surface, goal, radius);
    this.#version = surface.version;
  }

  get ground(): NavMap {
    return this.#ground;
  }

  roomFor(radius: number): GoalRoom {
    const ground = this.#ground;
    const layer = ground.layers.forRadius(radius * ground.cellsPerMetre);
    const room = this.#rooms.get(layer) ?? new GoalRoom(ground, this.#goal[0], this.#goal[2], radius);
    this.#rooms.set(layer, room);
    return room;
  }

  /** Whether a point is on the goal's floor, or on one that joins it. */
  isLevelWith(x: number, y: number, z: number): boolean {
    return this.#surface.tiles.size === 0 || !(Math.abs(this.#ground.heightAt(x, z, y) - y) > OTHER_FLOOR_METRES);
  }

  /** Drops what edits have outdated. */
  catchUp(): void {
    const surface = this.#surface;
    const [x, y, z] = this.#goal;
    if (this.#ground instanceof Floor || surface.floorAt(x, y, z, this.#radius) !== BASE_FLOOR) {
      const reach = this.#ground instanceof Floor ? this.#ground.grid.width * this.#ground.cellSize : Infinity;
      if (surface.changesSince(this.#version).some((change) => distanceTo(change, x, z) < reach)) {
        this.#ground = groundRound(surface, this.#goal, this.#radius);
        this.#rooms.clear();
      }
    }
    this.#version = surface.version;
    for (const [layer, room] of this.#rooms) if (!room.isCurrent()) this.#rooms.delete(layer);
  }
}
