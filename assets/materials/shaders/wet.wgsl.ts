/** Defines `landFinish`, which wets a layer and makes it the surface. */
export const WET_WGSL = /* wgsl */ `
const LAND_DRY_ROUGHNESS = 0.88;
const LAND_WET_ROUGHNESS = 0.18;
const LAND_MUD = vec3f(0.1, 0.085, 0.06);
// Metres above open water that stay wet.
const LAND_SHORE_BAND = 0.9;

// In heights of the shore's wet band.
fn landAboveWater(input: SurfaceInput) -> f32 {
  return (input.position.y - parameters[0].y) / LAND_SHORE_BAND;
}

// From 0 to 1. Steep faces and ridges dry first, and hollows last.
fn landDampness(input: SurfaceInput, site: LandSite, hollowness: f32) -> f32 {
  let level = smoothstep(0.88, 1.0, site.normal.y);
  let drainage = saturate(0.9 - level * (0.65 + 0.3 * hollowness) + 0.25 * site.broad.x);
  let rain = saturate((parameters[0].x - 0.6 * drainage) / 0.4);
  return max(rain, 1.0 - smoothstep(0.55, 1.0, landAboveWater(input) + 0.3 * site.broad.x));
}

// Water stands on level ground, in the lowest spots first. Stones break its surface, which roughens its edge.
// The depth is positive in a puddle, and has no unit.
fn landPuddleDepth(input: SurfaceInput, patches: vec4f, height: f32) -> f32 {
  let rain = mix(-1.3, 0.22, sqrt(parameters[0].x)) + 0.9 * parameters[0].x * input.uv.y;
  let seepage = 0.4 - 1.15 * sqrt(max(landAboveWater(input), 0.0));
  let runOff = 3.0 * (1.0 - smoothstep(0.975, 0.997, input.normal.y));
  return max(rain, seepage) - 0.4 * patches.x - 0.6 * height - runOff;
}

// Water darkens what it soaks, fills the smallest bumps, and where it stands hides them all.
fn landFinish(input: SurfaceInput, base: Surface, layer: LandLayer, dampness: f32, puddleDepth: f32) -> Surface {
  let puddle = smoothstep(0.0, 0.04, puddleDepth);
  let margin = smoothstep(-0.16, -0.02, puddleDepth);
  let wet = max(dampness, margin);
  let plants = layer.plants * (1.0 - margin);
  // A film runs thin on a slope.
  let film = smoothstep(0.35, 1.0, wet) * (1.0 - plants) * mix(0.72, 1.0, smoothstep(0.88, 1.0, input.normal.y));
  let bump = (layer.bump - input.normal * dot(layer.bump, input.normal)) * (1.0 - 0.5 * film * film);
  let color = mix(layer.color, LAND_MUD, layer.plants * margin) * input.color.rgb;
  var finished = base;
  finished.baseColor = color * mix(vec3f(1.0), LAND_WET_DARKENING, saturate(1.5 * wet) * (1.0 - 0.7 * plants));
  finished.baseColor *= mix(1.0, LAND_DROWNED_DARKENING, smoothstep(0.0, 0.3, puddleDepth));
  finished.normal = mix(normalize(input.normal - bump), LAND_UP, puddle);
  let roughness = mix(LAND_DRY_ROUGHNESS, LAND_WET_ROUGHNESS + 0.15 * saturate(layer.height), film);
  finished.roughness = mix(roughness, LAND_MIRROR_ROUGHNESS, puddle);
  return finished;
}
`;
