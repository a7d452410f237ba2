import { Bindings, pipelineLayout, type Resources, type Slots } from './bindings.js';
import { STAGE } from './flags.js';
import type { Gpu } from './gpu.js';
import type { GpuTexture } from './texture.js';

/**
 * Values for a shader's `override` constants. Each combination is compiled once, when first used.
 * @experimental
 */
export type Constants = Readonly<Record<string, number>>;

/** The shader of a `ComputePass` or a `DrawPass`. */
export interface PassDefinition<S extends Slots> {
  /** It labels the GPU objects, and the time in a profile. */
  readonly name: string;
  /** What the pass reads, and what a compute pass writes. */
  readonly slots: S;
  /** It comes first in its module, so the line numbers in an error are its own. */
  readonly wgsl: string;
}

/**
 * What a draw writes to: a `GpuTexture`, or one part of it.
 * @experimental
 */
export interface Attachment {
  readonly view: GPUTextureView;
  readonly format: GPUTextureFormat;
}

/**
 * How much a shader with a `@vertex` function draws.
 * @experimental
 */
export interface DrawCounts {
  /** Default: 3. */
  readonly vertices?: number;
  /** Default: 1. */
  readonly instances?: number;
  /** Holds the counts instead, as for WebGPU's `drawIndirect`. */
  readonly indirect?: GPUBuffer;
}

/**
 * How many workgroups a compute shader runs along each axis.
 * @experimental
 */
export type Workgroups = readonly [x: number, y?: number, z?: number];

/** The shader of a `DrawPass`, and its fixed state. */
export interface DrawDefinition<S extends Slots> extends PassDefinition<S> {
  readonly blend?: GPUBlendState;
  readonly primitive?: GPUPrimitiveState;
}

/** One draw of a `DrawPass`. */
export interface Draw extends DrawCounts {
  readonly label?: string;
  /** For the slots that its own resources lack. */
  readonly common?: Resources<Slots>;
  readonly constants?: Constants;
  /** Reversed: greater is nearer. */
  readonly depth?: { readonly texture: GpuTexture; readonly write: boolean };
  readonly clear?: boolean;
  readonly writeMask?: number;
  /** The pixels that it draws within. Default: all. */
  readonly area?: Readonly<Record<'x' | 'y' | 'width' | 'height', number>>;
}

const blendOf = (srcFactor: GPUBlendFactor, dstFactor: GPUBlendFactor): GPUBlendState => ({
  color: { srcFactor, dstFactor },
  alpha: { srcFactor: 'one', dstFactor },
});

/** WebGPU's blend state for each `alphaMode` that blends. */
export const BLENDS = {
  blend: blendOf('src-alpha', 'one-minus-src-alpha'),
  additive: blendOf('src-alpha', 'one'),
  premultiplied: blendOf('one', 'one-minus-src-alpha'),
};

const NO_CONSTANTS: Constants = {};

function keyOf(constants: Constants): string {
  let key = '';
  for (const name in constants) key += ` ${name} ${constants[name]}`;
  return key;
}

const COVER_WGSL = /* wgsl */ `
struct Pixel { @builtin(position) position: vec4f, @location(0) uv: vec2f }

@vertex fn cover(@builtin(vertex_index) corner: u32) -> Pixel {
  let uv = vec2f(f32(corner & 1u), f32(corner >> 1u)) * 2.0;
  return Pixel(vec4f(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0, 1.0), uv);
}
`;

/**
 * Runs a fragment shader: over the whole of its targets, where it takes a `Pixel`, unless the WGSL has a vertex stage too.
 * It holds no state of any device.
 */
export class DrawPass<S extends Slots> {
  /** Whether a draw replaces every pixel. */
  readonly fills: boolean;
  readonly #definition: DrawDefinition<S>;
  readonly #bindings: Bindings<S>;
  readonly #hasVertices: boolean;

