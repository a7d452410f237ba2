// IEEE 754's 16-bit floats, each held as its bits.

const INFINITY = 0x7c00;
const SIGN = 0x8000;
const FRACTIONS = 1024;
/** What one step of the fraction is worth, by the exponent's bits. */
const STEPS = Array.from({ length: 32 }, (_, exponent) => 2 ** (Math.max(exponent, 1) - 25));

export function fromHalfFloat(half: number): number {
  const exponent = (half >> 10) & 0x1f;
  const fraction = half & 0x3ff;
  const special = fraction ? Number.NaN : Infinity;
  const size = exponent === 0x1f ? special : STEPS[exponent] * (exponent ? FRACTIONS + fraction : fraction);
  return half & SIGN ? -size : size;
}

/** The nearest half. NaN becomes infinity. */
export function toHalfFloat(value: number): number {
  const size = Math.abs(value);
  if (!(size < 2 ** 16)) return INFINITY | (value < 0 ? SIGN : 0);
  const exponent = Math.max(1, 32 - Math.clz32(size * 2 ** 14));
  return (FRACTIONS * (exponent - 1) + Math.round(size / STEPS[exponent])) | (value < 0 ? SIGN : 0);
}
