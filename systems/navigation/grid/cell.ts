export const NO_CELL = -1;

/** A cell as one integer. */
export function packCell(x: number, y: number): number {
  return (y << 16) | x;
}

export function cellX(cell: number): number {
  return cell & 0xffff;
}

export function cellY(cell: number): number {
  return cell >> 16;
}
