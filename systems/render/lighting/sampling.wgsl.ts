import { lent } from '../lent.js';

/**
 * Defines `${owner}Noise` and `${owner}NextHeading`, for soft shadows. The sun's and the lamps' parts load apart, and so
 * each has its own.
 */
export const samplingWgsl = (owner: string): string => /* wgsl */ `
// It repeats with the jitter, so anti-aliasing does not take it for a change of light. With no jitter, it keeps still.
fn ${owner}Noise(pixel: vec2f) -> vec2f {
  let turn = f32(select(0u, view.frame % ${lent.JITTER_FRAMES}u, any(view.jitter != vec2f(0.0))));
  // The second is the R2 sequence (Roberts 2018).
  return fract(vec2f(gradientNoise(pixel), dot(pixel, vec2f(0.7548777, 0.5698403))) + turn * vec2f(0.375, 0.125));
}

// Turns by the golden angle.
fn ${owner}NextHeading(heading: vec2f) -> vec2f { return mat2x2f(-0.7374, 0.6755, -0.6755, -0.7374) * heading; }
`;
