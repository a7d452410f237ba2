// Leads a found stream round the plots in its way.
import { mix, smoothstep } from '../../../engine/math/scalar.js';
import { grownBy, holds, overlaps, unionOf } from '../regions.js';
import { Bearing, LEVEE } from './feature-map.js';
import { directionAt, type Line } from './line.js';
import type { Channel } from './river.js';
import { type GroundFeature, POINT } from './shaping.js';

/** A stream passes this far from a plot, and so many half widths more, since its width wanders. */
const CLEARANCE = { metres: 9, halfWidths: 1.8 };
/** It is moved at most this far, and leaves its course over so many metres for each. */
const SWERVE = { mostMetres: 50, run: 2.5 };
/** Plots further away than this are beyond the reach of any banks. */
const NEAR_METRES = 200;

const bearing = new Bearing();

function plotsNear({ x, z }: Line, plots: readonly GroundFeature[]): GroundFeature[] {
  if (plots.length === 0) return [];
  const places = Array.from(x, (east, at) => ({ minX: east, minZ: z[at], maxX: east, maxZ: z[at] }));
  const region = grownBy(places.reduce(unionOf), NEAR_METRES);
  return plots.filter((plot) => overlaps(plot.region, region));
}

/** For each point, the metres from the segments on either side of it to the nearest plot. They are negative within one. */
function distancesTo({ x, z }: Line, plots: readonly GroundFeature[]): Float64Array {
  const distances = x.map(() => Infinity);
  for (const feature of plots) {
    const near = grownBy(feature.region, NEAR_METRES);
    for (let at = 1; at < x.length; at++) {
      if (!holds(near, x[at], z[at])) continue;
      const steps = Math.ceil((Math.abs(x[at] - x[at - 1]) + Math.abs(z[at] - z[at - 1])) / 2) || 1;
      for (let step = 0; step <= steps; step++) {
        bearing.measure({ feature, at: 0 }, mix(x[at - 1], x[at], step / steps), mix(z[at - 1], z[at], step / steps));
        for (const end of [at - 1, at]) distances[end] = Math.min(distances[end], bearing.distance);
      }
    }
  }
  return distances;
}

/** The line with its points beside a plot moved to its right, or with a `side` of -1 to its left, if that is near enough. */
function swerved(line: Line, nearest: number, { points }: GroundFeature, side: number, clearance: number) {
  const [x, z] = [line.x.slice(), line.z.slice()];
  const [east, south] = directionAt(line, nearest);
  const along = (atX: number, atZ: number): number => (atX - x[nearest]) * east + (atZ - z[nearest]) * south;
  const aside = (atX: number, atZ: number): number => side * ((atZ - z[nearest]) * east - (atX - x[nearest]) * south);
  let [first, last, metres] = [Infinity, -Infinity, 0];
  for (let at = 0; at < points.length; at += POINT.stride) {
    first = Math.min(first, along(points[at + POINT.x], points[at + POINT.z]) - clearance);
    last = Math.max(last, along(points[at + POINT.x], points[at + POINT.z]) + clearance);
    metres = Math.max(metres, aside(points[at + POINT.x], points[at + POINT.z]) + clearance);
  }
  if (metres > SWERVE.mostMetres) return [];
  const moves = new Float64Array(x.length);
  for (const way of [-1, 1]) {
    for (let at = nearest; at > 0 && at < x.length - 1; at += way) {
      const beyond = Math.max(first - along(x[at], z[at]), along(x[at], z[at]) - last);
      const share = smoothstep(SWERVE.run * metres + clearance, 0, beyond);
      if (share === 0 || aside(x[at], z[at]) < -SWERVE.mostMetres) break;
      moves[at] = side * share * Math.max(0, metres - aside(x[at], z[at]));
    }
  }
  return [{ x: x.map((old, at) => old - moves[at] * south), z: z.map((old, at) => old + moves[at] * east), metres }];
}

const least = (values: Float64Array): number => values.reduce((a, b) => Math.min(a, b));

/**
 * Moves a channel off each plot, by the shorter way that runs into no other. Returns, for each point, the metres from its
 * middle line that it may shape, or undefined if no plot is near.
 */
export function bypass(channel: Channel, all: readonly GroundFeature[]): Float64Array | undefined {
  const plots = plotsNear(channel, all);
  if (plots.length === 0) return undefined;
  for (const plot of plots) {
    const distances = distancesTo(channel, [plot]);
    const nearest = distances.indexOf(least(distances));
    const width = CLEARANCE.halfWidths * channel.halfWidth[nearest] + LEVEE.metres;
    if (distances[nearest] >= width + CLEARANCE.metres / 2) continue;
    const blocked = (line: Line): number => distancesTo(line, plots).filter((metres) => metres < width).length;
    const [best] = [1, -1]
      .flatMap((side) => swerved(channel, nearest, plot, side, width + CLEARANCE.metres))
      .map((line) => ({ ...line, blocked: blocked(line) }))
      .sort((a, b) => a.blocked - b.blocked || a.metres - b.metres);
    if (!best || best.blocked > blocked(channel)) continue;
    channel.x.set(best.x);
    channel.z.set(best.z);
  }
  return distancesTo(channel, plots);
}
