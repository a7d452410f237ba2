// Keeps the quadtree of the land beyond the map built round the cameras.
import type { EdgeInputs, EdgeTile } from '../../../assets/edges/edge-tile.js';
import type { EdgeService } from '../../../assets/edges/edges.worker.js';
import {
  EDGE_CELLS,
  EDGE_DEFAULTS,
  EDGE_MARGIN,
  type EdgeAddress,
  finestEdgeLevel,
  regionOfEdge,
} from '../../../assets/edges/layout.js';
import { RIM } from '../../../assets/edges/survey.js';
import { givenHeights } from '../../../assets/edges/tile-ground.js';
import { EDGE_WORKER } from '../../../assets/edges/worker-source.js';
import { type HeightField, heightAt } from '../../../assets/terrain/height-field.js';
import { grownBy, overlaps } from '../../../assets/terrain/regions.js';
import type { GroundQueries } from '../../../components/ground.js';
import { ScarpError } from '../../../engine/errors.js';
import type { Region, Vec3 } from '../../../engine/math/types.js';
import { WorkerClient } from '../../../engine/workers/client.js';
import { fieldAround } from '../habitat-of.js';

export interface EdgeNode extends EdgeAddress {
  readonly region: Region;
  /** Undefined until it has first been built. It is replaced, never changed. */
  tile?: EdgeTile;
  /** Those of its quarters that the map does not cover, while it is split. */
  children?: EdgeNode[];
  isStale: boolean;
  isOrdered: boolean;
}

const MOST_ORDERS = 3;
const MOST_DEATHS = 3 * MOST_ORDERS;
/** A tile that has been split is joined again only this much further off. */
const HYSTERESIS = 1.15;
/** In a paged world, a tile of a higher level is built from the overview, so that it has no pages loaded. */
const MOST_PAGED_LEVEL = 1;

export class EdgeTree {
  readonly finestLevel: number;
  /** The tiles that cover the land once, as finely as is wanted and has been built. */
  leaves: EdgeNode[] = [];
  busy = true;
  readonly #ground: GroundQueries;
  readonly #inputs: EdgeInputs;
  readonly #worker: WorkerClient<EdgeService>;
  readonly #roots: EdgeNode[] = [];
  /** The tiles that have some of the rim in them. */
  readonly #withRim = new Set<string>();
  #deaths = 0;
  #failure: unknown;

