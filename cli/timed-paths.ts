import type { Vec2 } from 'scarp';
import { type FindOptions, PathBuffer, type Pathfinder, type PathStatus, type ScenarioQuery } from 'scarp/navigation';
import { showProgress } from './output.js';

interface Answer {
  status: PathStatus;
  length: number;
  visited: number;
  /** Where its points end among all the answers' coordinates. */
  end: number;
}

export interface Solution {
  readonly searchMs: number;
  readonly answers: readonly Answer[];
  readonly coordinates: Uint16Array;
}

export function solve(
  finder: Pathfinder,
  queries: readonly ScenarioQuery[],
  options: FindOptions,
  passes: number,
): Solution {
  const path = new PathBuffer();
  const answers = queries.map((): Answer => ({ status: 'cancelled', length: Number.NaN, visited: 0, end: 0 }));
  let coordinates = new Uint16Array(0);
  let searchMs = Infinity;
  for (let pass = 0; pass < passes; pass++) {
    const began = performance.now();
    for (let i = 0, end = 0; i < queries.length; i++) {
      const { points } = finder.findInto(path, queries[i].start, queries[i].goal, options);
      if (end + 2 * points.count > coordinates.length) {
        const full = coordinates;
        coordinates = new Uint16Array(2 * (end + 2 * points.count));
        coordinates.set(full);
      }
      for (let at = 0; at < 2 * points.count; at++) coordinates[end++] = points.coordinates[at];
      answers[i].status = path.status;
      answers[i].length = path.length;
      answers[i].visited = path.visitedCount;
      answers[i].end = end;
    }
    searchMs = Math.min(searchMs, performance.now() - began);
    if (passes > 1) showProgress('Searching', pass + 1, passes);
  }
  return { searchMs, answers, coordinates };
}

/** A scenario can hold millions of points, so each path makes its own only while it is being printed. */
export function pathsOf({ answers, coordinates }: Solution): object[] {
  return answers.map(({ end, ...answer }, i) => ({
    toJSON() {
      const points: Vec2[] = [];
      for (let at = answers[i - 1]?.end ?? 0; at < end; at += 2) points.push([coordinates[at], coordinates[at + 1]]);
      return { ...answer, points };
    },
  }));
}
