import { awaitGpu, findAdapter } from '#platform/engine/gpu/api';
import { ScarpError } from '../errors.js';
import type { AdapterDescription } from '../profile/profiler.js';
import { BUFFER } from './flags.js';
import { GpuTexture, type TextureOptions } from './texture.js';

type Allocation = GPUBuffer | GpuTexture;

/** What `Gpu.open` takes. */
export interface GpuOptions {
  /** In Node, `none` needs no GPU: commands are checked and cost their real time on the main thread, but draw nothing. */
  readonly driver?: 'auto' | 'none';
}

/**
 * A device within WebGPU's default limits, which labels and counts what is made on it.
 * @experimental
 */
export class Gpu {
  readonly api: GPU;
  readonly device: GPUDevice;
  /** Null with no driver. */
  readonly adapter: AdapterDescription | null;
  /** Held in buffers and textures. */
  bytes = 0;
  /** Whoever draws adds to it. */
  drawCalls = 0;
  /** How many times `submit` has sent commands. */
  submissions = 0;
  /** Gives a pass the queries that will time it. */
  timing: ((name: string) => GPURenderPassTimestampWrites | undefined) | undefined;
  readonly #live = new Set<Allocation>();
  readonly #retired: Allocation[] = [];
  readonly #cache = new Map<unknown, unknown>();
  /** For each shader made since the last `run`: what is wrong with it. */
  readonly #shaderErrors: Promise<string | null>[] = [];
  /** New shaders and failed runs so far, and how many of them a run has since ended well after. */
  readonly #doubts = { raised: 0, cleared: 0 };
  #encoder: GPUCommandEncoder | undefined;

  static async open({ driver = 'auto' }: GpuOptions = {}): Promise<Gpu> {
    const { api, adapter } = await findAdapter(driver);
    const isWanted = (name: string): boolean =>
      /^texture-compression-(bc|astc|etc2)$/.test(name) || (driver !== 'none' && name === 'timestamp-query');
    const requiredFeatures = [...adapter.features].filter(isWanted) as GPUFeatureName[];
    const device = await adapter.requestDevice({ label: 'scarp', requiredFeatures });
    return new Gpu(api, device, driver === 'none' ? null : describe(adapter.info));
  }

  private constructor(api: GPU, device: GPUDevice, adapter: AdapterDescription | null) {
    this.api = api;
    this.device = device;
    this.adapter = adapter;
  }

  /** How many buffers and textures are alive. */
  get allocations(): number {
    return this.#live.size;
  }

  /** Collects commands until `submit`. Writes to the queue take effect before any of them. */
  get encoder(): GPUCommandEncoder {
    this.#encoder ??= this.device.createCommandEncoder({ label: 'frame' });
    return this.#encoder;
  }

  buffer(label: string, size: number, usage: number): GPUBuffer {
    const most =
      usage & BUFFER.storage ? this.device.limits.maxStorageBufferBindingSize : this.device.limits.maxBufferSize;
    if (size > most) throw new ScarpError('limit', `The ${label} needs ${size} bytes, and a buffer holds ${most}.`);
    return this.#track(this.device.createBuffer({ label, size, usage: usage | BUFFER.copyTarget }));
  }

  texture(label: string, options: TextureOptions): GpuTexture {
    const { width, height } = options;
    const most = this.device.limits.maxTextureDimension2D;
    if (Math.max(width, height) > most) {
      throw new ScarpError('limit', `The ${label} is ${width}x${height}, and a texture's sides are at most ${most}.`);
    }
    return this.#track(new GpuTexture(this.device, label, options));
  }