  constructor(ground: GroundQueries, inputs: EdgeInputs) {
    const { extent, cellSize } = inputs.survey;
    const { reach } = { ...EDGE_DEFAULTS, ...inputs.biome.settings.edges };
    this.#ground = ground;
    this.#inputs = inputs;
    // A failure shows in the next tile.
    this.#worker = new WorkerClient(EDGE_WORKER, {
      onStart: () => void this.#worker.call('setInputs', inputs).catch(() => {}),
    });
    this.finestLevel = finestEdgeLevel(cellSize);
    const wanted = Math.max(reach, extent.maxX / 4, extent.maxZ / 4) / (EDGE_CELLS * Math.max(...cellSize));
    const level = Math.max(this.finestLevel, Math.floor(Math.log2(wanted)));
    this.#findRim(level);
    const { maxX: width, maxZ: depth } = regionOfEdge(cellSize, { level, x: 0, z: 0 });
    const { minX, minZ, maxX, maxZ } = grownBy(extent, reach);
    for (let z = Math.floor(minZ / depth); z * depth < maxZ; z++) {
      for (let x = Math.floor(minX / width); x * width < maxX; x++) this.#roots.push(...this.#nodeAt({ level, x, z }));
    }
  }

  /** Whether there is something to show everywhere. */
  get isWhole(): boolean {
    return this.#roots.every(({ tile }) => tile);
  }

  /** A tile is split within `detail` times its side of a camera. */
  update(cameras: readonly Vec3[], detail: number): void {
    const failure = this.#failure;
    this.#failure = undefined;
    if (failure) throw failure;
    const due: { node: EdgeNode; rank: number }[] = [];
    const visit = (node: EdgeNode, nearness: number): EdgeNode[] => {
      if (node.isStale && !node.isOrdered) due.push({ node, rank: nearness });
      if (!node.tile) return [];
      const sides = sidesTo(node, cameras);
      if (node.level === this.finestLevel || sides > detail * (node.children ? HYSTERESIS : 1))
        node.children = undefined;
      else node.children ??= this.#quartersOf(node);
      const finer = node.children?.flatMap((child) => visit(child, sides));
      return finer && node.children?.every(({ tile }) => tile) ? finer : [node];
    };
    this.leaves = this.#roots.flatMap((root) => visit(root, 0));
    for (const { node } of due.sort((a, b) => a.rank - b.rank)) this.#order(node);
    this.busy = due.length > 0 || this.#worker.pending > 0;
  }

  invalidate(region: Region): void {
    const visit = (node: EdgeNode): void => {
      if (!overlaps(withMargin(node), region)) return;
      node.isStale = true;
      node.children?.forEach(visit);
    };
    this.#roots.forEach(visit);
  }

  dispose(): Promise<void> {
    return this.#worker.dispose();
  }

  #findRim(topLevel: number): void {
    const { rim, cellSize, rimSpacing } = this.#inputs.survey;
    const { maxX: width, maxZ: depth } = regionOfEdge(cellSize, { level: this.finestLevel, x: 0, z: 0 });
    for (let at = 0; at < rim.length; at += RIM.stride) {
      // The void lies beside the point, and may be in the next tile.
      for (let corner = 0; corner < 4; corner++) {
        let x = Math.floor((rim[at + RIM.x] + (corner & 1 ? rimSpacing : -rimSpacing)) / width);
        let z = Math.floor((rim[at + RIM.z] + (corner & 2 ? rimSpacing : -rimSpacing)) / depth);
        for (let level = this.finestLevel; level <= topLevel && !this.#withRim.has(`${level} ${x} ${z}`); level++) {
          this.#withRim.add(`${level} ${x} ${z}`);
          [x, z] = [x >> 1, z >> 1];
        }
      }
    }
  }

  /** None where the map covers it. */
  #nodeAt({ level, x, z }: EdgeAddress): EdgeNode[] {
    const region = regionOfEdge(this.#inputs.survey.cellSize, { level, x, z });
    const middle = heightAt(
      this.#ground.overview as HeightField,
      (region.minX + region.maxX) / 2,
      (region.minZ + region.maxZ) / 2,
    );
    const isOpen = Number.isNaN(middle) || this.#withRim.has(`${level} ${x} ${z}`);
    return isOpen ? [{ level, x, z, region, isStale: true, isOrdered: false }] : [];
  }

  #quartersOf({ level, x, z }: EdgeNode): EdgeNode[] {
    return [0, 1, 2, 3].flatMap((quarter) =>
      this.#nodeAt({ level: level - 1, x: 2 * x + (quarter & 1), z: 2 * z + (quarter >> 1) }),
    );
  }

  #order(node: EdgeNode): void {
    if (this.#worker.pending >= MOST_ORDERS) return;
    const ground = this.#ground;
    const { extent, cellSize } = this.#inputs.survey;
    const address = { level: node.level, x: node.x, z: node.z };
    let given: Float32Array | null = null;
    if (overlaps(withMargin(node), extent)) {
      const source = node.level > MOST_PAGED_LEVEL ? ground.overview : fieldAround(ground, withMargin(node));
      if (!source) return;
      given = givenHeights(source, cellSize, address);
    }
    Object.assign(node, { isStale: false, isOrdered: true });
    this.#worker.call('tile', { address, given }).then(
      (tile) => {
        Object.assign(node, { tile, isOrdered: false });
        this.#deaths = 0;
      },
      (error) => {
        node.isOrdered = false;
        const hasDied = error instanceof ScarpError && error.code === 'worker-died';
        if (hasDied && this.#deaths++ < MOST_DEATHS) node.isStale = true;
        else this.#failure = error;
      },
    );
  }
}

function withMargin({ region }: EdgeNode): Region {
  return grownBy(region, (Math.max(region.maxX - region.minX, region.maxZ - region.minZ) * EDGE_MARGIN) / EDGE_CELLS);
}

/** The distance from a tile to the nearest camera, in its own sides. */
function sidesTo({ region: { minX, minZ, maxX, maxZ }, tile }: EdgeNode, cameras: readonly Vec3[]): number {
  const [low, high] = (tile as EdgeTile).heightRange;
  const gap = (at: number, min: number, max: number): number => Math.max(min - at, 0, at - max);
  const distances = cameras.map(([x, y, z]) => Math.hypot(gap(x, minX, maxX), gap(y, low, high), gap(z, minZ, maxZ)));
  return Math.min(...distances) / Math.max(maxX - minX, maxZ - minZ);
}
