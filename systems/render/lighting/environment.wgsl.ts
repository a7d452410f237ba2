/** The second and third tiers: probe volumes, then the sky. Needs `ENVIRONMENT_SLOTS`. */
export const ENVIRONMENT_WGSL = /* wgsl */ `
struct Surroundings { radiance: vec3f, probeShare: f32 }

// Levels are spaced most closely at low roughness, where the lobe changes fastest.
fn levelFor(roughness: f32) -> f32 { return lighting.roughestLevel * roughness * (2.0 - roughness); }

fn cubeRadiance(cube: f32, direction: vec3f, roughness: f32) -> vec3f {
  return textureSampleLevel(environment, trilinear, direction, i32(cube), levelFor(roughness)).rgb;
}

// Follows the ray to the box's wall, and looks at that point from where the cube was captured (Lagarde 2012).
fn probeRadiance(probe: u32, position: vec3f, inBox: vec3f, direction: vec3f, roughness: f32) -> vec3f {
  let heading = (lighting.probeFrames[probe] * vec4f(direction, 0.0)).xyz;
  // Beyond the box the walls draw back, so that a ray from there still has some way to go.
  let box = lighting.probeBoxes[probe].xyz;
  let half = box + 4.0 * max(largest(abs(inBox) - box), 0.0);
  let ahead = select(half + inBox, half - inBox, heading >= vec3f(0.0));
  let wall = position + direction * smallest(ahead / max(abs(heading), vec3f(1e-9)));
  let cube = lighting.probeCubes[probe];
  // A lobe as wide as a hemisphere has no one point on the wall.
  let lookup = mix(normalize(wall - cube.xyz + direction * 1e-4), direction, squared(roughness * roughness));
  return cubeRadiance(max(cube.w, 0.0), lookup, roughness) * f32(cube.w >= 0.0);
}

// Each rank of volumes takes its share of what the ranks before it left, and the sky takes the rest. A volume's share
// falls off only outside its box, so no sky shows inside any.
fn surroundingsAmong(probes: u32, position: vec3f, direction: vec3f, roughness: f32, skyShare: f32) -> Surroundings {
  if (probes == 0u) { return Surroundings(cubeRadiance(0.0, direction, roughness) * skyShare, 0.0); }
  var radiance = vec3f(0.0);
  var left = 1.0;
  var rank = vec4f(0.0);
  var cover = 0.0;
  for (var probe = 0u; probe < probes && left > 0.0; probe++) {
    let box = lighting.probeBoxes[probe];
    let inBox = (lighting.probeFrames[probe] * vec4f(position, 1.0)).xyz;
    let depth = smallest(box.xyz - abs(inBox));
    if (depth > -box.w) {
      let weight = squared(depth + box.w);
      rank += vec4f(probeRadiance(probe, position, inBox, direction, roughness), 1.0) * weight;
      cover += smoothstep(0.0, 1.0, 1.0 + depth / box.w);
    }
    if (((lighting.rankEnds >> probe) & 1u) == 1u && rank.a > 0.0) {
      let share = left * min(cover, 1.0);
      radiance += rank.rgb * (share / rank.a);
      left -= share;
      rank = vec4f(0.0);
      cover = 0.0;
    }
  }
  if (left > 0.0) { radiance += cubeRadiance(0.0, direction, roughness) * (left * skyShare); }
  return Surroundings(radiance, 1.0 - left);
}

fn surroundings(position: vec3f, direction: vec3f, roughness: f32, skyShare: f32) -> Surroundings {
  return surroundingsAmong(lighting.probeCount, position, direction, roughness, skyShare);
}

// Occlusion hides more of a wide lobe than of a narrow one (after Lagarde and de Rousiers 2014).
fn specularOcclusion(occlusion: f32, cosView: f32, roughness: f32) -> f32 {
  return mix(saturate(occlusion * (2.0 - cosView * (1.0 - occlusion))), occlusion, roughness);
}
`;
