import { COMMON_WGSL } from './common.wgsl.js';

// texture0 ripples, texture1 the bed
// parameters[0] the deep colour and the strength of ripples, parameters[1] the bed's colour and the clarity
// The first UV is the depth in metres.

export const WATER_SURFACE_WGSL = /* wgsl */ `
${COMMON_WGSL}
const LAND_SWELL_REPEATS = vec2f(37.0, 14.0);
const LAND_RIPPLE_REPEATS = vec2f(121.0, -163.0);
const LAND_BED_REPEATS = vec2f(283.0, -97.0);
// Metres a second.
const LAND_SWELL_DRIFT = vec2f(0.12, 0.4);
const LAND_RIPPLE_DRIFT = vec2f(-0.14, 0.22);
const LAND_CHOPPY_SLOPE = 0.16;
// Ripples die away in water shallower than this, in metres, so the surface meets the wet shore without a line.
const LAND_CALM_DEPTH = 0.5;
// Red light is lost first.
const LAND_ABSORPTION = vec3f(1.5, 1.0, 1.1);

fn landDrifted(plan: LandPlace, offset: vec2f, repeats: vec2f) -> vec4f {
  return landSignedAt(texture0, landTurned(LandPlace(plan.at - offset, plan.stepX, plan.stepY), repeats), 1.0);
}

fn surface(input: SurfaceInput, base: Surface) -> Surface {
  let plan = landPlan(input.tiled, dpdx(input.relative), dpdy(input.relative));
  let depth = max(input.uv.x, 0.0);
  let swell = landDrifted(plan, LAND_SWELL_DRIFT * input.time, LAND_SWELL_REPEATS);
  let ripple = landDrifted(plan, LAND_RIPPLE_DRIFT * input.time + 0.3 * swell.zw, LAND_RIPPLE_REPEATS);
  let choppiness = parameters[0].w * smoothstep(0.0, LAND_CALM_DEPTH, depth);
  let slope = LAND_CHOPPY_SLOPE * choppiness * (landUnturned(swell.xy, LAND_SWELL_REPEATS) + 0.7 * landUnturned(ripple.zw, LAND_RIPPLE_REPEATS));

  let refracted = LandPlace(plan.at + depth * (2.0 * slope - 0.8 * input.view.xz), plan.stepX, plan.stepY);
  let stones = landSignedAt(texture1, landTurned(refracted, LAND_BED_REPEATS), 1.0).z;
  let bed = parameters[1].rgb * LAND_WET_DARKENING * LAND_DROWNED_DARKENING * (1.0 + 0.6 * stones);

  var water = base;
  water.baseColor = mix(parameters[0].rgb, bed, exp(-LAND_ABSORPTION * depth / parameters[1].w));
  water.normal = vec3f(-slope.x, 1.0, -slope.y);
  // Ripples too small for a pixel still scatter light, so they turn into roughness.
  let unresolved = smoothstep(0.05, 2.0, max(length(plan.stepX), length(plan.stepY)));
  water.roughness = LAND_MIRROR_ROUGHNESS + 0.2 * choppiness * unresolved;
  return water;
}
`;
