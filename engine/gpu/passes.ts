import { Bindings, pipelineLayout, type Resources, type Slots } from './bindings.js';
import { STAGE } from './flags.js';
import type { Gpu } from './gpu.js';

/** Values for a shader's `override` constants. Each combination is compiled once, when first used. */
type Constants = Readonly<Record<string, number>>;

interface PassDefinition<S extends Slots> {
  /** It labels the GPU objects, and the time in a profile. */
  readonly name: string;
  /** What the pass reads, and what a compute pass writes. */
  readonly slots: S;
  /** Defines the entry point `main`. */
  readonly wgsl: string;
}

export interface ScreenTarget {
  readonly view: GPUTextureView;
  readonly format: GPUTextureFormat;
}

const COVER_WGSL = /* wgsl */ `
struct Pixel { @builtin(position) position: vec4f, @location(0) uv: vec2f }

@vertex fn cover(@builtin(vertex_index) corner: u32) -> Pixel {
  let uv = vec2f(f32(corner & 1u), f32(corner >> 1u)) * 2.0;
  return Pixel(vec4f(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0, 1.0), uv);
}
`;

/** Runs a fragment shader, `main(pixel: Pixel)`, over the whole of its targets. It holds no state of any device. */
export class ScreenPass<S extends Slots> {
  readonly #name: string;
  readonly #bindings: Bindings<S>;
  readonly #code: string;
  readonly #blend: GPUBlendState | undefined;

  constructor({ name, slots, wgsl, blend }: PassDefinition<S> & { readonly blend?: GPUBlendState }) {
    this.#name = name;
    this.#bindings = new Bindings(name, slots);
    this.#code = this.#bindings.wgsl(0) + COVER_WGSL + wgsl;
    this.#blend = blend;
  }

  draw(gpu: Gpu, into: ScreenTarget | ScreenTarget[], resources: Resources<S>, constants: Constants = {}): void {
    const label = this.#name;
    const targets = [into].flat();
    const formats = targets.map(({ format }) => format);
    const pipeline = pipelineVariant(gpu, this, formats + JSON.stringify(constants), () => {
      const module = gpu.shader(label, this.#code);
      return gpu.device.createRenderPipeline({
        label,
        layout: pipelineLayout(gpu, label, [this.#bindings]),
        vertex: { module },
        fragment: { module, constants, targets: formats.map((format) => ({ format, blend: this.#blend })) },
      });
    });
    const loadOp = this.#blend ? 'load' : 'clear';
    const pass = gpu.renderPass(label, {
      colorAttachments: targets.map(({ view }) => ({ view, loadOp, storeOp: 'store' })),
    });
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, this.#bindings.group(gpu, resources));
    pass.draw(3);
    pass.end();
    gpu.drawCalls++;
  }
}

interface Dispatch<S extends Slots> {
  readonly workgroups: readonly [x: number, y?: number, z?: number];
  readonly resources: Resources<S>;
  readonly constants?: Constants;
}

/** Runs a compute shader. It holds no state of any device. */
export class ComputePass<S extends Slots> {
  readonly #name: string;
  readonly #bindings: Bindings<S>;
  readonly #code: string;

  constructor({ name, slots, wgsl }: PassDefinition<S>) {
    this.#name = name;
    this.#bindings = new Bindings(name, slots, STAGE.compute);
    this.#code = this.#bindings.wgsl(0) + wgsl;
  }

  /** Each dispatch sees what the ones before it wrote. */
  run(gpu: Gpu, dispatches: readonly Dispatch<S>[]): void {
    if (dispatches.length === 0) return;
    const label = this.#name;
    const pass = gpu.computePass(label);
    for (const { workgroups, resources, constants = {} } of dispatches) {
      const create = (): GPUComputePipeline =>
        gpu.device.createComputePipeline({
          label,
          layout: pipelineLayout(gpu, label, [this.#bindings]),
          compute: { module: gpu.shader(label, this.#code), constants },
        });
      pass.setPipeline(pipelineVariant(gpu, this, JSON.stringify(constants), create));
      pass.setBindGroup(0, this.#bindings.group(gpu, resources));
      pass.dispatchWorkgroups(workgroups[0], workgroups[1] ?? 1, workgroups[2] ?? 1);
    }
    pass.end();
  }
}

/** Makes one of an owner's pipelines once for a device. */
export function pipelineVariant<Pipeline>(
  gpu: Gpu,
  owner: unknown,
  key: string | number,
  create: () => Pipeline,
): Pipeline {
  const variants = gpu.cached(owner, () => new Map<string | number, Pipeline>());
  const pipeline = variants.get(key) ?? create();
  variants.set(key, pipeline);
  return pipeline;
}
