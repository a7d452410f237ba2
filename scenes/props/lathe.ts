import { vec2 } from 'gl-matrix';
import { type MeshData, meshFromArrays, type Vec2 } from 'scarp';

/** Turns an outline of radii and heights about Y, from the bottom up. A point that is given twice is a hard edge. */
export function latheMesh(outline: readonly Vec2[], sides = 24): MeshData {
  const positions: number[] = [];
  const indices: number[] = [];
  for (const [ring, [radius, y]] of outline.entries()) {
    const below = outline[ring - 1];
    for (let side = 0; side < sides; side++) {
      const turn = (2 * Math.PI * side) / sides;
      positions.push(radius * Math.cos(turn), y, -radius * Math.sin(turn));
      const here = ring * sides + side;
      const next = ring * sides + ((side + 1) % sides);
      if (!below || vec2.exactEquals(below, outline[ring])) continue;
      if (below[0] > 0) indices.push(here - sides, next - sides, here);
      if (radius > 0) indices.push(next - sides, next, here);
    }
  }
  return meshFromArrays({ positions, indices });
}

/** A cloaked figure 1.8 m tall in 35 triangles, for a crowd that is seen from afar. */
export function pawnMesh(): MeshData {
  // biome-ignore format: a hem, shoulders, a neck and a hood
  return latheMesh([[0.42, 0], [0.3, 1.3], [0.12, 1.45], [0.2, 1.62], [0, 1.85]], 5);
}

/** A ring that lies level: `radius` to the middle of its tube. */
export function torusMesh(radius: number, tubeRadius: number, sides = 48): MeshData {
  const steps = sides / 3;
  const outline = Array.from({ length: steps + 1 }, (_, step): Vec2 => {
    const turn = (2 * Math.PI * (step % steps)) / steps;
    return [radius - tubeRadius * Math.cos(turn), -tubeRadius * Math.sin(turn)];
  });
  return latheMesh(outline, sides);
}
