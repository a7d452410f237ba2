import { isRenderTexture, type RenderTexture } from '../assets/geometry/render-texture.js';
import { is } from '../engine/check/is.js';
import { defineComponent } from '../engine/ecs/component.js';
import { field } from '../engine/ecs/field.js';
import type { Entity, EntityRef } from '../engine/ecs/handle.js';
import { defineEvent, defineResource } from '../engine/ecs/keys.js';
import type { World } from '../engine/ecs/world.js';
import type { Vec4 } from '../engine/math/types.js';
import { Transform } from './transform.js';

/** Rounding may take a viewport's far edge this far past 1. */
const EDGE_ERROR = 1e-9;

const fitsInPicture = is.where('[x, y, width, height] within the picture, with a size above 0', (value) => {
  const [x, y, width, height] = value as Vec4;
  return width > 0 && height > 0 && Math.max(x + width, y + height) <= 1 + EDGE_ERROR;
});

/**
 * Looks along its -Z. Of the active cameras with no `viewport` and no `target`, the first fills the picture, and the rest are
 * not drawn. Every active camera that has one of those is drawn too.
 */
export const Camera = defineComponent(
  'Camera',
  {
    active: field.boolean(true),
    projection: field.choice(['perspective', 'orthographic']),
    /** A perspective camera's vertical field of view, in degrees. */
    fieldOfView: field.angle(55, { min: 0.01, max: 179 }),
    /** The metres that an orthographic camera sees from top to bottom. */
    viewHeight: field.number(100, { min: 1e-6, unit: 'm' }),
    near: field.number(0.1, { min: 0, unit: 'm' }),
    /** Only an orthographic camera has a far plane. */
    far: field.number(10_000, { min: 0, unit: 'm' }),
    /** The part of the picture that it fills, as shares from the top left: x, y, width, height. */
    viewport: field.nullable(field.vec4([0, 0, 1, 1], { min: 0, max: 1, check: fitsInPicture })),
    /** An image from `renderTexture` that it fills instead, whatever its `viewport`. */
    target: field.asset<RenderTexture | null>(
      null,
      'image',
      is.where('an image from renderTexture()', isRenderTexture),
    ),
    /** Cameras with viewports are drawn lowest first, and so are those with targets. */
    order: field.integer(0),
  },
  { requires: [Transform] },
);

/** In the order that they are drawn: those with targets, the one that fills the picture, and those with viewports. */
export function drawnCameras(world: World): Entity[] {
  const { active, viewport, target, order } = world.columns(Camera);
  const cameras = Array.from(world.query(Camera)).filter((camera) => active[camera] === 1);
  const whole = cameras.filter((camera) => !(viewport[camera] || target[camera])).slice(0, 1);
  cameras.sort((a, b) => order[a] - order[b]);
  const inset = cameras.filter((camera) => viewport[camera] && !target[camera]);
  return [...cameras.filter((camera) => target[camera]), ...whole, ...inset];
}

/** The first that draws to the picture and not to a target. */
export function mainCamera(world: World): Entity | undefined {
  const { target } = world.columns(Camera);
  return drawnCameras(world).find((camera) => !target[camera]);
}

/** Whole pixels, from the top left. */
export interface CameraArea {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

/** The pixels that a camera fills: of its target, or of the picture. Viewports that meet leave no gap. */
export function cameraArea(world: World, camera: EntityRef): CameraArea {
  const { viewport, target } = world.get(camera, Camera);
  const size = target ?? world.resource(Viewport);
  if (target || !viewport) return { x: 0, y: 0, width: size.width, height: size.height };
  const [[x, width], [y, height]] = [size.width, size.height].map((side, axis) => {
    const start = Math.min(Math.round(viewport[axis] * side), side - 1);
    return [start, Math.max(1, Math.round((viewport[axis] + viewport[axis + 2]) * side) - start)];
  });
  return { x, y, width, height };
}

/** The size of the picture in pixels. The renderer keeps it current; without one, a game may set it. */
export const Viewport = defineResource('Viewport', { create: () => ({ width: 1280, height: 720 }) });

/** The picture is about to jump, so nothing of earlier frames should be kept. Large jumps are noticed without it. */
export const CameraCut = defineEvent('CameraCut');
