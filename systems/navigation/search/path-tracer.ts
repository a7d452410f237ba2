import { withRoom } from '../../../engine/arrays.js';
import { cellX, cellY } from '../grid/cell.js';
import { signOf } from './metric.js';
import type { PointList } from './path-buffer.js';

/** Turns a chain of nodes, given from the goal back to the start, into the ends and turns of a path. */
export class PathTracer {
  #chain = new Int32Array(64);
  #count = 0;
  #heading = 0;

  addEarlier(cell: number): void {
    if (this.#count === this.#chain.length) this.#chain = withRoom(this.#chain, this.#count + 1);
    this.#chain[this.#count++] = cell;
  }

  /** Each link of the chain is walked diagonally first and then straight, as Jump Point Search scans it. */
  finish(points: PointList): void {
    let x = cellX(this.#chain[this.#count - 1]);
    let y = cellY(this.#chain[this.#count - 1]);
    this.#heading = 0;
    for (let link = this.#count - 2; link >= 0; link--) {
      const runX = cellX(this.#chain[link]) - x;
      const runY = cellY(this.#chain[link]) - y;
      const diagonal = Math.min(Math.abs(runX), Math.abs(runY));
      const diagonalX = Math.imul(diagonal, signOf(runX));
      const diagonalY = Math.imul(diagonal, signOf(runY));
      this.#run(points, x, y, diagonalX, diagonalY);
      this.#run(points, x + diagonalX, y + diagonalY, runX - diagonalX, runY - diagonalY);
      x += runX;
      y += runY;
    }
    points.add(x, y);
    this.#count = 0;
  }

  #run(points: PointList, x: number, y: number, runX: number, runY: number): void {
    const heading = 3 * signOf(runY) + signOf(runX);
    if (heading === 0 || heading === this.#heading) return;
    this.#heading = heading;
    points.add(x, y);
  }
}
