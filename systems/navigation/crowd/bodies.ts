/** The layout of one agent among the numbers that the crowd works on. Each steering fills them anew. */
export const BODY = {
  /** Where its stride begins, in world space. */
  x: 0,
  y: 1,
  z: 2,
  radius: 3,
  velocityX: 4,
  velocityZ: 5,
  /** A unit vector along its route, or zero for an agent that stands. */
  wayX: 6,
  wayZ: 7,
  /** As the way, but past the next corner for one that is held up near that. Two that make for one door have much the same. */
  onwardX: 8,
  onwardZ: 9,
  /** The speed that it would go at alone. */
  pace: 10,
  /** Metres of route left. */
  toGo: 11,
  impatience: 12,
  goalKey: 13,
  entity: 14,
  /** The ticks that it will glide for, or 0 if it is steered again on the next, and the time that its move stands for. */
  ticks: 15,
  seconds: 16,
  /** The rest is what avoidance works out: the velocity to aim for, and the metres by which others push it. */
  wishX: 17,
  wishZ: 18,
  pushX: 19,
  pushZ: 20,
  /** The share of their distance that it keeps from one that it squeezes past. */
  girth: 21,
  /** Flags from `CONTACT`. */
  contacts: 22,
  size: 23,
} as const;

export const CONTACT = {
  /** It touches an agent that stands at its own goal. */
  mate: 1,
  /** It is squeezing past one that comes the other way. */
  oncoming: 2,
} as const;
