// glTF's numbers for sampler settings, which it takes from OpenGL.

export const WRAP_CODES = { repeat: 10497, 'mirror-repeat': 33648, 'clamp-to-edge': 33071 } as const;
export const NEAREST_FILTER = 9728;
