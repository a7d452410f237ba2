// Finds a map's streams and lakes.
import { noise2 } from '../../../engine/math/noise.js';
import { clamp, mix, smoothstep } from '../../../engine/math/scalar.js';
import type { Vec2 } from '../../../engine/math/types.js';
import { extentOf, type HeightField, heightAt, sampleAt } from '../height-field.js';
import { holds } from '../regions.js';
import { levelAt } from '../waters.js';
import { windowIn } from '../window.js';
import { bypass } from './bypass.js';
import type { Claims } from './claims.js';
import { type Flood, flood, OUTLET } from './flood.js';
import { findLakes } from './lakes.js';
import { directionAt, type HeightAt, type Line, smooth } from './line.js';
import { type Channel, layChannel } from './river.js';
import { ShapedGround } from './shaped-ground.js';
import type { GroundFeature, Land, Shaping } from './shaping.js';

export type Drainage = Pick<Shaping, 'features' | 'lakes' | 'claims'>;

/** Rain is followed between nodes that are at least this far apart, of which there are at most so many. */
const NODES = { metres: 8, most: 1.5e6 };
/** Streams have points about this far apart, within these metres, and at most so many in all: the smallest are left out. */
const POINTS = { nodeShare: 1 / 8, least: 4, most: 11, inAll: 150_000 };
const SQUARE_KILOMETRE = 1e6;
const LEAST_WIDTH_METRES = 2.6;
const DEPTH = { least: 0.3, perWidth: 0.045, most: 2.5 };
/** A stream that is shorter than this many nodes is left out. */
const LEAST_NODES = 4;
/** On level ground a stream swings this many widths aside, once in so many. It stops on these slopes. */
const MEANDER = { swing: 4.5, widths: 7, slopes: [0.01, 0.12] } as const;
/** How far lakes lie below their passes, where erosion may have lowered those and where it has not. */
const LAKE_MARGIN_METRES = { eroded: 2, plain: 0.5 };

/** A stream from its source to where it joins a larger one, as nodes. The last is that one's. */
interface Stem {
  readonly nodes: readonly number[];
}

/** The same field and settings give the same result, on any thread. */
export function findDrainage(source: HeightField, land: Land, claims: Claims): Drainage {
  return { ...findWaters(source, land, claims), ...(land.drainage && claims.key && { claims: claims.key }) };
}

function findWaters(source: HeightField, { erosion, drainage }: Land, { waters, plots }: Claims): Drainage {
  if (!drainage) return { features: [], lakes: [] };
  const { streams, lakes, highest } = drainage;
  const field = nodesOf(source);
  if (Math.min(field.width, field.height) < LEAST_NODES) return { features: [], lakes: [] };
  const rain = flood(field, nodesUnder(waters, field, source));
  const margin = LAKE_MARGIN_METRES[erosion ? 'eroded' : 'plain'];
  const hollows = lakes ? findLakes(field, rain, lakes, margin, plots) : [];
  const found = hollows.filter(({ level }) => level <= highest);
  if (!streams) return { features: [], lakes: found };
  const sourceAt = (column: number, row: number): number => sampleAt(source, column, row);
  const ground = new ShapedGround(source, sourceAt, { erosion, drainage, features: [], lakes: found });
  const { maxX, maxZ } = extentOf(source);
  const groundAt: HeightAt = (x, z) => ground.surfaceAt(clamp(x, 0, maxX), clamp(z, 0, maxZ));
  const waterAt: HeightAt = (x, z) => Math.max(ground.lakeLevelAt(x, z), levelAt(waters, x, z));
  const nodeMetres = Math.max(...field.cellSize);
  const parts = Math.round(nodeMetres / clamp(POINTS.nodeShare * nodeMetres, POINTS.least, POINTS.most)) || 1;
  const least = (streams.catchment * SQUARE_KILOMETRE) / (field.cellSize[0] * field.cellSize[1]);
  /** By node: where the stream through it passes, and its level there. */
  const laid = new Map<number, readonly [x: number, z: number, y: number]>();
  const features: GroundFeature[] = [];
  for (const { nodes } of stemsOf(rain, leastGathered(rain, least, POINTS.inAll / parts), highest)) {
    const mouth = laid.get(nodes[nodes.length - 1]);
    const channel = channelOf(field, rain, nodes, parts, streams.width);
    if (mouth) [channel.x[channel.x.length - 1], channel.z[channel.z.length - 1]] = mouth;
    settle(channel, groundAt, nodeMetres, parts);
    const room = bypass(channel, plots);
    const stream = layChannel(channel, { layer: streams.layer, found: true }, { groundAt, waterAt }, mouth?.[2], room);
    for (let at = 0; at < nodes.length - 1; at++) {
      laid.set(nodes[at], [channel.x[at * parts], channel.z[at * parts], stream.y[at * parts]]);
    }
    for (const feature of stream.features) features.push(feature);
  }
  return { features, lakes: found };
}

