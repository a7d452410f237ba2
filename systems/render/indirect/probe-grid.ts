import type { RenderFrame } from '../../../components/render-features.js';
import type { Gpu } from '../../../engine/gpu/gpu.js';
import type { Vec3 } from '../../../engine/math/types.js';
import { BUFFER, Uniforms } from './api.js';
import type { Cascade } from './cascade.js';
import { gridHeader, type PlacedSpace } from './grid-header.js';
import { CASCADE_PROBES, PROBES } from './layout.js';
import { GRID_HEADER_WORDS, PROBE_BYTES } from './lookup.wgsl.js';
import { TRACE_PROBES } from './probe-trace.wgsl.js';
import {
  COMMIT,
  HASH_BLOCKS,
  JOB_BYTES,
  LIGHTS_BYTES,
  MOST_JOBS,
  QUEUE_BYTES,
  RESULT_BYTES,
  SCHEDULE,
  STATE_BYTES,
  SURVEY,
  SURVEYED,
  WORK,
  WORKGROUP,
} from './probe-update.wgsl.js';
import { VOXEL_BYTES } from './voxelizer.js';

/** The bytes that each cascade takes in each buffer. */
const CASCADE_BYTES = {
  voxels: VOXEL_BYTES,
  grid: CASCADE_PROBES * PROBE_BYTES,
  states: CASCADE_PROBES * STATE_BYTES,
  probeLights: CASCADE_PROBES * LIGHTS_BYTES,
} as const;

type CascadeBuffer = keyof typeof CASCADE_BYTES;

/** Where a cascade's part of a buffer begins. */
const startOf = (name: CascadeBuffer, level: number): number =>
  (name === 'grid' ? 4 * GRID_HEADER_WORDS : 0) + level * CASCADE_BYTES[name];

const BLOCK_GROUPS = [PROBES / 4, PROBES / 4, PROBES / 4] as const;

/** The voxels and the probes of the cascades of one space, on the GPU, and the passes that update the probes. */
export class ProbeGrid {
  readonly buffers = {} as Record<CascadeBuffer, GPUBuffer>;
  readonly work;
  /** It begins with the number of jobs in the latest round. */
  readonly queue: GPUBuffer;
  readonly #gpu: Gpu;
  readonly #surveyed;
  readonly #jobs: GPUBuffer;
  readonly #results: GPUBuffer;
  #count = 0;

  constructor(gpu: Gpu) {
    this.#gpu = gpu;
    this.work = new Uniforms(gpu, WORK, 'probe work');
    this.#surveyed = new Uniforms(gpu, SURVEYED, 'probe survey');
    this.queue = gpu.buffer('probe queue', QUEUE_BYTES, BUFFER.storage | BUFFER.indirect | BUFFER.copySource);
    this.#jobs = gpu.buffer('probe jobs', MOST_JOBS * JOB_BYTES, BUFFER.storage);
    this.#results = gpu.buffer('probe results', MOST_JOBS * RESULT_BYTES, BUFFER.storage);
  }

  /** Makes room for more cascades, and keeps those that it has. */
  grow(count: number): void {
    for (const name of Object.keys(CASCADE_BYTES) as CascadeBuffer[]) this.#resize(name, count);
    this.#count = count;
  }

  /** Sets how many cascades of other grids it has room for, after its own. */
  reserveCopies(count: number): void {
    for (const name of ['grid', 'voxels'] as const) {
      if (this.buffers[name].size !== startOf(name, this.#count + count)) this.#resize(name, this.#count + count);
    }
  }

  /** Copies all of another grid's probes or voxels here, from a level on, since shading has bindings for one grid only. */
  copy(name: 'grid' | 'voxels', from: ProbeGrid, level: number): void {
    const bytes = from.#count * CASCADE_BYTES[name];
    this.#gpu.encoder.copyBufferToBuffer(
      from.buffers[name],
      startOf(name, 0),
      this.buffers[name],
      startOf(name, level),
      bytes,
    );
  }

  /** Says where the cascades lie, for all the commands that are waiting. */
  place(spaces: readonly PlacedSpace[]): void {
    this.#gpu.write(this.buffers.grid, 0, gridHeader(spaces));
  }

  /** Call it once a cascade's voxels have been drawn. It `moved` by some spacings. */
  survey({ level, wrap }: Cascade, moved: Vec3): void {
    const resources = { ...this.buffers, surveyed: this.#surveyed.set({ level, wrap, moved }).upload() };
    HASH_BLOCKS.run(this.#gpu, [{ workgroups: BLOCK_GROUPS, resources }]);
    SURVEY.run(this.#gpu, [{ workgroups: BLOCK_GROUPS, resources }]);
  }

  /** One round, as `work` says. `frame` has the light, and its view lies at the grid's centre. */
  trace(frame: RenderFrame, nearLamps: GPUBuffer): void {
    const { grid, voxels, states, probeLights } = this.buffers;
    const [work, jobs, results] = [this.work.buffer, this.#jobs, this.#results];
    SCHEDULE.run(this.#gpu, [{ workgroups: [1], resources: { work, states, jobs, grid, queue: this.queue } }]);
    frame.compute(
      TRACE_PROBES,
      { work, grid, voxels, probeLights, nearLamps, jobs, results },
      { workgroups: this.queue },
    );
    const workgroups = [(this.#count * CASCADE_PROBES) / WORKGROUP] as const;
    COMMIT.run(this.#gpu, [{ workgroups, resources: { work, jobs, results, states, probeLights, grid } }]);
  }

  free(): void {
    const own = [this.work.buffer, this.#surveyed.buffer, this.queue, this.#jobs, this.#results];
    for (const buffer of [...own, ...Object.values(this.buffers)]) this.#gpu.free(buffer);
  }

  /** It keeps its own cascades. The header must be written again. */
  #resize(name: CascadeBuffer, levels: number): void {
    const gpu = this.#gpu;
    const old = this.buffers[name];
    const buffer = gpu.buffer(`bounced light: ${name}`, startOf(name, levels), BUFFER.storage | BUFFER.copySource);
    const start = startOf(name, 0);
    if (old) gpu.encoder.copyBufferToBuffer(old, start, buffer, start, this.#count * CASCADE_BYTES[name]);
    gpu.free(old);
    this.buffers[name] = buffer;
  }
}
