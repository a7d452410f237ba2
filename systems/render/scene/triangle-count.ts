// Counts the triangles of a frame's meshes, and of what plugins draw into the G-buffer, for the profiler. Those that the GPU culled are read back from its draws.
import type { DrawOptions, Shader } from '../../../components/render-features.js';
import type { Gpu } from '../../../engine/gpu/gpu.js';
import type { Profiler } from '../../../engine/profile/profiler.js';
import { lent } from '../lent.js';
import type { DrawList } from './pipelines.js';

const { BUFFER, takeBytes } = lent;
/** An indirect draw starts with its counts of indices and of instances. */
const COUNTS_BYTES = 8;
const INDICES_FOR_VERTEX: Partial<Record<GPUPrimitiveTopology, number>> = { 'triangle-list': 1, 'triangle-strip': 3 };
const FRAMES_BETWEEN_COUNTS = 8;

export class TriangleCount {
  readonly #gpu: Gpu;
  readonly #copies: { readonly buffer: GPUBuffer; readonly places: readonly number[]; readonly weight: number }[] = [];
  #indices = 0;

  constructor(gpu: Gpu) {
    this.#gpu = gpu;
  }

  /** Call it outside any pass, once the lists are culled. */
  add(lists: readonly DrawList[]): void {
    for (const { draws, buckets } of lists) {
      if (!buckets) for (const { level, count } of draws) this.#indices += level.indexCount * count;
      if (!buckets || draws.length === 0) continue;
      this.#read(
        buckets,
        draws.map(({ bucket = 0 }) => bucket),
        1,
      );
    }
  }

  /** An indirect draw counts if its buffer can be copied. Each vertex of a strip counts as a triangle. */
  addDraw({ primitive }: Shader, { vertices = 3, instances = 1, indirect }: DrawOptions): void {
    const weight = INDICES_FOR_VERTEX[primitive?.topology ?? 'triangle-list'] ?? 0;
    if (!indirect) this.#indices += weight * vertices * instances;
    else if (indirect.usage & BUFFER.copySource) this.#read(indirect, [0], weight);
  }

  #read(counts: GPUBuffer, places: readonly number[], weight: number): void {
    const buffer = this.#gpu.buffer('draw counts', Math.max(...places) + COUNTS_BYTES, BUFFER.mapRead);
    this.#gpu.encoder.copyBufferToBuffer(counts, 0, buffer, 0, buffer.size);
    this.#copies.push({ buffer, places, weight });
  }

  /** Call it once the frame is submitted. */
  async report(profiler: Profiler): Promise<void> {
    const counts = this.#copies.map(async ({ buffer, places, weight }) => {
      const words = new Uint32Array(await takeBytes(this.#gpu, buffer));
      return weight * places.reduce((sum, place) => sum + words[place / 4] * words[place / 4 + 1], 0);
    });
    const indices = (await Promise.all(counts)).reduce((sum, count) => sum + count, this.#indices);
    profiler.gauge('trianglesDrawn', indices / 3);
  }
}

/** Reading back takes time of its own, so most frames keep the last count. */
export function startCount(gpu: Gpu, profiler: Profiler): TriangleCount | undefined {
  const isDue = profiler.frame % FRAMES_BETWEEN_COUNTS === 0 || !profiler.counters.get('trianglesDrawn');
  return isDue ? new TriangleCount(gpu) : undefined;
}
