/** The layout of one agent among the numbers that the crowd works on. Each tick fills them anew. */
export const BODY = {
  x: 0,
  z: 1,
  radius: 2,
  velocityX: 3,
  velocityZ: 4,
  /** A unit vector along its route, or zero for an agent that stands. */
  wayX: 5,
  wayZ: 6,
  /** The speed that it would go at alone. */
  pace: 7,
  /** Metres of route left. */
  toGo: 8,
  impatience: 9,
  goalKey: 10,
  /** The rest is what avoidance works out: the velocity to aim for, and the metres by which others push it. */
  wishX: 11,
  wishZ: 12,
  pushX: 13,
  pushZ: 14,
  /** Flags from `CONTACT`. */
  contacts: 15,
  size: 16,
} as const;

export const CONTACT = {
  /** It touches an agent that stands at its own goal. */
  mate: 1,
  /** It is squeezing past one that comes the other way. */
  oncoming: 2,
} as const;
