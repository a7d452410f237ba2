import { drawnCameras } from '../../components/camera.js';
import type { RenderFeature, RenderFrame } from '../../components/render-features.js';
import { WorldMatrices } from '../../components/transform.js';
import { windOf } from '../../components/wind.js';
import type { World } from '../../engine/ecs/world.js';
import { BUFFER } from '../../engine/gpu/flags.js';
import type { Gpu } from '../../engine/gpu/gpu.js';
import { Uniforms, type UniformsOf } from '../../engine/gpu/uniforms.js';
import type { Vec3 } from '../../engine/math/types.js';
import { CULL, LIGHT, LIST, SCAN } from './gather.js';
import { ParticleImages, SAMPLER } from './images.js';
import { PARTICLE_BYTES, POOL, SLICES, STREAM, WORKGROUP } from './layout.js';
import { SIMULATE } from './simulate.js';
import { SPRITES } from './sprites.js';
import { Streams } from './streams.js';

const LEAST_ROOM = 1024;
const roomFor = (count: number): number => 2 ** Math.ceil(Math.log2(count));

/** The GPU's memory for all particles. */
class Pool {
  readonly #gpu: Gpu;
  readonly #uniforms: UniformsOf<typeof POOL>;
  readonly #images: ParticleImages;
  readonly #counts: GPUBuffer;
  readonly #draw: GPUBuffer;
  #table = new Uint32Array(0);
  #streams: GPUBuffer | undefined;
  #particles: GPUBuffer | undefined;
  #order: GPUBuffer | undefined;
  #origin: Vec3 = [0, 0, 0];
  /** Whether the uniforms have been written for another camera than the first. */
  #isShifted = false;
  #workgroups: readonly [number] = [0];

  constructor(gpu: Gpu) {
    this.#gpu = gpu;
    this.#uniforms = new Uniforms(gpu, POOL);
    this.#images = new ParticleImages(gpu);
    this.#counts = gpu.buffer('particle slices', 4 * SLICES, BUFFER.storage);
    this.#draw = gpu.buffer('particle draw', 16, BUFFER.storage | BUFFER.indirect);
  }

  simulate(frame: RenderFrame, streams: Streams, wind: Vec3): void {
    const { end, list } = streams;
    this.#resize(end, list.length);
    if (end === 0) return;
    this.#images.hold(streams.images);
    this.#origin = [...frame.origin];
    this.#workgroups = [Math.ceil(end / WORKGROUP)];
    streams.step(this.#table, this.#origin, (image) => this.#images.layerOf(image));
    this.#gpu.write(this.#streams as GPUBuffer, 0, this.#table.subarray(0, STREAM.words * list.length));
    this.#uniforms.set({ wind, end, streamCount: list.length, shift: [0, 0, 0] }).upload();
    this.#isShifted = false;
    frame.compute(SIMULATE, this.#resources, { workgroups: this.#workgroups });
  }

  draw(frame: RenderFrame): void {
    const shift = this.#origin.map((metres, axis) => metres - frame.origin[axis]);
    this.#isShifted ||= shift.some(Boolean);
    if (this.#isShifted) this.#uniforms.set({ shift }).upload();
    const [resources, counts, draw, workgroups] = [this.#resources, this.#counts, this.#draw, this.#workgroups];
    const order = this.#order as GPUBuffer;
    this.#gpu.encoder.clearBuffer(counts);
    frame.compute(CULL, { ...resources, counts }, { workgroups });
    frame.compute(LIGHT, resources, { workgroups });
    frame.compute(SCAN, { counts, draw }, { workgroups: [1] });
    frame.compute(LIST, { ...resources, counts, order }, { workgroups });
    const images = {
      billows: this.#images.billows.view,
      images: this.#images.view,
      repeating: this.#gpu.sampler(SAMPLER),
    };
    frame.draw(SPRITES, { ...resources, ...images, order }, { indirect: draw });
  }

  free(): void {
    this.#images.free();
    for (const buffer of [this.#uniforms.buffer, this.#counts, this.#draw, this.#streams, this.#particles, this.#order])
      this.#gpu.free(buffer);
  }

  get #resources(): Record<'pool' | 'streams' | 'particles', GPUBuffer> {
    return {
      pool: this.#uniforms.buffer,
      streams: this.#streams as GPUBuffer,
      particles: this.#particles as GPUBuffer,
    };
  }

  #resize(particles: number, streams: number): void {
    const gpu = this.#gpu;
    if (this.#table.length < STREAM.words * streams) {
      this.#table = new Uint32Array(STREAM.words * roomFor(streams));
      gpu.free(this.#streams);
      this.#streams = gpu.buffer('particle streams', this.#table.byteLength, BUFFER.storage);
    }
    const [old, room] = [this.#particles, roomFor(Math.max(particles, LEAST_ROOM))];
    const bytes = PARTICLE_BYTES * room;
    if (old && old.size >= bytes && old.size < 4 * bytes) return;
    this.#particles = gpu.buffer('particles', bytes, BUFFER.storage | BUFFER.copySource);
    if (old) gpu.encoder.copyBufferToBuffer(old, 0, this.#particles, 0, Math.min(old.size, bytes));
    gpu.free(old);
    gpu.free(this.#order);
    this.#order = gpu.buffer('particle order', 4 * room, BUFFER.storage);
  }
}

/** Particles are drawn after anti-aliasing, so they leave no trails. */
export function particleFeature(world: World): RenderFeature {
  return (gpu) => {
    const streams = new Streams(world);
    let pool: Pool | undefined;
    function simulate(frame: RenderFrame): void {
      const { matrices } = world.resource(WorldMatrices);
      const placeOf = (camera: number): Vec3 => [
        matrices[16 * camera + 12],
        matrices[16 * camera + 13],
        matrices[16 * camera + 14],
      ];
      streams.follow(drawnCameras(world).map(placeOf));
      if (streams.list.length === 0 && !pool) return;
      const { direction, speed } = windOf(world);
      pool ??= new Pool(gpu);
      pool.simulate(frame, streams, [direction[0] * speed, 0, direction[1] * speed]);
    }
    return [
      { name: 'move particles', phase: 'prepare', run: simulate, dispose: () => pool?.free() },
      {
        name: 'particles',
        phase: 'hdr',
        before: ['night vision?'],
        run(frame) {
          if (streams.list.length > 0) pool?.draw(frame);
        },
      },
    ];
  };
}
