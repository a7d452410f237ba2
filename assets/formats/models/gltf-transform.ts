// The one way in to glTF Transform. Its NodeIO imports node:fs, at which webpack and esbuild stop even though nothing
// uses it, so the build replaces this file with a bundle of just these exports: see scripts/bundle-gltf-transform.mjs.
export {
  Accessor,
  Document,
  GLB_BUFFER,
  Logger,
  MathUtils,
  Primitive,
  VertexLayout,
  WebIO,
} from '@gltf-transform/core';
export {
  EXTMeshGPUInstancing,
  KHRLightsPunctual,
  KHRMaterialsEmissiveStrength,
  KHRMaterialsUnlit,
  KHRMaterialsVariants,
  KHRMeshQuantization,
  KHRNodeVisibility,
  KHRTextureTransform,
} from '@gltf-transform/extensions';
