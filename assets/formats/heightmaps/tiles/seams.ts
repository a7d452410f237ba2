// A name gives a tile's column and row, but not whether rows count up or down, or whether neighbours share an edge.
// The heights along the seams tell.
import { readWindow } from '../../../terrain/window.js';
import { meanOf } from '../raster.js';
import { allOf } from '../raster-file.js';
import type { Tile } from './tile-reader.js';

/** Seams along each axis that are looked at, of those that are not level. */
const MOST_SEAMS = 4;
/** Ground is broken where the step across a seam is over this many of those beside it. Padding can make it three. */
const BROKEN_STEPS = 4;
/** Of two seams that are both unbroken, one is the true one if this many times as much of its shape matches. */
const FAR_BETTER_MATCH = 4;
/** Neighbours share an edge if they differ across it by at most this share of the step from one sample to the next. */
const SAME_EDGE = 0.1;

/** A tile, and the one with the next number. */
type Neighbours = readonly [Tile, Tile];

/** Sums over the places along some seams where both sides have ground. */
class Seam {
  /** Of the steps from one tile's edge to the other's. */
  across = 0;
  /** Of the steps from the edges to the samples next to them. */
  relief = 0;
  /** Of how far the edge lies from its mean height. */
  spread = 0;

  add([, , inner, last]: Lines, [first, second]: Lines): void {
    const mean = meanOf(last);
    for (let at = 0; at < Math.min(last.length, first.length); at++) {
      const relief = (Math.abs(last[at] - inner[at]) + Math.abs(second[at] - first[at])) / 2;
      if (Number.isNaN(relief)) continue;
      this.across += Math.abs(first[at] - last[at]);
      this.relief += relief;
      this.spread += Math.abs(last[at] - mean);
    }
  }

  get isBroken(): boolean {
    return this.across > BROKEN_STEPS * this.relief;
  }

  /** How much of one edge's shape the other has too. Level edges have none to share. */
  get match(): number {
    return Math.max(0, this.spread - this.across);
  }
}

/** The two first and the two last columns or rows of a tile. */
type Lines = readonly Float32Array[];
type Edges = readonly [columns: Lines, rows: Lines];

async function readEdges(tile: Tile): Promise<Edges> {
  const { width, height, values } = await tile.read(allOf(tile));
  const linesOf = (length: number): number[] => [0, Math.min(1, length - 1), Math.max(0, length - 2), length - 1];
  return [
    linesOf(width).map((column) => readWindow(values, width, { column, row: 0, columns: 1, rows: height })),
    linesOf(height).map((row) => values.slice(row * width, (row + 1) * width)),
  ];
}

/** With the tile of the higher number after the other, and before it. */
async function seamsAlong(
  axis: number,
  pairs: readonly Neighbours[],
  known: Map<Tile, Edges>,
): Promise<{ forwards: Seam; backwards: Seam }> {
  const linesOf = async (tile: Tile): Promise<Lines> => {
    const edges = known.get(tile) ?? (await readEdges(tile));
    known.set(tile, edges);
    return edges[axis];
  };
  const [forwards, backwards] = [new Seam(), new Seam()];
  let count = 0;
  for (const [tile, next] of pairs) {
    const [low, high] = [await linesOf(tile), await linesOf(next)];
    const before = [forwards.relief, backwards.relief];
    forwards.add(low, high);
    backwards.add(high, low);
    if (forwards.relief > before[0] && backwards.relief > before[1] && ++count === MOST_SEAMS) break;
  }
  return { forwards, backwards };
}

/** The outer edges of an island join up too, being all sea or all void, so an unbroken seam is not enough. */
function joinsBackwards(forwards: Seam, backwards: Seam): boolean {
  if (backwards.isBroken) return false;
  return forwards.isBroken || backwards.match > FAR_BETTER_MATCH * forwards.match;
}

/** Whether edges are shared is undefined where the seams are level. */
export async function readSeams(
  alongX: readonly Neighbours[],
  alongY: readonly Neighbours[],
): Promise<{ countsUp: boolean; sharesEdges?: boolean }> {
  const known = new Map<Tile, Edges>();
  const { forwards: upright } = await seamsAlong(0, alongX, known);
  const { forwards, backwards } = await seamsAlong(1, alongY, known);
  const countsUp = joinsBackwards(forwards, backwards);
  const lying = countsUp ? backwards : forwards;
  const [across, relief] = [upright.across + lying.across, upright.relief + lying.relief];
  return { countsUp, sharesEdges: across + relief > 0 ? across <= SAME_EDGE * relief : undefined };
}
