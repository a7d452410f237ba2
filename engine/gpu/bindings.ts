import { ScarpError } from '../errors.js';
import { STAGE } from './flags.js';
import type { Gpu } from './gpu.js';
import type { Struct } from './uniforms.js';

/**
 * One binding of a shader, as `slot` makes it.
 * @experimental
 */
export interface Slot {
  /** What follows `var` in WGSL, such as `<uniform>`. */
  readonly space?: string;
  readonly type: string;
  /** WGSL that defines the type. */
  readonly definition?: string;
  /** With no `visibility`, it has that of its group. */
  readonly layout: Partial<Omit<GPUBindGroupLayoutEntry, 'binding'>>;
}

/**
 * A shader's bindings, by their names in WGSL.
 * @experimental
 */
export type Slots = Readonly<Record<string, Slot>>;
/**
 * What is bound to each of some slots.
 * @experimental
 */
export type Resources<S extends Slots> = { readonly [Name in keyof S]: GPUBuffer | GPUTextureView | GPUSampler };

const wgslDimension = (dimension: GPUTextureViewDimension): string => dimension.replace('-', '_');

/**
 * The kinds of thing that a shader can be given. `read` and `write` are storage buffers, and `image` a storage texture.
 * @experimental
 */
export const slot = {
  uniform: (struct: Struct): Slot => ({
    space: '<uniform>',
    type: struct.name,
    definition: struct.wgsl,
    layout: { buffer: {} },
  }),
  read: (type: string): Slot => ({ space: '<storage>', type, layout: { buffer: { type: 'read-only-storage' } } }),
  write: (type: string): Slot => ({ space: '<storage, read_write>', type, layout: { buffer: { type: 'storage' } } }),
  texture(sampleType: GPUTextureSampleType = 'float', viewDimension: GPUTextureViewDimension = '2d'): Slot {
    const dimension = wgslDimension(viewDimension);
    const texel = sampleType === 'uint' ? 'u32' : 'f32';
    const type = sampleType === 'depth' ? `texture_depth_${dimension}` : `texture_${dimension}<${texel}>`;
    return { type, layout: { texture: { sampleType, viewDimension } } };
  },
  image: (format: GPUTextureFormat, viewDimension: GPUTextureViewDimension = '2d'): Slot => ({
    type: `texture_storage_${wgslDimension(viewDimension)}<${format}, write>`,
    layout: { storageTexture: { format, viewDimension } },
  }),
  sampler: (type: GPUSamplerBindingType = 'filtering'): Slot => ({ type: 'sampler', layout: { sampler: { type } } }),
  comparison: (): Slot => ({ type: 'sampler_comparison', layout: { sampler: { type: 'comparison' } } }),
};

interface CacheNode {
  readonly next: WeakMap<object, CacheNode>;
  group?: GPUBindGroup;
}

function below(node: CacheNode, key: object): CacheNode {
  let next = node.next.get(key);
  if (!next) {
    next = { next: new WeakMap() };
    node.next.set(key, next);
  }
  return next;
}

/** A bind group's slots, declared once for WGSL and for its layout. Groups are cached while their resources live. */
export class Bindings<S extends Slots = Slots> {
  readonly #label: string;
  readonly #slots: [name: string, slot: Slot][];
  readonly #visibility: number;
  readonly #cache: CacheNode = { next: new WeakMap() };

  constructor(label: string, slots: S, visibility: number = STAGE.fragment) {
    this.#label = label;
    this.#slots = Object.entries(slots);
    this.#visibility = visibility;
  }

  wgsl(group: number): string {
    const declare = ([name, { space = '', type, definition = '' }]: [string, Slot], binding: number): string =>
      `${definition} @group(${group}) @binding(${binding}) var${space} ${name}: ${type};\n`;
    return this.#slots.map(declare).join('');
  }

  layout(gpu: Gpu): GPUBindGroupLayout {
    return gpu.cached(this, () =>
      gpu.device.createBindGroupLayout({
        label: this.#label,
        entries: this.#slots.map(([, { layout }], binding) => {
          // A vertex stage may not write.
          const writes = layout.storageTexture || layout.buffer?.type === 'storage';
          return { binding, visibility: this.#visibility & ~(writes ? STAGE.vertex : 0), ...layout };
        }),
      }),
    );
  }

  /** `common` fills the slots that `resources` lacks. */
  group(gpu: Gpu, resources: Resources<S>, common: Resources<Slots> = resources): GPUBindGroup {
    let node = below(this.#cache, gpu);
    for (const [name] of this.#slots) {
      const resource = resources[name] ?? common[name];
      if (!resource) throw new ScarpError('bad-usage', `Nothing was given for the slot "${name}".`);
      node = below(node, resource);
    }
    node.group ??= gpu.device.createBindGroup({
      label: this.#label,
      layout: this.layout(gpu),
      entries: this.#slots.map(([name, { layout }], binding) => {
        const resource = resources[name] ?? common[name];
        return { binding, resource: layout.buffer ? { buffer: resource as GPUBuffer } : resource };
      }),
    });
    return node.group;
  }
}

/** The layout of a pipeline with these groups, in order. */
export function pipelineLayout(gpu: Gpu, label: string, groups: readonly Bindings[]): GPUPipelineLayout {
  return gpu.device.createPipelineLayout({ label, bindGroupLayouts: groups.map((group) => group.layout(gpu)) });
}
