const DIAGONAL_EXTRA = Math.SQRT2 - 1;
const TIE_BREAK = 1 + 1e-9;

/**
 * The yardstick: textbook A* over typed arrays, with a binary heap, stamps in place of clearing, and ties broken toward
 * the goal. It reads the grid's cells as they are at each call, and returns the length, or Infinity.
 */
export function plainAStar({ width, height, cells }) {
  const costs = new Float64Array(cells.length);
  const stamps = new Int32Array(cells.length);
  const heapKeys = new Float64Array(2 * cells.length);
  const heapCells = new Int32Array(2 * cells.length);
  let size = 0;
  let stamp = 0;

  function push(cell, key) {
    let hole = ++size;
    while (hole > 1 && heapKeys[hole >> 1] > key) {
      heapKeys[hole] = heapKeys[hole >> 1];
      heapCells[hole] = heapCells[hole >> 1];
      hole >>= 1;
    }
    heapKeys[hole] = key;
    heapCells[hole] = cell;
  }

  function takeBest() {
    const best = heapCells[1];
    const last = size--;
    let hole = 1;
    while (2 * hole <= size) {
      const child = 2 * hole + +(heapKeys[2 * hole + 1] < heapKeys[2 * hole]);
      if (heapKeys[child] >= heapKeys[last]) break;
      heapKeys[hole] = heapKeys[child];
      heapCells[hole] = heapCells[child];
      hole = child;
    }
    heapKeys[hole] = heapKeys[last];
    heapCells[hole] = heapCells[last];
    return best;
  }

  return ([startX, startY], [goalX, goalY]) => {
    const open = ++stamp;
    const closed = ++stamp;
    size = 0;
    costs[startY * width + startX] = 0;
    push(startY * width + startX, 0);
    while (size > 0) {
      const cell = takeBest();
      if (stamps[cell] === closed) continue;
      stamps[cell] = closed;
      const y = (cell / width) | 0;
      const x = cell - y * width;
      if (x === goalX && y === goalY) return costs[cell];
      for (let row = Math.max(0, y - 1); row <= Math.min(height - 1, y + 1); row++) {
        for (let column = Math.max(0, x - 1); column <= Math.min(width - 1, x + 1); column++) {
          const next = row * width + column;
          if (!(cells[next] && cells[y * width + column] && cells[row * width + x]) || stamps[next] === closed)
            continue;
          const cost = costs[cell] + (row !== y && column !== x ? Math.SQRT2 : 1);
          if (stamps[next] === open && costs[next] <= cost) continue;
          stamps[next] = open;
          costs[next] = cost;
          const across = Math.abs(column - goalX);
          const down = Math.abs(row - goalY);
          push(next, cost + TIE_BREAK * (Math.max(across, down) + DIAGONAL_EXTRA * Math.min(across, down)));
        }
      }
    }
    return Infinity;
  };
}
