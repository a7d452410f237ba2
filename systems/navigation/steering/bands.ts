/** A crowd of this many times n² is steered every n ticks, so the work of a tick grows as the root of its size. */
const AGENTS_PER_SQUARED_TICK = 200;
/** A change of interval steers everyone at once, so a crowd keeps its own until it has shrunk to this share. */
const SHRUNK_SHARE = 0.8;
const SAMPLED_AGENTS = 512;
/** The bands turn by a right angle when the crowd has become this many times as long the other way. */
const TURNING_RATIO = 2;

/** Cuts a crowd into parallel bands with as many agents each. One band is steered on each tick, in turn. */
export class Bands {
  /** How many there are, which is also the ticks from one steering of an agent to the next. */
  count = 1;
  /** 0 if they follow each other along x, and 2 along z. */
  axis = 0;
  /** Where each but the first begins. */
  #borders = new Float64Array(0);

  /** Returns whether their number changed. */
  resize(agents: number, most: number): boolean {
    const countFor = (size: number): number =>
      Math.max(1, Math.min(most, Math.floor(Math.sqrt(size / AGENTS_PER_SQUARED_TICK))));
    if (this.count >= countFor(agents) && this.count <= countFor(agents / SHRUNK_SHARE)) return false;
    this.count = countFor(agents);
    return true;
  }

  place(entities: Readonly<Uint32Array>, positions: Float64Array): void {
    const length = Math.min(SAMPLED_AGENTS, entities.length);
    const along = (axis: number): Float64Array =>
      Float64Array.from(
        { length },
        (_, i) => positions[3 * entities[Math.floor((i * entities.length) / length)] + axis],
      ).sort();
    const spreadOf = (sorted: Float64Array): number => sorted[(3 * length) >> 2] - sorted[length >> 2];
    let [places, across] = [along(this.axis), along(2 - this.axis)];
    if (spreadOf(across) > TURNING_RATIO * spreadOf(places)) [places, this.axis] = [across, 2 - this.axis];
    const { count } = this;
    this.#borders = Float64Array.from({ length: count - 1 }, (_, i) => places[Math.floor(((i + 1) * length) / count)]);
  }

  /** The limits of the band whose turn a tick is. */
  low(tick: number): number {
    return this.#borders[(tick % this.count) - 1] ?? -Infinity;
  }

  high(tick: number): number {
    return this.#borders[tick % this.count] ?? Infinity;
  }

  /**
   * The ticks from one tick to the turn of the band that a place is in: their count for an agent that has kept to its band,
   * and one more or less for one that has come from the next. A turn that is sooner than that is skipped.
   */
  ticksFrom(tick: number, place: number): number {
    const { count } = this;
    const borders = this.#borders;
    const own = tick % count;
    let band = own;
    while (band > 0 && place < borders[band - 1]) band--;
    while (band < count - 1 && place >= borders[band]) band++;
    return count - 1 + ((band - own + 1 + count) % count);
  }
}
