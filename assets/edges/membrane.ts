// Spreads values from points along lines over the plane, by inverse distance (Shepard 1968). Points that are far off are
// taken in clusters (Barnes and Hut 1986), so a value costs some dozens of steps however long the lines are.

/** Where the parts of a point lie. Its value changes by its slopes near it. */
export const NODE = { x: 0, z: 1, value: 2, slopeX: 3, slopeZ: 4, stride: 5 } as const;

/** A cluster stands for its points from this many of its radii away, and gives way to them by `OPEN`. */
const RADII = { whole: 3.5, open: 2.5 } as const;

interface Cluster {
  readonly x: number;
  readonly z: number;
  readonly value: number;
  readonly slopeX: number;
  readonly slopeZ: number;
  readonly count: number;
  readonly radius: number;
  readonly parts: readonly Cluster[];
}

function clusterOf(points: Float64Array, members: number[]): Cluster {
  const read = (member: number, part: number): number => points[NODE.stride * member + part];
  const [x, z, value, slopeX, slopeZ] = [0, 1, 2, 3, 4].map(
    (part) => members.reduce((sum, member) => sum + read(member, part), 0) / members.length,
  );
  const [acrossX, acrossZ] = [x, z].map((middle, axis) =>
    members.reduce((most, member) => Math.max(most, Math.abs(read(member, axis) - middle)), 0),
  );
  const axis = acrossX > acrossZ ? NODE.x : NODE.z;
  members.sort((a, b) => read(a, axis) - read(b, axis));
  const half = members.length >> 1;
  const parts = half > 0 ? [members.slice(0, half), members.slice(half)].map((some) => clusterOf(points, some)) : [];
  const radius = Math.sqrt(acrossX * acrossX + acrossZ * acrossZ);
  return { x, z, value, slopeX, slopeZ, count: members.length, radius, parts };
}

export interface MembraneOptions {
  /** The metres of line that each point stands for. */
  readonly spacing: number;
  /** The value has fallen to half this far from a long line. With Infinity, it never falls. */
  readonly fadeMetres: number;
  /** A point's slopes carry on for about this far. */
  readonly slopeMetres: number;
}

export class Membrane {
  readonly #root: Cluster | undefined;
  readonly #restWeight: number;
  readonly #slopeSquare: number;
  #sum = 0;
  #weight = 0;

  /** `points` are laid out as `NODE` says. */
  constructor(points: Float64Array, { spacing, fadeMetres, slopeMetres }: MembraneOptions) {
    const members = Array.from({ length: points.length / NODE.stride }, (_, index) => index);
    this.#root = members.length > 0 ? clusterOf(points, members) : undefined;
    // A long line weighs 2 / (spacing × distance²).
    this.#restWeight = 2 / (spacing * fadeMetres * fadeMetres);
    this.#slopeSquare = slopeMetres * slopeMetres;
  }

  valueAt(x: number, z: number): number {
    if (!this.#root) return 0;
    this.#sum = 0;
    this.#weight = this.#restWeight;
    this.#gather(this.#root, x, z, 1);
    return this.#sum / this.#weight;
  }

  #gather(cluster: Cluster, x: number, z: number, share: number): void {
    const east = x - cluster.x;
    const south = z - cluster.z;
    const square = east * east + south * south + 1e-6;
    const distance = Math.sqrt(square);
    // It gives way to its parts by degrees, or the surface would have steps.
    const whole = Math.min(1, Math.max(0, (distance / cluster.radius - RADII.open) / (RADII.whole - RADII.open)));
    if (whole < 1) for (const part of cluster.parts) this.#gather(part, x, z, share * (1 - whole));
    if (whole === 0) return;
    const weight = (share * whole * cluster.count) / (square * distance);
    const carried = (cluster.slopeX * east + cluster.slopeZ * south) / (1 + square / this.#slopeSquare);
    this.#sum += weight * (cluster.value + carried);
    this.#weight += weight;
  }
}
