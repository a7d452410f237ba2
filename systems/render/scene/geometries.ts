import type { InstanceShape } from '../../../assets/geometry/instances.js';
import { coarserLevels } from '../../../assets/geometry/levels.js';
import type { DeformedMesh } from '../../../components/deformer.js';
import type { Gpu } from '../../../engine/gpu/gpu.js';
import { Geometry } from './geometry.js';

export interface SharedGeometry {
  /** It is replaced when levels of detail arrive. Its boxes stay the same. */
  geometry: Geometry;
  free(): void;
}

/** Uploads shapes, and gives one that has a single level the coarser ones that are made for its mesh, as they arrive. */
export class Geometries {
  readonly #gpu: Gpu;
  readonly #waiting = new Set<AbortController>();
  readonly #arrived: (() => void)[] = [];

  constructor(gpu: Gpu) {
    this.#gpu = gpu;
  }

  get busy(): boolean {
    return this.#waiting.size > 0;
  }

  upload(shapes: readonly InstanceShape[]): SharedGeometry {
    const gpu = this.#gpu;
    const sources = shapes.map(({ levels }) => {
      const mesh: DeformedMesh = levels[0].mesh;
      return levels.length === 1 ? coarserLevels.get(mesh.atRest ?? mesh) : undefined;
    });
    const withLevels = (shape: InstanceShape, index: number): InstanceShape => {
      const { mesh } = shape.levels[0];
      const coarser = sources[index]?.known?.map(({ indices, error }) => ({
        mesh: { ...mesh, indices },
        error,
        isSimplified: true,
      }));
      return coarser ? { levels: [shape.levels[0], ...coarser] } : shape;
    };
    const shared = {
      geometry: new Geometry(gpu, shapes.map(withLevels)),
      free: () => gpu.free(shared.geometry.buffer),
    };
    const unknown = sources.filter((source) => source !== undefined && !source.known);
    if (unknown.length === 0) return shared;

    const wait = new AbortController();
    this.#waiting.add(wait);
    const replace = (): void => {
      if (!(this.#waiting.delete(wait) && sources.some((source) => source?.known?.length))) return;
      const geometry = new Geometry(gpu, shapes.map(withLevels));
      gpu.free(shared.geometry.buffer);
      shared.geometry = geometry;
    };
    void Promise.all(unknown.map((source) => source?.make(wait.signal))).then(() => this.#arrived.push(replace));
    shared.free = () => {
      wait.abort();
      this.#waiting.delete(wait);
      gpu.free(shared.geometry.buffer);
    };
    return shared;
  }

  update(): void {
    while (this.#arrived.length > 0) this.#arrived.pop()?.();
  }

  detach(): void {
    for (const wait of this.#waiting) wait.abort();
  }
}