/** Every so many samples of a field, each the lowest of its own row and column of those, so that narrow valleys stay open. */
function nodesOf(source: HeightField): HeightField {
  const stride = Math.max(
    Math.ceil(NODES.metres / Math.max(...source.cellSize)),
    Math.ceil(Math.sqrt(source.heights.length / NODES.most)),
  );
  if (stride === 1) return source;
  const [width, height] = [source.width, source.height].map((samples) => Math.floor((samples - 1) / stride) + 1);
  const heights = new Float32Array(width * height).map((_, at) => {
    const [column, row] = [stride * (at % width), stride * Math.floor(at / width)];
    let lowest = sampleAt(source, column, row);
    for (let aside = -(stride >> 1); aside <= stride >> 1; aside++) {
      for (const near of [sampleAt(source, column + aside, row), sampleAt(source, column, row + aside)]) {
        if (near < lowest) lowest = near;
      }
    }
    return lowest;
  });
  const cellSize: Vec2 = [stride * source.cellSize[0], stride * source.cellSize[1]];
  return { width, height, cellSize, heights };
}

/** Marks the nodes under water, and the one nearest to the middle of a pond that may lie between them. */
function nodesUnder(waters: Claims['waters'], field: HeightField, source: HeightField): Uint8Array {
  const { width, cellSize, heights } = field;
  const under = new Uint8Array(heights.length);
  for (const { region, level } of waters) {
    const window = windowIn(field, region);
    for (let row = window.row; row < window.row + window.rows; row++) {
      const start = row * width + window.column;
      for (let node = start; node < start + window.columns; node++) if (heights[node] < level) under[node] = 1;
    }
    const [x, z] = [(region.minX + region.maxX) / 2, (region.minZ + region.maxZ) / 2];
    if (holds(extentOf(field), x, z) && heightAt(source, x, z) < level)
      under[Math.round(z / cellSize[1]) * width + Math.round(x / cellSize[0])] = 1;
  }
  return under;
}

/** It grows in steps, so that a small edit does not move the source of every stream. */
function leastGathered({ gathered }: Flood, asked: number, mostNodes: number): number {
  let least = Math.max(2, asked);
  while (gathered.reduce((count, nodes) => (nodes >= least ? count + 1 : count), 0) > mostNodes) least *= 1.5;
  return least;
}

/** Each comes after the one that it joins. At a fork, the branch with more water carries the stream on. */
function stemsOf({ receivers, order, gathered, filled }: Flood, least: number, highest: number): Stem[] {
  const nodes = order.filter(
    (node) => gathered[node] >= least && filled[node] <= highest && receivers[node] !== OUTLET,
  );
  const largest = new Map<number, number>();
  for (const node of nodes) {
    const other = largest.get(receivers[node]);
    if (other === undefined || gathered[node] > gathered[other]) largest.set(receivers[node], node);
  }
  const stems: Stem[] = [];
  for (const last of nodes) {
    const mouth = receivers[last];
    if (receivers[mouth] !== OUTLET && largest.get(mouth) === last) continue;
    const upstream = [mouth];
    for (let node: number | undefined = last; node !== undefined; node = largest.get(node)) upstream.push(node);
    if (upstream.length >= LEAST_NODES) stems.push({ nodes: upstream.reverse() });
  }
  return stems;
}

