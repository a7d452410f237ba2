export { type CliffMask, type CliffMaskOptions, cliffMask } from './cliff-mask.js';
export {
  type CliffDressing,
  type CliffMesh,
  type Dressing,
  type DressOptions,
  dressMesh,
  dressTerrain,
} from './dress.js';
export { type CliffExport, type CliffExportOptions, exportCliffs } from './export/export.js';
export { fitCliffSizes } from './export/fit-sizes.js';
export type { SurfacePart } from './export/write-glb.js';
export type { CliffArea, CliffLayout } from './layout.js';
export type { StackStyle } from './stack/style.js';
export type { Bedding } from './style/fields.js';
export { type CliffStyleOptions, loadCliffStyle } from './style/load.js';
export { type CliffMaterials, cliffMaterials } from './style/materials.js';
export { CLIFF_METHODS, CLIFF_STYLE_NAMES, type CliffMethod, type CliffStyleName } from './style/names.js';
export { resolveCliffSettings } from './style/resolve.js';
export type { CliffOverrides, CliffSettings, CliffStyleSpec, StrataStyle } from './style/schema.js';
export { type CliffStyle, cliffRocks } from './style/style.js';
