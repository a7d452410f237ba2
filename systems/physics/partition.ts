import type { Body } from './body.js';
import { type Cube, CubeIndex, distanceBetween } from './cube-index.js';
import { Mover } from './mover.js';
import type { Space } from './space.js';
import type { Spaces } from './spaces.js';
import { UNITS_PER_SECOND } from './speed-limit.js';

/** How far a mover may stray from its space's origin. Float32 resolves 0.008 mm within that, against 2 mm at 16 km. */
const STRAY_METRES = 128;
/** Movers join a space whose origin is this near. */
const JOIN_METRES = STRAY_METRES / 2;
/** Any other body needs less precision, since nothing adds up its motion. */
const HOME_METRES = 1024;
/** The bounds of a body that moves are this much larger than it needs, so that they are seldom renewed. */
const SLACK_METRES = 1;
const MOVER_CELL_METRES = 8;
const SCENERY_CELL_METRES = 32;

/**
 * Decides which spaces each body is in, so that all that may meet are in one, near its origin.
 *
 * A mover is in one space, with every mover whose bounds overlap its own. Any other body is scenery, which goes only
 * where the game puts it, and so can be in several: its home, and the space of each mover or trigger near it.
 */
export class Partition {
  readonly #spaces: Spaces;
  readonly #movers = new CubeIndex<Mover>(MOVER_CELL_METRES);
  readonly #scenery = new CubeIndex<Body>(SCENERY_CELL_METRES);
  readonly #triggers = new CubeIndex<Body>(SCENERY_CELL_METRES);
  /** How far a mover that is struck can get in the same step. */
  readonly #struckMetres: number;
  /** By space: its movers, and the scenery that is in it but whose home is elsewhere. */
  readonly #guests = new WeakMap<Space, { movers: number; scenery: Set<Body> }>();
  /** The movers of a group that is wider than a space are let stray further. */
  readonly #ranges = new Map<Mover, number>();
  /** Where movers are to go at the end of an update. */
  readonly #moves = new Map<Mover, Space>();

  constructor(spaces: Spaces) {
    this.#spaces = spaces;
    this.#struckMetres = UNITS_PER_SECOND * spaces.stepSeconds;
  }

  /** Readies the bodies that are new or may have moved for the next step. Returns the movers that entered a space. */
  update(bodies: Iterable<Body>): Mover[] {
    const movers: Mover[] = [];
    const scenery: Body[] = [];
    for (const body of bodies) {
      if (!this.#renewBounds(body)) continue;
      if (body instanceof Mover) movers.push(body);
      else scenery.push(body);
    }
    for (const mover of movers) if (!this.#moves.has(mover)) this.#join(mover);
    const moved = this.#makeMoves();
    for (const body of scenery) this.#findHome(body);
    for (const body of scenery) this.#spread(body);
    for (const body of [...movers, ...moved]) this.#gatherRound(body, this.#struckMetres);
    for (const body of scenery) if (body.senses) this.#gatherRound(body, 0);
    return moved;
  }

  /** Those that a body may meet in the next step. */
  moversNear({ bounds }: Body): Mover[] {
    return this.#movers.near(bounds);
  }

  /** Takes a body out of all its spaces, for good. */
  remove(body: Body): void {
    this.#unlist(body);
    this.#ranges.delete(body as Mover);
    for (const space of body.rigids.keys()) this.#leave(body, space);
  }

  /** Returns whether it had to. */
  #renewBounds(body: Body): boolean {
    const { bounds, pose, home } = body;
    const { stepSeconds } = this.#spaces;
    const half = body.reachIn(stepSeconds);
    const fits = body.leewayIn(stepSeconds) >= 0 && bounds.half <= 2 * (half + SLACK_METRES);
    if (home && fits && !body.rebuilt) return false;
    const [x, y, z] = pose.position;
    body.rebuilt = false;
    this.#unlist(body);
    Object.assign(bounds, { x, y, z, half: home || body instanceof Mover ? half + SLACK_METRES : half });
    if (body instanceof Mover) this.#movers.add(body);
    else {
      this.#scenery.add(body);
      if (body.senses) this.#triggers.add(body);
    }
    return true;
  }

  #unlist(body: Body): void {
    this.#movers.delete(body as Mover);
    this.#scenery.delete(body);
    this.#triggers.delete(body);
  }

