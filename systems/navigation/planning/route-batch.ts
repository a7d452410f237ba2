// What travels to and from a search worker. Everything is in continuous cell coordinates.

/** The layout of one request among the numbers of a batch. */
export const REQUEST = {
  startX: 0,
  startY: 1,
  goalX: 2,
  goalY: 3,
  radius: 4,
  /** A goal that cannot be reached still counts as found from this near. */
  range: 5,
  /** 1 to go as near as possible, or 0 to fail. */
  partial: 6,
  size: 7,
} as const;

export interface RouteAnswers {
  /** For each request, an index into `PATH_STATUSES`. */
  readonly statuses: Uint8Array;
  /** Where each route ends in `coordinates`. It starts where the one before it ends. */
  readonly ends: Int32Array;
  /** How much of the request's range a found route has used up by ending short of the goal. */
  readonly shortfalls: Float64Array;
  readonly coordinates: Float64Array;
}
