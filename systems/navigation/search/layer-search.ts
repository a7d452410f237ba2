import type { Layer } from '../grid/layers.js';
import type { CellNodes } from './cell-nodes.js';
import { JumpSearch } from './jump-search.js';
import type { Query } from './query.js';
import { Scanner } from './scanner.js';

/** Jump Point Search on one layer. */
export class LayerSearch {
  readonly tableBytes = 0;
  readonly #scanner: Scanner;
  readonly #search: JumpSearch;

  constructor(layer: Layer, nodes: CellNodes, query: Query, _spareBytes: () => number) {
    this.#scanner = new Scanner(layer);
    this.#search = new JumpSearch(this.#scanner, nodes, query);
  }

  prepare(): boolean {
    this.#scanner.catchUp();
    return false;
  }

  run(): boolean {
    this.#scanner.catchUp();
    return this.#search.run();
  }
}
