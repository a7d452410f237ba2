// WebGPU's flags, as its specification numbers them. Node has no globals for them.

/**
 * The uses of a buffer, for `gpu.buffer`. Join them with `|`.
 * @experimental
 */
export const BUFFER = {
  mapRead: 0x1,
  copySource: 0x4,
  copyTarget: 0x8,
  index: 0x10,
  vertex: 0x20,
  uniform: 0x40,
  storage: 0x80,
  indirect: 0x100,
  queryResolve: 0x200,
} as const;

/**
 * The uses of a texture, for `gpu.texture`. Join them with `|`.
 * @experimental
 */
export const TEXTURE = { copySource: 0x1, copyTarget: 0x2, sampled: 0x4, storage: 0x8, attachment: 0x10 } as const;

/** The stages of a shader that can see a binding. */
export const STAGE = { vertex: 0x1, fragment: 0x2, compute: 0x4 } as const;

/** The mode for `mapAsync`. */
export const MAP_READ = 0x1;

/** As a write mask: red, green and blue. */
export const COLOR_CHANNELS = 0x7;