  constructor(definition: DrawDefinition<S>) {
    const { name, slots, wgsl, blend } = definition;
    this.#definition = definition;
    this.#hasVertices = wgsl.replace(/\/\/.*/g, '').includes('@vertex');
    this.#bindings = new Bindings(name, slots, STAGE.fragment | (this.#hasVertices ? STAGE.vertex : 0));
    this.fills = !(blend || this.#hasVertices);
  }

  draw(gpu: Gpu, into: Attachment | readonly Attachment[], resources: Resources<S>, options: Draw = {}): void {
    const { label = this.#definition.name, depth, clear = this.fills && !depth, area, indirect } = options;
    const targets = 'view' in into ? [into] : into;
    const pipeline = this.#pipeline(gpu, targets, options);
    const group = this.#bindings.group(gpu, resources, options.common);
    const pass = gpu.renderPass(label, {
      colorAttachments: targets.map(({ view }) => ({ view, loadOp: clear ? 'clear' : 'load', storeOp: 'store' })),
      depthStencilAttachment: depth && {
        view: depth.texture.view,
        ...(depth.write ? { depthLoadOp: 'load', depthStoreOp: 'store' } : { depthReadOnly: true }),
      },
    });
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, group);
    if (area) pass.setViewport(area.x, area.y, area.width, area.height, 0, 1);
    if (indirect) pass.drawIndirect(indirect, 0);
    else pass.draw(options.vertices ?? 3, options.instances);
    pass.end();
    gpu.drawCalls++;
  }

  #pipeline(gpu: Gpu, targets: readonly Attachment[], { constants = {}, depth, writeMask }: Draw): GPURenderPipeline {
    let key = `${depth?.write} ${writeMask}`;
    for (const { format } of targets) key += format;
    return pipelineVariant(gpu, this, key + keyOf(constants), () => {
      const { name: label, wgsl, blend, primitive } = this.#definition;
      const module = gpu.shader(label, `${wgsl}\n${this.#bindings.wgsl(0)}${this.#hasVertices ? '' : COVER_WGSL}`);
      return gpu.device.createRenderPipeline({
        label,
        layout: pipelineLayout(gpu, label, [this.#bindings]),
        vertex: { module, constants: this.#hasVertices ? constants : {} },
        fragment: { module, constants, targets: targets.map(({ format }) => ({ format, blend, writeMask })) },
        primitive,
        depthStencil: depth && {
          format: depth.texture.format,
          depthWriteEnabled: depth.write,
          depthCompare: 'greater-equal',
        },
      });
    });
  }
}

/** One run of a `ComputePass`. */
export interface Dispatch<S extends Slots> {
  /** A buffer holds the three counts, as for WebGPU's `dispatchWorkgroupsIndirect`. */
  readonly workgroups: Workgroups | GPUBuffer;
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
    this.#code = `${wgsl}\n${this.#bindings.wgsl(0)}`;
  }

  /** Each dispatch sees what the ones before it wrote. */
  run(gpu: Gpu, dispatches: readonly Dispatch<S>[], label = this.#name): void {
    if (dispatches.length === 0) return;
    // A missing resource throws, which must not leave a pass open.
    const groups = dispatches.map(({ resources }) => this.#bindings.group(gpu, resources));
    const pass = gpu.computePass(label);
    let bound: Constants | undefined;
    for (const [index, { workgroups, constants = NO_CONSTANTS }] of dispatches.entries()) {
      const create = (): GPUComputePipeline =>
        gpu.device.createComputePipeline({
          label,
          layout: pipelineLayout(gpu, label, [this.#bindings]),
          compute: { module: gpu.shader(label, this.#code), constants },
        });
      if (constants !== bound) pass.setPipeline(pipelineVariant(gpu, this, keyOf(constants), create));
      bound = constants;
      pass.setBindGroup(0, groups[index]);
      if ('mapState' in workgroups) pass.dispatchWorkgroupsIndirect(workgroups, 0);
      else pass.dispatchWorkgroups(workgroups[0], workgroups[1] ?? 1, workgroups[2] ?? 1);
    }
    pass.end();
  }
}

/** Makes one of an owner's pipelines once for a device. */
export function pipelineVariant<Pipeline>(gpu: Gpu, owner: unknown, key: unknown, create: () => Pipeline): Pipeline {
  const variants = gpu.cached(owner, () => new Map<unknown, Pipeline>());
  let pipeline = variants.get(key);
  if (pipeline === undefined) {
    pipeline = create();
    variants.set(key, pipeline);
  }
  return pipeline;
}
