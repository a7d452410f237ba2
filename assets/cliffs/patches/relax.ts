// A linear chart is true to a patch on average, but it foreshortens the flanks of ribs and gullies, and the far side of
// a seam. Sliding vertices along the chart's level lines brings those toward arc length, and keeps the beds level.

import { vec3 } from 'gl-matrix';
import { clamp } from '../../../engine/math/scalar.js';
import { type Chart, type Charted, chartsOn } from './chart.js';
import { type Ground, NEXT_CORNER } from './ground.js';

/** How far, in metres, a vertex lies along a chart from where the chart's axis puts it. */
export type Slide = (vertex: number, chart: number) => number;

/** A triangle is left alone while no line on it is lengthened or shortened more than this. An even face stays linear. */
const FREE_STRETCH = 1.25;
/** A scale that is too small stretches the art more than one that is as much too large. */
const SHORTFALL_WEIGHT = 2;
/** No triangle pulls harder than one that is this far out, or a sharp crease would drag its neighbours with it. */
const MOST_FAULT = 0.2;
/** Ground that the chart's other axis hardly crosses has no level line to follow. */
const LEAST_FALL = 0.3;
const ROUNDS = 16;
/** Neighbours move at once, so each goes only part of the way. */
const DAMPING = 0.8;

/**
 * One triangle under one chart: its area, the chart's scale along it, its shear and its scale down it, and how much the
 * first two grow for a metre that each corner slides.
 */
const TERM = { area: 0, scale: 1, shear: 2, downScale: 3, scaleRates: 4, shearRates: 7, stride: 10 } as const;

const edges = [0, 1, 2].map((): vec3 => [0, 0, 0]);
const normal: vec3 = [0, 0, 0];
const level: vec3 = [0, 0, 0];
const fall: vec3 = [0, 0, 0];

/** Appends a `TERM`, if the triangle has a level line. */
function measure({ positions, indices }: Ground, face: number, { along, down }: Chart, terms: number[]): boolean {
  for (let corner = 0; corner < 3; corner++) {
    const from = 3 * indices[3 * face + NEXT_CORNER[corner]];
    const to = 3 * indices[3 * face + NEXT_CORNER[NEXT_CORNER[corner]]];
    for (let axis = 0; axis < 3; axis++) edges[corner][axis] = positions[to + axis] - positions[from + axis];
  }
  const span = vec3.length(vec3.cross(normal, edges[0], edges[1]));
  if (!(vec3.length(vec3.cross(level, normal, down)) > LEAST_FALL * span)) return false;
  vec3.normalize(level, level);
  vec3.normalize(fall, vec3.cross(fall, level, normal));
  terms.push(span / 2, vec3.dot(along, level), vec3.dot(along, fall), vec3.dot(down, fall));
  for (const edge of edges) terms.push(vec3.dot(edge, fall) / span);
  for (const edge of edges) terms.push(-vec3.dot(edge, level) / span);
  return true;
}

/** How a triangle's scale and shear should change. */
const wish = new Float64Array(2);

/** Makes the wish that brings both singular values of the map within bounds. It says whether there is any. */
function makeWish(scale: number, shear: number, downScale: number): boolean {
  const sum = Math.sqrt((scale + downScale) * (scale + downScale) + shear * shear) || Number.EPSILON;
  const gap = Math.sqrt((scale - downScale) * (scale - downScale) + shear * shear) || Number.EPSILON;
  const excess = clamp((sum + gap) / 2 - FREE_STRETCH, 0, MOST_FAULT);
  const shortfall = SHORTFALL_WEIGHT * clamp(1 / FREE_STRETCH - (sum - gap) / 2, 0, MOST_FAULT);
  const bySum = (shortfall - excess) / (2 * sum);
  const byGap = -(shortfall + excess) / (2 * gap);
  wish[0] = bySum * (scale + downScale) + byGap * (scale - downScale);
  wish[1] = (bySum + byGap) * shear;
  return excess + shortfall > 0;
}

/** How hard each node is to move. */
function stiffnessOf(terms: readonly number[], nodes: readonly number[], count: number): Float64Array {
  const stiffness = new Float64Array(count);
  for (let first = 0, at = 0; first < nodes.length; first += 3, at += TERM.stride) {
    for (let corner = 0; corner < 3; corner++) {
      const scaleRate = terms[at + TERM.scaleRates + corner];
      const shearRate = terms[at + TERM.shearRates + corner];
      stiffness[nodes[first + corner]] += terms[at + TERM.area] * (scaleRate * scaleRate + shearRate * shearRate);
    }
  }
  return stiffness;
}

/** Jacobi's method: in each round, every node moves by the area-weighted wishes of its triangles. */
function solve(terms: readonly number[], nodes: readonly number[], pinned: readonly boolean[]): Float64Array {
  const stiffness = stiffnessOf(terms, nodes, pinned.length);
  const slides = new Float64Array(pinned.length);
  const pulls = new Float64Array(pinned.length);
  for (let round = 0; round < ROUNDS; round++) {
    for (let first = 0, at = 0; first < nodes.length; first += 3, at += TERM.stride) {
      let scale = terms[at + TERM.scale];
      let shear = terms[at + TERM.shear];
      for (let corner = 0; corner < 3; corner++) {
        scale += terms[at + TERM.scaleRates + corner] * slides[nodes[first + corner]];
        shear += terms[at + TERM.shearRates + corner] * slides[nodes[first + corner]];
      }
      if (!makeWish(scale, shear, terms[at + TERM.downScale])) continue;
      for (let corner = 0; corner < 3; corner++) {
        const pull = terms[at + TERM.scaleRates + corner] * wish[0] + terms[at + TERM.shearRates + corner] * wish[1];
        pulls[nodes[first + corner]] += terms[at + TERM.area] * pull;
      }
    }
    for (let node = 0; node < slides.length; node++) {
      if (!pinned[node]) slides[node] += (DAMPING * pulls[node]) / stiffness[node];
    }
    pulls.fill(0);
  }
  return slides;
}

/** 1 for each corner of a triangle that joins two blocks. */
function blockBorders({ indices, blocks }: Ground): Uint8Array {
  const borders = new Uint8Array(blocks.length);
  for (let first = 0; first < indices.length; first += 3) {
    const block = blocks[indices[first]];
    if (block === blocks[indices[first + 1]] && block === blocks[indices[first + 2]]) continue;
    for (let corner = 0; corner < 3; corner++) borders[indices[first + corner]] = 1;
  }
  return borders;
}

/** The borders of blocks stay where they are, so a block's slides depend on nothing outside it. */
export function relaxCharts(ground: Ground, charted: Charted): Slide {
  const { indices, charts } = charted;
  const borders = blockBorders(ground);
  // A vertex on a seam slides separately in each chart that covers it.
  const nodeOf = new Map<number, number>();
  const pinned: boolean[] = [];
  const nodes: number[] = [];
  const terms: number[] = [];
  for (let face = 0; 3 * face < indices.length; face++) {
    for (const chart of chartsOn(charted, face)) {
      if (!measure(ground, face, charts[chart], terms)) continue;
      for (let corner = 0; corner < 3; corner++) {
        const vertex = indices[3 * face + corner];
        const key = vertex * charts.length + chart;
        const node = nodeOf.get(key) ?? pinned.push(borders[vertex] === 1) - 1;
        nodeOf.set(key, node);
        nodes.push(node);
      }
    }
  }
  const slides = solve(terms, nodes, pinned);
  return (vertex, chart) => {
    const node = nodeOf.get(vertex * charts.length + chart);
    return node === undefined ? 0 : slides[node];
  };
}
