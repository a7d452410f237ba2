/** Two numbers. On the ground they are x and z. */
export type Vec2 = readonly [x: number, y: number];
/** A point, a direction or a linear colour. */
export type Vec3 = readonly [x: number, y: number, z: number];
/** A quaternion, or a linear colour with alpha. */
export type Vec4 = readonly [x: number, y: number, z: number, w: number];

/** A rectangle on the ground plane, in metres. It holds its minimum edges and not its maximum edges. */
export interface Region {
  readonly minX: number;
  readonly minZ: number;
  readonly maxX: number;
  readonly maxZ: number;
}