  /** Destroys it once the commands collected so far have been submitted. */
  free(allocation: GPUBuffer | GpuTexture | undefined): void {
    if (!(allocation && this.#live.delete(allocation))) return;
    this.bytes -= allocation.size;
    this.#retired.push(allocation);
  }

  /** Writes the elements of `data` from `first` on, at `offset` bytes. */
  write(buffer: GPUBuffer, offset: number, data: ArrayBufferView, first?: number, count?: number): void {
    this.device.queue.writeBuffer(buffer, offset, data as GPUAllowSharedBufferSource, first, count);
  }

  /** Makes something, such as a pipeline, once for this device. */
  cached<Value>(key: unknown, create: () => Value): Value {
    if (!this.#cache.has(key)) this.#cache.set(key, create());
    return this.#cache.get(key) as Value;
  }

  shader(label: string, code: string): GPUShaderModule {
    return this.cached(code, () => {
      this.#doubts.raised++;
      // Not every browser puts the label in its message.
      this.device.pushErrorScope('validation');
      const module = this.device.createShaderModule({ label, code });
      const error = this.device.popErrorScope();
      this.#shaderErrors.push(error.then((found) => found && `The WGSL of "${label}" has a mistake: ${found.message}`));
      return module;
    });
  }

  sampler(descriptor: GPUSamplerDescriptor): GPUSampler {
    const label = JSON.stringify(descriptor);
    return this.cached(label, () => this.device.createSampler({ label, ...descriptor }));
  }

  renderPass(label: string, descriptor: GPURenderPassDescriptor): GPURenderPassEncoder {
    return this.encoder.beginRenderPass({ label, ...descriptor, timestampWrites: this.timing?.(label) });
  }

  computePass(label: string): GPUComputePassEncoder {
    return this.encoder.beginComputePass({ label, timestampWrites: this.timing?.(label) });
  }

  submit(): void {
    const encoder = this.#encoder;
    this.#encoder = undefined;
    if (encoder) {
      this.submissions++;
      this.device.queue.submit([encoder.finish()]);
    }
    for (const allocation of this.#retired.splice(0)) allocation.destroy();
  }

  /**
   * One invalid command voids its whole submission, with whatever was to be drawn once and kept. So while a shader is
   * untried or commands are failing, this submits. Call it between passes.
   */
  submitIfInDoubt(): void {
    if (this.#doubts.raised > this.#doubts.cleared) this.submit();
  }

  /** Runs `work` now and submits it. The promise settles when the GPU has done it, and rejects with its first error. */
  run(work: () => void): Promise<void> {
    const { device } = this;
    const errors: Promise<GPUError | null>[] = [];
    device.pushErrorScope('out-of-memory');
    device.pushErrorScope('validation');
    try {
      work();
    } finally {
      // Even if it threw: uploads that it finished are taken to have happened.
      this.submit();
      errors.push(device.popErrorScope(), device.popErrorScope());
    }
    const mistakes = Promise.all(this.#shaderErrors.splice(0));
    const { raised } = this.#doubts;
    const done = awaitGpu(device.queue.onSubmittedWorkDone());
    return Promise.all([Promise.all(errors), mistakes, done]).then(([[invalid, outOfMemory], inShaders]) => {
      const error = outOfMemory ?? invalid;
      const message = inShaders.find(Boolean) ?? (error && `WebGPU refused a command: ${error.message}`);
      if (message) {
        this.#doubts.raised++;
        throw new ScarpError('gpu', message);
      }
      this.#doubts.cleared = raised;
    });
  }

  dispose(): void {
    for (const allocation of [...this.#live]) this.free(allocation);
    this.#encoder = undefined;
    this.submit();
    this.#cache.clear();
    this.device.destroy();
  }

  #track<Kind extends Allocation>(allocation: Kind): Kind {
    this.#live.add(allocation);
    this.bytes += allocation.size;
    return allocation;
  }
}

function describe({ description, vendor, architecture, isFallbackAdapter }: GPUAdapterInfo): AdapterDescription {
  // Firefox leaves all three empty.
  const name = description || `${vendor} ${architecture}`.trim() || 'an unnamed adapter';
  return { name, software: isFallbackAdapter || /swiftshader|llvmpipe/i.test(name) };
}
