// What a node carries besides a mesh.
import type { Camera, Node } from '@gltf-transform/core';
import type { Light } from '@gltf-transform/extensions';
import { clamp, RADIANS_PER_DEGREE } from '../../../../engine/math/scalar.js';
import type { ModelCamera, ModelLight, ModelNode } from '../model.js';
import type { ModelSource } from '../model-source.js';
import { probeIn } from './extras.js';

/** What the Camera component accepts. */
const VIEW_LIMITS = { narrowestDegrees: 0.01, widestDegrees: 179, lowestMetres: 1e-6 } as const;

export function attachmentsOf(
  node: Node,
  source: ModelSource,
): Pick<ModelNode, 'camera' | 'light' | 'probe' | 'extras'> {
  const camera = node.getCamera();
  const light = node.getExtension<Light>('KHR_lights_punctual');
  const extras = node.getExtras();
  const probe = probeIn(extras, node.getName(), source);
  return {
    ...(camera && { camera: toCamera(camera) }),
    ...(light && { light: toLight(light) }),
    ...(probe && { probe }),
    ...(Object.keys(extras).length > 0 && { extras }),
  };
}

function toCamera(camera: Camera): ModelCamera {
  const near = camera.getZNear();
  if (camera.getType() === 'perspective') {
    const degrees = camera.getYFov() / RADIANS_PER_DEGREE;
    const fieldOfView = clamp(degrees, VIEW_LIMITS.narrowestDegrees, VIEW_LIMITS.widestDegrees);
    return { projection: 'perspective', fieldOfView, near };
  }
  const viewHeight = Math.max(2 * Math.abs(camera.getYMag()), VIEW_LIMITS.lowestMetres);
  return { projection: 'orthographic', viewHeight, near, far: camera.getZFar() };
}

function toLight(light: Light): ModelLight {
  const degrees = (radians: number): number => Math.min(radians / RADIANS_PER_DEGREE, 90);
  const [red, green, blue] = light.getColor().map((part) => Math.max(0, part));
  return {
    kind: light.getType(),
    color: [red, green, blue],
    intensity: light.getIntensity(),
    range: light.getRange() ?? 0,
    innerAngle: degrees(light.getInnerConeAngle()),
    outerAngle: degrees(light.getOuterConeAngle()),
  };
}
