// Slow, plain versions of what the navigation module works out, and small maps to try them on.
import { seededRandom } from 'scarp';
import { NavGrid } from 'scarp/navigation';

/** Rows of text: # is a wall, a digit is a cost, and anything else costs 1. */
export function gridOf(...rows) {
  const cells = [...rows.join('')].map((symbol) => (symbol === '#' ? 0 : Number(symbol) || 1));
  return new NavGrid({ width: rows[0].length, height: rows.length, cells });
}

export function wholeNumbers(seed) {
  const random = seededRandom(seed);
  return (below) => Math.floor(random() * below);
}

export function randomBox(grid, pick, largest) {
  const [left, top] = [pick(grid.width), pick(grid.height)];
  const right = Math.min(grid.width, left + 1 + pick(largest));
  return { left, top, right, bottom: Math.min(grid.height, top + 1 + pick(largest)) };
}

/** From a continuous point to the nearest wall or edge, looking no further than `reach`. */
export function clearance({ width, height, cells }, x, y, reach) {
  let nearest = Math.min(reach, x, y, width - x, height - y);
  for (let row = Math.max(0, Math.floor(y - reach)); row <= Math.min(height - 1, y + reach); row++) {
    for (let column = Math.max(0, Math.floor(x - reach)); column <= Math.min(width - 1, x + reach); column++) {
      if (cells[row * width + column] !== 0) continue;
      const gap = Math.hypot(Math.max(0, column - x, x - column - 1), Math.max(0, row - y, y - row - 1));
      nearest = Math.min(nearest, gap);
    }
  }
  return nearest;
}

/** Whether an agent fits on each cell, as a function of x and y. */
export function fitting(grid, radius) {
  const { width, height, cells } = grid;
  const fits = cells.map(
    (cost, cell) => cost > 0 && clearance(grid, (cell % width) + 0.5, Math.floor(cell / width) + 0.5, radius) >= radius,
  );
  return (x, y) => x >= 0 && y >= 0 && x < width && y < height && fits[y * width + x] === 1;
}

function stepCost({ width, cells }, fits, x, y, stepX, stepY) {
  if (!fits(x + stepX, y + stepY) || !fits(x + stepX, y) || !fits(x, y + stepY)) return Infinity;
  return (
    (Math.sqrt(stepX * stepX + stepY * stepY) * (cells[y * width + x] + cells[(y + stepY) * width + x + stepX])) / 2
  );
}

/** The cost from the start to every cell, by Dijkstra's algorithm. */
export function dijkstra(grid, fits, [startX, startY]) {
  const costs = new Float64Array(grid.cells.length).fill(Infinity);
  if (!fits(startX, startY)) return costs;
  costs[startY * grid.width + startX] = 0;
  // No step costs less than 1, so cells whose costs round down to the same number can be settled in any order.
  const buckets = [[startY * grid.width + startX]];
  for (let bucket = 0; bucket < buckets.length; bucket++) {
    for (const cell of buckets[bucket] ?? []) {
      if (costs[cell] < bucket) continue;
      const x = cell % grid.width;
      const y = Math.floor(cell / grid.width);
      for (let stepY = -1; stepY <= 1; stepY++) {
        for (let stepX = -1; stepX <= 1; stepX++) {
          const next = cell + stepY * grid.width + stepX;
          const cost = costs[cell] + stepCost(grid, fits, x, y, stepX, stepY);
          if (!(cost < costs[next])) continue;
          costs[next] = cost;
          buckets[Math.floor(cost)] ??= [];
          buckets[Math.floor(cost)].push(next);
        }
      }
    }
  }
  return costs;
}

/** The cost of walking straight and diagonal runs, or Infinity if they are not that, or touch a wall. */
export function walk(grid, fits, points) {
  let cost = 0;
  for (let i = 1; i < points.length; i++) {
    let [x, y] = points[i - 1];
    const [runX, runY] = [points[i][0] - x, points[i][1] - y];
    if (runX !== 0 && runY !== 0 && Math.abs(runX) !== Math.abs(runY)) return Infinity;
    for (let steps = Math.max(Math.abs(runX), Math.abs(runY)); steps > 0; steps--) {
      cost += stepCost(grid, fits, x, y, Math.sign(runX), Math.sign(runY));
      x += Math.sign(runX);
      y += Math.sign(runY);
    }
  }
  return cost;
}
