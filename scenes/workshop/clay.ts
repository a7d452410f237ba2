// A plain look that shows how a mesh is made.
import { type Material, type MeshData, meshFromArrays, type Vec3 } from 'scarp';

const GREY: Vec3 = [0.4, 0.4, 0.4];
const GOLDEN_ANGLE = 2.39996;

const CLAY_WGSL = /* wgsl */ `
fn surface(input: SurfaceInput, base: Surface) -> Surface {
  let weights = vec3f(input.uv, 1.0 - input.uv.x - input.uv.y);
  let slopes = max(fwidth(weights), vec3f(1e-6));
  let pixels = weights / slopes;
  // A triangle of a few pixels is all edge, and would be black.
  let ink = parameters[0].x * mix(1.0, 0.55, saturate(2.0 * max(slopes.x, slopes.y)));
  var look = base;
  look.baseColor *= 1.0 - ink * saturate(1.2 - 1.4 * min(pixels.x, min(pixels.y, pixels.z)));
  return look;
}
`;

/** A copy in which each triangle has its own corners, whose UVs tell `clay` how far a pixel is from an edge. */
export function faceted({ positions, indices }: MeshData): MeshData {
  const mesh = meshFromArrays({ positions, indices }, { flat: true });
  return { ...mesh, uvs: new Float32Array(2 * indices.length).map((_, at) => Number(at % 6 === 0 || at % 6 === 3)) };
}

/** For a `faceted` mesh. It is grey, or with a patch's number, of a hue far from those of the numbers near it. */
export function clay(wireframe: boolean, patch?: number): Material {
  const channel = (third: number): number =>
    0.03 + 0.6 * Math.cos((GOLDEN_ANGLE * (patch ?? 0)) / 2 + (third * Math.PI) / 3) ** 4;
  const baseColor: Vec3 = patch === undefined ? GREY : [channel(0), channel(1), channel(2)];
  return { name: 'clay', baseColor, roughness: 0.9, surface: { wgsl: CLAY_WGSL, parameters: [wireframe ? 0.95 : 0] } };
}
