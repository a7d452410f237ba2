import type * as Rapier from '@dimforge/rapier3d-compat';

/**
 * Has Rapier build a shape now, and once for all the colliders that are made from it, in whichever space. Left to
 * itself, it indexes a mesh's triangles anew for each. Returns the function that lets go of the shape.
 */
export function shareShape(shape: Rapier.Shape): () => void {
  const raw = shape.intoRaw();
  const release = raw.free.bind(raw);
  // A collider takes its own counted reference to what `intoRaw` gives, and then frees that.
  raw.free = () => {};
  shape.intoRaw = () => raw;
  return release;
}
