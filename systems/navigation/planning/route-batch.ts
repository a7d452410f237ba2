// What travels to and from a search worker. Everything is in metres, in world space.

/** The layout of one request among the numbers of a batch. Each y picks the nearest floor. */
export const REQUEST = {
  startX: 0,
  startY: 1,
  startZ: 2,
  goalX: 3,
  goalY: 4,
  goalZ: 5,
  radius: 6,
  /** A goal that cannot be reached still counts as found from this near. */
  range: 7,
  /** 1 to go as near as possible, or 0 to fail. */
  partial: 8,
  /** An index into the kinds of agent. */
  kind: 9,
  size: 10,
} as const;

/** The layout of one corner of a route. */
export const CORNER = {
  x: 0,
  /** NaN on the terrain, whose heights a worker does not have. */
  y: 1,
  z: 2,
  /** The link that leads here from the corner before, or `NO_LINK`. */
  link: 3,
  size: 4,
} as const;

export interface RouteAnswers {
  /** For each request, an index into `PATH_STATUSES`. */
  readonly statuses: Uint8Array;
  /** Where each route ends in `corners`. It starts where the one before it ends. */
  readonly ends: Int32Array;
  /** How much of the request's range a found route has used up by ending short of the goal. */
  readonly shortfalls: Float64Array;
  readonly corners: Float64Array;
}
