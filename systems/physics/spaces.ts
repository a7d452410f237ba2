import type * as Rapier from '@dimforge/rapier3d-compat';
import { ScarpError } from '../../engine/errors.js';
import { type Cube, CubeIndex, distanceBetween } from './cube-index.js';
import { type AwakeListener, type ContactListener, Space, ZERO } from './space.js';

const CELL_METRES = 2048;

/** All the spaces of a simulation. Each is made when something needs it, and freed once it is empty. */
export class Spaces {
  readonly rapier: typeof Rapier;
  readonly stepSeconds: number;
  readonly all = new Set<Space>();
  readonly #index = new CubeIndex<Space>(CELL_METRES);
  /** Those in which something has changed or is moving. The rest cost nothing. */
  readonly #due = new Set<Space>();
  readonly #events: Rapier.EventQueue;
  #gravity = ZERO;
  #freed = false;

  constructor(rapier: typeof Rapier, stepSeconds: number) {
    this.rapier = rapier;
    this.stepSeconds = stepSeconds;
    this.#events = new rapier.EventQueue(true);
  }

  get gravity(): Readonly<Rapier.Vector> {
    return this.#gravity;
  }

  set gravity(gravity: Readonly<Rapier.Vector>) {
    this.#gravity = gravity;
    for (const { world } of this.all) world.gravity = gravity;
  }

  /** The space whose origin is nearest to a cube's centre, or a new one there if none is within range. */
  near({ x, y, z }: Cube, rangeMetres: number): Space {
    const [east, up, south] = [x, y, z].map((value) => (Number.isFinite(value) ? Math.round(value) : 0));
    const point = { x: east, y: up, z: south, half: 0 };
    let nearest: Space | undefined;
    for (const space of this.#index.near(point, rangeMetres)) {
      if (!nearest || distanceBetween(point, space.bounds) < distanceBetween(point, nearest.bounds)) nearest = space;
    }
    if (nearest) return nearest;
    const space = new Space(this.rapier, [east, up, south], this.#due);
    space.world.timestep = this.stepSeconds;
    space.world.gravity = this.#gravity;
    this.all.add(space);
    this.#index.add(space);
    return space;
  }

  /** Steps those that need it, and visits each dynamic body that is awake afterwards. */
  step(onContact: ContactListener, onAwake: AwakeListener): void {
    for (const space of this.#due) {
      space.step(this.#events, onContact);
      if (!space.forEachAwake(onAwake)) this.#due.delete(space);
      if (space.empty) this.#drop(space);
    }
  }

  checkAlive(): void {
    if (this.#freed) throw new ScarpError('bad-usage', 'This app has been disposed.');
  }

  free(): void {
    this.#freed = true;
    this.#events.free();
    for (const space of this.all) this.#drop(space);
  }

  #drop(space: Space): void {
    this.all.delete(space);
    this.#index.delete(space);
    space.world.free();
  }
}
