import { defineComponent } from '../engine/ecs/component.js';
import { type Field, field } from '../engine/ecs/field.js';
import type { EntityHandle, EntityRef } from '../engine/ecs/handle.js';
import { defineEvent, defineResource } from '../engine/ecs/keys.js';
import type { Vec3 } from '../engine/math/types.js';
import { Transform } from './transform.js';

const NO_POINT: Vec3 = [Number.NaN, Number.NaN, Number.NaN];

/** A point or null, stored in a Float64Array at `3 * entity`. Null is stored as NaN. */
function optionalPoint(): Field<Vec3 | null, Float64Array, ArrayLike<number> | null> {
  const point = field.vec3([0, 0, 0], { unit: 'm' });
  return {
    ...field.nullable(point),
    grow: point.grow,
    read: (column, entity) => (Number.isNaN(column[3 * entity]) ? null : point.read(column, entity)),
    write: (column, entity, value) => point.write(column, entity, value ?? NO_POINT),
  };
}

/** Walks to its target round whatever is in the way. Its position is that of its feet. It drives a `CharacterController`, and rides a `Parent`. */
export const NavAgent = defineComponent(
  'NavAgent',
  {
    /** Where to go, in world space; y picks the nearest floor. Any change to it starts a new trip, and null stops the agent. */
    target: optionalPoint(),
    /** Measured on the level. */
    speed: field.number(3.5, { min: 0, max: 1000, unit: 'm/s' }),
    /** Metres a second, each second. It also limits braking, for the goal and for sharp corners. */
    acceleration: field.number(12, { min: 1e-3, unit: 'm/s²' }),
    /** Degrees a second. An agent slows down while it faces away from its path. */
    turnRate: field.number(540, { min: 1e-3, unit: '°/s' }),
    /** Metres kept from walls and from other agents. Work near walls grows with its square. */
    radius: field.number(0.5, { min: 0, max: 50, unit: 'm' }),
    /** The agent has arrived with this many metres left to go. A blocked target counts if it can get that near. */
    stoppingDistance: field.number(0.1, { min: 0, unit: 'm' }),
    /** When the target is blocked, off the map or out of reach: go as near as possible, instead of failing. */
    allowPartial: field.boolean(false),
    /** Seconds that it stands before a way that is blocked for now, until it gives up. */
    patience: field.number(10, { min: 0, unit: 's' }),
    /** One of the plugin's `kinds`, which says what each type of ground costs it, from its next trip on. Empty: the plugin's `costs`. */
    kind: field.text(),
    /** When searches queue up, those of a higher priority go first. */
    priority: field.integer(0),
    /**
     * Kept by the engine. `waiting` is for the ground, a path or a way to clear; `stopped-short` ends a partial path, or a trip to a
     * room that is full. Set it to `idle` to try the same target again.
     */
    status: field.choice(['idle', 'waiting', 'moving', 'arrived', 'stopped-short', 'failed']),
    /** Metres a second, kept by the engine. */
    velocity: field.vec3([0, 0, 0], { unit: 'm/s' }),
  },
  { requires: [Transform], plugin: 'navigation', moves: true },
);

/** Blocks the ground under it, and may move. It takes its entity's scale and its turn about the vertical. */
export const NavObstacle = defineComponent(
  'NavObstacle',
  {
    /** A cylinder fills the ellipse inside the box. */
    shape: field.choice(['box', 'cylinder']),
    /** Metres along its own x and z, centred on its position. */
    size: field.vec2([1, 1], { min: 0, unit: 'm' }),
  },
  { requires: [Transform] },
);

/** An agent's trip has ended: at its target or, if `partial`, as near as `allowPartial` or a full room allows. */
export const NavArrived = defineEvent<{ readonly agent: EntityHandle; readonly partial: boolean }>('NavArrived');

/** Why an agent has no path. */
export type NavFailure = 'unreachable' | 'blocked-start' | 'blocked-goal';

/** An agent has no path to its target, and stands still. */
export const NavFailed = defineEvent<{ readonly agent: EntityHandle; readonly reason: NavFailure }>('NavFailed');

/** An agent, and the entity with the `NavLink` that it crosses. */
export interface NavCrossing {
  readonly agent: EntityHandle;
  readonly link: EntityHandle;
}

/** An agent has set out over a link. */
export const NavLinkEntered = defineEvent<NavCrossing>('NavLinkEntered');

/** An agent has come to the end of a link, or the game has moved it off. */
export const NavLinkExited = defineEvent<NavCrossing>('NavLinkExited');

/** Whom a question about the map is asked for. */
export interface NavQueryOptions {
  /** The radius of the agent that the answer is for, in metres. Default: 0.5, as for a `NavAgent`. */
  readonly radius?: number;
}

/** How far `nearestWalkable` looks. */
export interface NearestPointOptions extends NavQueryOptions {
  /** The furthest to look, in metres. Default: the whole map. */
  readonly within?: number;
}

/** Which point `randomPoint` gives. */
export interface RandomPointOptions extends NearestPointOptions {
  /** The same seed on the same grid gives the same point. */
  readonly seed: number;
}

/** Questions about the live grid, answered at once. Points are in world space: y picks the nearest floor, and is returned on it. */
export interface NavigationQueries {
  /** False until there is ground to walk on. Until then, nothing is walkable. In a paged world, false again while a query waits for its map. */
  readonly ready: boolean;
  /** The side of the grid's cells, in metres. NaN until there is a grid. */
  readonly cellSize: number;
  isWalkable(point: ArrayLike<number>, options?: NavQueryOptions): boolean;
  nearestWalkable(point: ArrayLike<number>, options?: NearestPointOptions): Vec3 | null;
  /** Whether an agent can walk from one point to the other. */
  isConnected(from: ArrayLike<number>, to: ArrayLike<number>, options?: NavQueryOptions): boolean;
  /** A point that can be reached from `from`, or null if that is not walkable. */
  randomPoint(from: ArrayLike<number>, options: RandomPointOptions): Vec3 | null;
  /** The corners that an agent has still to pass, ending with its goal. It is empty unless the agent is moving. */
  pathOf(agent: EntityRef): Vec3[];
}

/** Answers questions about where agents can walk. */
export const Navigation = defineResource<NavigationQueries>('Navigation', { providedBy: 'the navigation() plugin' });
