// Arithmetic on 32-bit integers with no branches, since those would be mispredicted.

export function apart(one: number, other: number): number {
  const difference = (one - other) | 0;
  return ((difference ^ (difference >> 31)) - (difference >> 31)) | 0;
}

export function larger(one: number, other: number): number {
  const difference = (one - other) | 0;
  return (one - (difference & (difference >> 31))) | 0;
}
