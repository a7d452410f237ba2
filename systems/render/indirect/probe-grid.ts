import type { Gpu } from '../../../engine/gpu/gpu.js';
import type { Vec3 } from '../../../engine/math/types.js';
import type { Frame } from '../frame.js';
import { lent } from '../lent.js';
import type { Cascade } from './cascade.js';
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

const { BUFFER, CELL_METRES, Uniforms } = lent;

/** The bytes that each cascade takes in each buffer. */
const CASCADE_BYTES = {
  voxels: VOXEL_BYTES,
  grid: CASCADE_PROBES * PROBE_BYTES,
  states: CASCADE_PROBES * STATE_BYTES,
  probeLights: CASCADE_PROBES * LIGHTS_BYTES,
} as const;

type CascadeBuffer = keyof typeof CASCADE_BYTES;

/** Nothing lies in a cascade whose corner is here. */
const NOWHERE = 1e20;
const BLOCK_GROUPS = [PROBES / 4, PROBES / 4, PROBES / 4] as const;

/** The voxels and the probes of all of one camera's cascades, on the GPU, and the passes that update the probes. */
export class ProbeGrid {
  readonly buffers = {} as Record<CascadeBuffer, GPUBuffer>;
  readonly work;
  /** It begins with the number of jobs in the latest round. */
  readonly queue: GPUBuffer;
  readonly #gpu: Gpu;
  readonly #surveyed;
  readonly #jobs: GPUBuffer;
  readonly #results: GPUBuffer;
  readonly #header = new Float32Array(GRID_HEADER_WORDS);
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
    const gpu = this.#gpu;
    for (const name of Object.keys(CASCADE_BYTES) as CascadeBuffer[]) {
      const old = this.buffers[name];
      const header = name === 'grid' ? this.#header.byteLength : 0;
      const buffer = gpu.buffer(
        `bounced light: ${name}`,
        header + count * CASCADE_BYTES[name],
        BUFFER.storage | BUFFER.copySource,
      );
      if (old) gpu.encoder.copyBufferToBuffer(old, header, buffer, header, old.size - header);
      gpu.free(old);
      this.buffers[name] = buffer;
    }
    this.#count = count;
  }

  /** Says where the cascades lie, for all the commands that are waiting. */
  place(cascades: readonly Cascade[], centre: readonly number[]): void {
    const floats = this.#header;
    const integers = new Int32Array(floats.buffer);
    const cell = centre.map((part) => Math.round(part / CELL_METRES));
    integers.set([...cell, cascades.length]);
    floats.set(
      centre.map((part, axis) => part - cell[axis] * CELL_METRES),
      4,
    );
    for (const cascade of cascades) {
      const at = 8 + 8 * cascade.level;
      const corner = cascade.corner && cascade.positionAt(0);
      floats.set([...centre.map((part, axis) => (corner ? corner[axis] - part : NOWHERE)), cascade.spacing], at);
      integers.set(cascade.wrap, at + 4);
    }
    this.#gpu.write(this.buffers.grid, 0, floats);
  }

  /** Call it once a cascade's voxels have been drawn. It `moved` by some spacings. */
  survey({ level, wrap }: Cascade, moved: Vec3): void {
    const resources = { ...this.buffers, surveyed: this.#surveyed.set({ level, wrap, moved }).upload() };
    HASH_BLOCKS.run(this.#gpu, [{ workgroups: BLOCK_GROUPS, resources }]);
    SURVEY.run(this.#gpu, [{ workgroups: BLOCK_GROUPS, resources }]);
  }

  /** One round, as `work` says. `frame` has the light, and its view lies at the grid's centre. */
  trace(frame: Frame, nearLamps: GPUBuffer): void {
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
}