  #spaceOf(mover: Mover): Space | undefined {
    return this.#moves.get(mover) ?? mover.home;
  }

  /** Puts a mover with its neighbours, and near an origin. */
  #join(mover: Mover): void {
    const strays = (space: Space): boolean =>
      distanceBetween(mover.bounds, space.bounds) > (this.#ranges.get(mover) ?? STRAY_METRES);
    if (mover.home && this.#spaces.all.size === 1 && !this.#ranges.has(mover) && !strays(mover.home)) return;
    const neighbours = this.#movers.near(mover.bounds);
    if (neighbours.length === 1) this.#ranges.delete(mover);
    const spaces = new Set(neighbours.flatMap((other) => this.#spaceOf(other) ?? []));
    const [space] = spaces;
    if (spaces.size === 1 && !strays(space)) this.#moves.set(mover, space);
    else this.#regroup(mover);
  }

  /** Puts all the movers that are linked to one by their bounds into one space, near their middle. */
  #regroup(first: Mover): void {
    const group = new Set([first]);
    for (const mover of group) for (const other of this.#movers.near(mover.bounds)) group.add(other);
    const middle = middleOf(group);
    const usual = commonest([...group].map((mover) => this.#spaceOf(mover)));
    const stays = usual && distanceBetween(middle, usual.bounds) <= JOIN_METRES;
    const space = stays ? usual : this.#spaces.near(middle, JOIN_METRES);
    for (const mover of group) {
      this.#moves.set(mover, space);
      const range = distanceBetween(mover.bounds, space.bounds) + JOIN_METRES;
      if (range > STRAY_METRES) this.#ranges.set(mover, range);
      else this.#ranges.delete(mover);
    }
  }

  #makeMoves(): Mover[] {
    const moved: Mover[] = [];
    for (const [mover, space] of this.#moves) {
      const left = mover.home;
      if (left === space) continue;
      mover.home = space;
      this.#guestsOf(space).movers++;
      if (left) this.#leave(mover, left);
      mover.enter(space);
      moved.push(mover);
    }
    if (this.#moves.size > 0) this.#moves.clear();
    return moved;
  }

  #findHome(body: Body): void {
    const { bounds, home } = body;
    if (home && distanceBetween(bounds, home.bounds) <= HOME_METRES) return;
    body.home = this.#spaces.near(bounds, HOME_METRES);
    this.#guestsOf(body.home).scenery.delete(body);
    if (home) this.#guestsOf(home).scenery.add(body);
  }

  /** Puts scenery into the spaces that need it, and takes it out of the others. */
  #spread(body: Body): void {
    const wanted = new Set([this.#reachOut(body)]);
    if (this.#spaces.all.size > 1) {
      for (const { home } of this.#movers.near(body.bounds, this.#struckMetres)) if (home) wanted.add(home);
      for (const { home } of this.#triggers.near(body.bounds)) if (home) wanted.add(home);
    }
    for (const space of body.rigids.keys()) if (!wanted.has(space)) this.#leave(body, space);
    for (const space of wanted) this.#invite(body, space);
  }

  /** Brings the scenery round a body into its space. */
  #gatherRound(body: Body, margin: number): void {
    const home = this.#reachOut(body);
    if (this.#spaces.all.size > 1)
      for (const other of this.#scenery.near(body.bounds, margin)) this.#invite(other, home);
  }

  /** Widens a body's home to hold it, and returns that. */
  #reachOut({ bounds, home }: Body): Space {
    const space = home as Space;
    const radius = Math.sqrt(3) * (distanceBetween(bounds, space.bounds) + bounds.half);
    if (radius > space.radius) space.radius = radius;
    return space;
  }

  #invite(scenery: Body, space: Space): void {
    if (scenery.rigids.has(space)) return;
    scenery.enter(space);
    if (space !== scenery.home) this.#guestsOf(space).scenery.add(scenery);
  }

  #leave(body: Body, space: Space): void {
    const guests = this.#guestsOf(space);
    body.leave(space);
    guests.scenery.delete(body);
    if (body instanceof Mover && --guests.movers === 0) for (const scenery of guests.scenery) this.#spread(scenery);
  }

  #guestsOf(space: Space): { movers: number; scenery: Set<Body> } {
    const guests = this.#guests.get(space) ?? { movers: 0, scenery: new Set() };
    this.#guests.set(space, guests);
    return guests;
  }
}

function middleOf(movers: ReadonlySet<Mover>): Cube {
  const middle = { x: 0, y: 0, z: 0, half: 0 };
  for (const { bounds } of movers) {
    middle.x += bounds.x / movers.size;
    middle.y += bounds.y / movers.size;
    middle.z += bounds.z / movers.size;
  }
  return middle;
}

function commonest(spaces: readonly (Space | undefined)[]): Space | undefined {
  const counts = new Map<Space, number>();
  for (const space of spaces) if (space) counts.set(space, (counts.get(space) ?? 0) + 1);
  return [...counts].sort(([, a], [, b]) => b - a)[0]?.[0];
}
