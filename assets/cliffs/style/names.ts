// What `CliffPatch` shares with a style. It imports none of the generator, so the component costs a page little.
/** The built-in styles. */
export const CLIFF_STYLE_NAMES = ['sandstone', 'granite', 'basalt'] as const;
/** The name of a built-in style. */
export type CliffStyleName = (typeof CLIFF_STYLE_NAMES)[number];

export const MESH_METHODS = ['tile', 'strata', 'displace'] as const;

/** Every value of a style's `method`. */
export const CLIFF_METHODS = [
  ...MESH_METHODS,
  'stack',
  ...MESH_METHODS.map((method) => `${method}+stack` as const),
] as const;
/** How a cliff is built: with a mesh, with stacked rocks, or with both. */
export type CliffMethod = (typeof CLIFF_METHODS)[number];

/** The range of a style's depth and tile size. */
export const CLIFF_METRES = { min: 0.0001, max: 100_000 };
