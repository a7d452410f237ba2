/**
 * Makes a material the surface of a liquid, whose `baseColor` is that of its depths. What lies under it shows through,
 * bent by its normal and tinted by its real depth.
 * @experimental
 */
export interface Liquid {
  /** The depth, in metres, at which about a third of the bed's light is left, in the colour that lasts longest. */
  readonly clarity: number;
  /** From 0 to 1: how strongly its ripples focus sunlight on the bed. Default: 0. */
  readonly caustics?: number;
  /** The depth at which the bed has faded wholly, for a bed that stands in for a deeper one. Default: 0, for none. */
  readonly floor?: number;
}

/** How light fares in a liquid, seen from either side. Needs the `lights` input. */
export const LIQUID_OPTICS_WGSL = /* wgsl */ `
const LIQUID_INDEX = 1.333;
const MOST_TINT = 5.0;
// Radians a metre of a pattern that repeats once in a tile of 1,024 m.
const ONE_REPEAT = 2.0 * PI / 1024.0;

// The share lost in each metre of the way down and back. What the depths lack is what goes first.
fn liquidExtinction(color: vec3f, clarity: f32) -> vec3f {
  let lack = (largest(color) + 1e-5) / (color + 1e-5);
  return min(pow(lack, vec3f(0.7)), vec3f(MOST_TINT)) * (0.5 / clarity);
}

// The radiance of a white matt thing that lies on the surface.
fn lightOnLiquid(sunlit: f32) -> vec3f {
  let sun = lighting.colors[0].rgb * saturate(lighting.directions[0].y) * f32(lighting.directionalCount > 0u);
  return sun * (sunlit / PI) + cubeRadiance(0.0, vec3f(0.0, 1.0, 0.0), 1.0);
}

// Bright lines along the zeros of three crossing waves.
fn causticNet(place: vec2f, time: f32) -> f32 {
  let bent = place + 0.22 * sin(ONE_REPEAT * vec2f(431.0, 367.0) * place.yx + vec2f(1.1, 1.4) * time);
  let waves = sin(ONE_REPEAT * (bent * mat3x2f(1210.0, 170.0, -770.0, 1130.0, -490.0, -1370.0)) + vec3f(1.7, 2.1, 1.3) * time);
  return 1.0 / (1.0 + 14.0 * squared(waves.x + waves.y + waves.z));
}

// What ripples multiply the sunlight at a depth by. Its mean is about 1.
fn causticGain(position: vec3f, depth: f32, strength: f32) -> f32 {
  let resolved = 1.0 - smoothstep(0.04, 0.2, pixelMetres(dot(position, view.forward)));
  let focus = strength * resolved * smoothstep(0.0, 0.6, depth) / (1.0 + 0.1 * depth);
  if (focus < 0.01) { return 1.0; }
  let place = (position + view.offset).xz + 0.6 * depth * lighting.directions[0].xz;
  let net = causticNet(place, view.time) + causticNet(place.yx * vec2f(0.75, -0.75), 0.8 * view.time + 2.0);
  return mix(1.0, 0.52 + 1.1 * net, focus);
}
`;
