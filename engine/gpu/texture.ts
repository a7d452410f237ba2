const TEXEL_BYTES: Readonly<Record<TextureFormat, number>> = {
  r8unorm: 1,
  r16float: 2,
  r32float: 4,
  r32uint: 4,
  rg16float: 4,
  rgba8unorm: 4,
  'rgba8unorm-srgb': 4,
  depth32float: 4,
  rgba16float: 8,
  rg32float: 8,
  rg32uint: 8,
  rgba32uint: 16,
  rgba32float: 16,
};

/**
 * The formats that a `GpuTexture` may have.
 * @experimental
 */
export type TextureFormat =
  | 'r8unorm'
  | 'r16float'
  | 'r32float'
  | 'r32uint'
  | 'rg16float'
  | 'rgba8unorm'
  | 'rgba8unorm-srgb'
  | 'depth32float'
  | 'rgba16float'
  | 'rg32float'
  | 'rg32uint'
  | 'rgba32uint'
  | 'rgba32float';

/** Every `TextureFormat`. */
export const TEXTURE_FORMATS: readonly string[] = Object.keys(TEXEL_BYTES);

/**
 * The shape of a `GpuTexture`. Its `usage` is made of `TEXTURE` flags, and it has one layer and one mip level by default.
 * @experimental
 */
export interface TextureOptions {
  readonly width: number;
  readonly height: number;
  /** A compressed one must have a byte for each texel. */
  readonly format: TextureFormat | GPUTextureFormat;
  readonly usage: number;
  readonly layers?: number;
  readonly levels?: number;
  /** With `3d`, its layers are slices that are filtered between. Default: `2d`. */
  readonly dimension?: '2d' | '3d';
}

/**
 * What a view of a `GpuTexture` covers.
 * @experimental
 */
export interface TexturePart {
  readonly dimension?: GPUTextureViewDimension;
  /** One mip level. Default: all. */
  readonly level?: number;
  /** The first layer. */
  readonly layer?: number;
  readonly layerCount?: number;
}

/**
 * A GPU texture that keeps its views, so that bind groups can be cached by their identity.
 * @experimental
 */
export class GpuTexture {
  readonly handle: GPUTexture;
  readonly width: number;
  readonly height: number;
  readonly levels: number;
  readonly format: TextureFormat;
  readonly texelBytes: number;
  /** Bytes, over every layer and level. */
  readonly size: number = 0;
  readonly #parts = new Map<string, GPUTextureView>();
  readonly #levels: GPUTextureView[] = [];
  #whole: GPUTextureView | undefined;

  constructor(device: GPUDevice, label: string, options: TextureOptions) {
    const { width, height, format, usage, dimension, layers = 1, levels = 1 } = options;
    this.handle = device.createTexture({
      label,
      size: [width, height, layers],
      format,
      usage,
      dimension,
      mipLevelCount: levels,
    });
    this.width = width;
    this.height = height;
    this.levels = levels;
    this.format = format as TextureFormat;
    this.texelBytes = TEXEL_BYTES[format as TextureFormat] ?? 1;
    for (let level = 0; level < levels; level++) {
      this.size += Math.max(1, width >> level) * Math.max(1, height >> level) * layers * this.texelBytes;
    }
  }

  get view(): GPUTextureView {
    this.#whole ??= this.part({});
    return this.#whole;
  }

  /** The view of one mip level. */
  level(level: number): GPUTextureView {
    this.#levels[level] ??= this.part({ level });
    return this.#levels[level];
  }

  /** How many workgroups of 8 by 8 cover a mip level. */
  tiles(level: number): [x: number, y: number] {
    return [Math.ceil((this.width >> level || 1) / 8), Math.ceil((this.height >> level || 1) / 8)];
  }

  part({ dimension, level, layer, layerCount }: TexturePart): GPUTextureView {
    const key = `${dimension} ${level} ${layer} ${layerCount}`;
    let view = this.#parts.get(key);
    if (!view) {
      view = this.handle.createView({
        label: this.handle.label,
        dimension,
        baseMipLevel: level,
        mipLevelCount: level === undefined ? undefined : 1,
        baseArrayLayer: layer,
        arrayLayerCount: layerCount,
      });
      this.#parts.set(key, view);
    }
    return view;
  }

  destroy(): void {
    this.handle.destroy();
  }
}
