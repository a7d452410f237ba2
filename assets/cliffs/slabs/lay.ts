import { vec3 } from 'gl-matrix';
import { hashUnit } from '../../../engine/math/hash.js';
import type { MeshData } from '../../geometry/mesh.js';
import { chartsOn } from '../patches/chart.js';
import { type Footing, phaseOf } from '../patches/footing.js';
import { type Corner, cornersOf, type Slab, type SlabPattern } from './slab.js';
import { type Seat, SlabMesher, type SlabMesherOptions } from './slab-mesher.js';
import { newPoint, type Point, SurfaceWalker } from './surface-walker.js';

interface LayOptions extends SlabMesherOptions {
  readonly pattern: SlabPattern;
  /** The metres in one period of the pattern. */
  readonly size: number;
  /** Slabs under this height are left out. */
  readonly lowest: number;
  /** How many triangles of the ground a slab's corner may lie from its centre. */
  readonly maxSteps: number;
  readonly seed: number;
  /** 1 for each triangle of the ground to lay slabs on. Default: all. */
  readonly inside?: Uint8Array;
}

/** No slab is stretched to more than this many times its area, where its chart sees the ground edge on. */
const MOST_STRETCH = 2;
/** Each copy of a slab stands out by up to this much more or less, which hides the pattern's repeat. */
const COPY_VARIATION = 0.22;

interface Shaped {
  readonly slab: Slab;
  readonly corners: readonly Corner[];
}

/** A pattern's slabs, sorted by their centres into a square grid. */
function binned({ period, slabs }: SlabPattern): { side: number; bins: Shaped[][] } {
  const side = Math.ceil(Math.sqrt(slabs.length)) || 1;
  const bins = Array.from({ length: side * side }, (): Shaped[] => []);
  const binOf = (place: number) => Math.floor((place * side) / period);
  for (const slab of slabs) bins[binOf(slab.z) * side + binOf(slab.x)].push({ slab, corners: cornersOf(slab) });
  return { side, bins };
}

const grids = new WeakMap<SlabPattern, ReturnType<typeof binned>>();

/** Seats each slab on the triangle that its centre falls in. */
class SlabLayer {
  readonly mesher: SlabMesher;
  readonly #footing: Footing;
  readonly #options: LayOptions;
  readonly #grid: ReturnType<typeof binned>;
  readonly #phase: readonly number[];
  readonly #walker: SurfaceWalker;
  /** The chart's gradients, in periods for each metre. */
  readonly #along = newPoint();
  readonly #down = newPoint();
  readonly #seat: Seat = { face: 0, centre: newPoint(), facing: newPoint(), right: newPoint(), below: newPoint() };

  constructor(footing: Footing, options: LayOptions) {
    this.#footing = footing;
    this.#options = options;
    this.#grid = grids.get(options.pattern) ?? binned(options.pattern);
    grids.set(options.pattern, this.#grid);
    this.#phase = phaseOf(options.seed);
    this.#walker = new SurfaceWalker(footing, options.maxSteps);
    this.mesher = new SlabMesher(this.#walker, options);
  }

  cover(face: number, chart: number): void {
    const { side, bins } = this.#grid;
    const { pattern, lowest } = this.#options;
    const { period } = pattern;
    this.#setAxes(chart);
    const [ax, bx, cx] = this.#flatten(face, this.#along, this.#phase[0]);
    const [az, bz, cz] = this.#flatten(face, this.#down, this.#phase[1]);
    const area = (bx - ax) * (cz - az) - (bz - az) * (cx - ax);
    for (let row = Math.floor(Math.min(az, bz, cz) * side); row <= Math.max(az, bz, cz) * side; row++) {
      for (let column = Math.floor(Math.min(ax, bx, cx) * side); column <= Math.max(ax, bx, cx) * side; column++) {
        const repeatX = Math.floor(column / side);
        const repeatZ = Math.floor(row / side);
        for (const shaped of bins[(row - repeatZ * side) * side + column - repeatX * side]) {
          const x = repeatX + shaped.slab.x / period - ax;
          const z = repeatZ + shaped.slab.z / period - az;
          const second = (x * (cz - az) - z * (cx - ax)) / area;
          const third = ((bx - ax) * z - (bz - az) * x) / area;
          if (!(second >= 0 && third >= 0 && second + third < 1) || shaped.slab.height < lowest) continue;
          this.#walker.moveTo(face, [1 - second - third, second, third]);
          const prominence = 1 + COPY_VARIATION * (2 * hashUnit(shaped.slab.seed, repeatX, repeatZ) - 1);
          if (this.#takeSeat(face)) this.mesher.set(this.#seat, shaped.slab, shaped.corners, prominence);
        }
      }
    }
  }

  #setAxes(chart: number): void {
    const { along, down, lying } = this.#footing.charts[chart];
    const { size, bedding } = this.#options;
    vec3.scale(this.#along, along, 1 / size);
    if (bedding && !lying) vec3.scale(this.#down, bedding, -1 / size);
    else vec3.scale(this.#down, down, 1 / size);
  }

  #flatten(face: number, axis: Point, phase: number): number[] {
    const { indices, positions } = this.#footing;
    return [0, 1, 2].map((corner) => {
      const at = 3 * indices[3 * face + corner];
      return phase + positions[at] * axis[0] + positions[at + 1] * axis[1] + positions[at + 2] * axis[2];
    });
  }

  /** Inverts the chart on the ground's tangent plane. It fails where the chart sees the ground from behind. */
  #takeSeat(face: number): boolean {
    const { size, pattern } = this.#options;
    const { centre, facing, right, below } = this.#seat;
    this.#seat.face = face;
    vec3.copy(centre, this.#walker.position);
    vec3.copy(facing, this.#walker.normal);
    vec3.cross(right, facing, this.#down);
    vec3.cross(below, this.#along, facing);
    const determinant = vec3.dot(this.#along, right);
    const scale = 1 / (pattern.period * Math.max(determinant, 1 / (MOST_STRETCH * size * size)));
    vec3.scale(right, right, scale);
    vec3.scale(below, below, scale);
    // A chart that is turned from the face skews it. Slabs stay square, and are staggered instead.
    vec3.scaleAndAdd(below, below, right, -vec3.dot(below, right) / vec3.dot(right, right));
    return determinant > 0;
  }
}

/**
 * Repeats a pattern of slabs over the patches. A slab is a solid with its root under the ground, so it needs no
 * cutting to close a seam, a rim or a region's border, and keeps just the triangles that it was made with.
 */
export function laySlabs(footing: Footing, options: LayOptions): MeshData {
  const layer = new SlabLayer(footing, options);
  for (let face = 0; 3 * face < footing.indices.length; face++) {
    if (options.inside?.[face] === 0) continue;
    for (const chart of chartsOn(footing, face)) layer.cover(face, chart);
  }
  return layer.mesher.mesh.finish();
}
