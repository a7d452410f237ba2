// Landmark estimates on the tiles' borders. As with those on corners, they are sound for any numbers that differ between
// two nodes by no more than the cost between them, so an edit is repaired by lowering some.
import type { Layer } from '../../grid/layers.js';
import { NO_REGION } from '../../grid/regions.js';
import { OpenList } from '../open-list.js';
import type { TileGraph } from './tile-graph.js';
import { BORDER_CELLS, TILE_NODES, TILE_STEPS } from './tile-layout.js';

export const LANDMARKS = 16;
/** Above the cost of any path, and small enough for sums to stay exact. */
const FAR = 2 ** 50;

export class TileLandmarks {
  /** At `LANDMARKS * node`. */
  readonly distances: Float64Array;
  readonly #graph: TileGraph;
  readonly #layer: Layer;
  readonly #open = new OpenList();
  /** For each node, its number when it was last spread from. */
  readonly #spreadAt: Float64Array;

  constructor(graph: TileGraph, layer: Layer) {
    this.#graph = graph;
    this.#layer = layer;
    this.distances = new Float64Array(LANDMARKS * graph.nodeCount);
    this.#spreadAt = new Float64Array(graph.nodeCount);
  }

  get bytes(): number {
    return this.distances.byteLength + this.#spreadAt.byteLength;
  }

  /** Puts each on the node of each region that is furthest from the others. */
  place(): void {
    const graph = this.#graph;
    const { regions, open } = this.#layer;
    const regionOf = new Int32Array(graph.nodeCount).map((_, node) => {
      const [x, y] = [graph.xOf(node), graph.yOf(node)];
      return node % TILE_NODES !== TILE_STEPS && open.contains(x, y) ? regions.at(x, y) : NO_REGION;
    });
    const remoteness = new Float64Array(graph.nodeCount).fill(FAR);
    this.distances.fill(FAR);
    for (let landmark = 0; landmark < LANDMARKS; landmark++) {
      const remotest = new Map<number, number>();
      regionOf.forEach((region, node) => {
        if (region !== NO_REGION && !(remoteness[node] <= remoteness[remotest.get(region) ?? -1]))
          remotest.set(region, node);
      });
      for (const node of remotest.values()) this.distances[LANDMARKS * node + landmark] = 0;
      this.#spread(landmark, [...remotest.values()]);
      for (let node = 0; node < remoteness.length; node++) {
        remoteness[node] = Math.min(remoteness[node], this.distances[LANDMARKS * node + landmark]);
      }
    }
  }

  /** Makes the numbers sound again, after edits in some tiles. */
  repair(tiles: Iterable<number>): void {
    const graph = this.#graph;
    const nodes = [...tiles].flatMap((tile) => {
      const { starts } = graph.build(tile);
      const borders = Array.from({ length: BORDER_CELLS }, (_, border) => border);
      return borders
        .filter((border) => starts[border + 1] > starts[border])
        .map((border) => TILE_NODES * tile + graph.offsets[border]);
    });
    for (let landmark = 0; landmark < LANDMARKS; landmark++) this.#spread(landmark, nodes);
  }

  #spread(landmark: number, sources: readonly number[]): void {
    const { distances } = this;
    const graph = this.#graph;
    const { offsets } = graph;
    const open = this.#open;
    const spreadAt = this.#spreadAt;
    const queue = (node: number): void => {
      spreadAt[node] = -1;
      open.push(node, distances[LANDMARKS * node + landmark], 0);
    };
    open.clear();
    sources.forEach(queue);
    for (let node = open.pop(); node >= 0; node = open.pop()) {
      const distance = distances[LANDMARKS * node + landmark];
      if (spreadAt[node] === distance) continue;
      spreadAt[node] = distance;
      for (let found = graph.tilesOf(graph.xOf(node), graph.yOf(node)) - 1; found >= 0; found--) {
        const [tile, border] = [graph.foundTiles[found], graph.foundBorders[found]];
        const { starts, targets, costs } = graph.build(tile);
        for (let edge = starts[border]; edge < starts[border + 1]; edge++) {
          const next = TILE_NODES * tile + offsets[targets[edge]];
          if (distance + costs[edge] >= distances[LANDMARKS * next + landmark]) continue;
          distances[LANDMARKS * next + landmark] = distance + costs[edge];
          queue(next);
        }
      }
    }
  }
}