/** It has `parts` points for each node. */
function channelOf(field: HeightField, rain: Flood, nodes: readonly number[], parts: number, width: number): Channel {
  const [cellX, cellZ] = field.cellSize;
  const spread = (valueFor: (node: number, at: number) => number): Float64Array => {
    const values = smooth(Float64Array.from(nodes, valueFor), 1);
    return new Float64Array((nodes.length - 1) * parts + 1).map((_, at) =>
      mix(values[Math.floor(at / parts)], values[Math.ceil(at / parts)], (at % parts) / parts),
    );
  };
  const halfWidth = spread((_, at) => {
    const root = Math.sqrt((rain.gathered[nodes[Math.min(at, nodes.length - 2)]] * cellX * cellZ) / SQUARE_KILOMETRE);
    const metres = (width * root) / Math.sqrt(Math.sqrt(Math.sqrt(root)));
    return Math.round(2 * Math.max(LEAST_WIDTH_METRES, metres)) / 4;
  });
  return {
    x: spread((node) => (node % field.width) * cellX),
    z: spread((node) => Math.floor(node / field.width) * cellZ),
    halfWidth,
    depth: halfWidth.map((half) => Math.min(DEPTH.most, DEPTH.least + 2 * DEPTH.perWidth * half)),
  };
}

/** Moves a channel from the nodes to the floor of its valley, and lets it wind where that is level. */
function settle(channel: Channel, groundAt: HeightAt, nodeMetres: number, parts: number): void {
  const { x, z, halfWidth } = channel;
  const heights = x.map((east, at) => groundAt(east, z[at]));
  for (const stride of [nodeMetres / 4, nodeMetres / 8]) {
    shift(channel, parts, (at, east, south) => {
      const [left, right] = [-stride, stride].map((aside) => groundAt(x[at] - aside * south, z[at] + aside * east));
      const bend = Math.max(left + right - 2 * groundAt(x[at], z[at]), MEANDER.slopes[1] * stride);
      return stride * clamp((left - right) / (2 * bend), -1, 1) || 0;
    });
  }
  const span = 2 * parts;
  shift(channel, 1, (at) => {
    const [before, after] = [Math.max(0, at - span), Math.min(x.length - 1, at + span)];
    const slope = ((heights[before] - heights[after]) * parts) / ((after - before) * nodeMetres) || 0;
    const swing = Math.min(2 * MEANDER.swing * halfWidth[at], 0.7 * nodeMetres);
    const size = Math.max((MEANDER.widths * swing) / MEANDER.swing, (3 * nodeMetres) / parts);
    const [bendX, bendZ] = [x[at] / size, z[at] / size];
    return swing * (1.25 - smoothstep(MEANDER.slopes[0], MEANDER.slopes[1], slope)) * noise2(2, bendX, bendZ);
  });
}

/** Moves each point but the ends to its right, by a distance that is smoothed along the line. */
function shift(line: Line, passes: number, metresAt: (at: number, east: number, south: number) => number): void {
  const { x, z } = line;
  const directions = Array.from(x, (_, at) => directionAt(line, at));
  const metres = x.map((_, at) => (at === 0 || at === x.length - 1 ? 0 : metresAt(at, ...directions[at])));
  smooth(metres, passes).forEach((aside, at) => {
    x[at] -= aside * directions[at][1];
    z[at] += aside * directions[at][0];
  });
  smooth(x, 1);
  smooth(z, 1);
}
