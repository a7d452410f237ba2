export { srgbToLinear } from './color.js';
export { hash, hashUnit } from './hash.js';
export { quat } from './quat.js';
export { pointAlong, unitRay } from './ray.js';
export { clamp, mix, RADIANS_PER_DEGREE, smoothstep } from './scalar.js';
export { atan2Degrees, cosDegrees, sinDegrees, tanDegrees } from './trig.js';
export { vec3 } from './vec3.js';
