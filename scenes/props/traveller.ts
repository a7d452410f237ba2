import { type MeshData, meshFromArrays, type Vec3 } from 'scarp';

/** A level ring: its middle, then its half width and half depth, in metres. */
type Ring = readonly [x: number, y: number, z: number, width: number, depth: number];

/** A tube through some rings, lowest first. `shade` multiplies the material's colour. */
interface Part {
  readonly shade: number;
  readonly rings: readonly Ring[];
}

const SIDES = 6;

function limb(shade: number, radius: number, ...joints: Vec3[]): Part {
  return {
    shade,
    rings: joints.map((joint, index) => [...joint, radius * (1 + 0.3 * index), radius * (1 + 0.3 * index)]),
  };
}

// biome-ignore format: one line for each part
const PARTS: Readonly<Record<string, Part>> = {
  frontLeg: limb(0.1, 0.055, [0.1, 0, -0.3], [0.1, 0.5, -0.2], [0.09, 0.95, 0]),
  backLeg: limb(0.1, 0.055, [-0.1, 0, 0.36], [-0.1, 0.48, 0.08], [-0.09, 0.95, 0]),
  arm: limb(0.6, 0.04, [0.33, 1.1, -0.3], [0.28, 1.17, -0.1], [0.2, 1.43, -0.05]),
  staff: limb(0.12, 0.016, [0.4, 0, -0.5], [0.3, 1.75, -0.2]),
  cloak: { shade: 1, rings: [[0, 0.62, 0.1, 0.28, 0.3], [0, 1.05, 0, 0.25, 0.19], [0, 1.43, -0.05, 0.25, 0.15], [0, 1.54, -0.07, 0.06, 0.06]] },
  pack: { shade: 0.25, rings: [[0, 0.98, 0.2, 0.1, 0.05], [0, 1.04, 0.24, 0.2, 0.14], [0, 1.46, 0.18, 0.19, 0.14], [0, 1.55, 0.15, 0, 0]] },
  hood: { shade: 0.8, rings: [[0, 1.5, -0.07, 0.08, 0.08], [0, 1.65, -0.1, 0.115, 0.13], [0, 1.76, -0.09, 0.08, 0.1], [0, 1.8, -0.07, 0, 0]] },
};

/** A cloaked figure in mid stride, 1.8 m tall, that stands on the origin and faces -Z. The material dyes it. */
export function travellerMesh(): MeshData {
  const positions: number[] = [];
  const colors: number[] = [];
  const indices: number[] = [];
  for (const { shade, rings } of Object.values(PARTS)) {
    for (const [level, [x, y, z, width, depth]] of rings.entries()) {
      const first = positions.length / 3;
      for (let side = 0; side < SIDES; side++) {
        const turn = (2 * Math.PI * side) / SIDES;
        positions.push(x + width * Math.cos(turn), y, z - depth * Math.sin(turn));
        colors.push(shade, shade, shade, 1);
        const here = first + side;
        const next = first + ((side + 1) % SIDES);
        if (level > 0) indices.push(here - SIDES, next - SIDES, here, next - SIDES, next, here);
      }
    }
  }
  return meshFromArrays({ positions, colors, indices });
}
