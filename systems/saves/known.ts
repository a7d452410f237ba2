import * as animation from '../../components/animation.js';
import * as camera from '../../components/camera.js';
import * as cameraRigs from '../../components/camera-rigs.js';
import * as cliffPatch from '../../components/cliff-patch.js';
import * as ground from '../../components/ground.js';
import * as lights from '../../components/lights.js';
import * as mesh from '../../components/mesh.js';
import * as model from '../../components/model.js';
import * as navigation from '../../components/navigation.js';
import * as physics from '../../components/physics.js';
import * as probe from '../../components/probe.js';
import * as saved from '../../components/saved.js';
import * as sky from '../../components/sky.js';
import * as terrain from '../../components/terrain.js';
import * as transform from '../../components/transform.js';
import * as water from '../../components/water.js';
import type { ComponentType } from '../../engine/ecs/component.js';
import type { SaveOptions } from './options.js';

const MODULES = [
  animation,
  camera,
  cameraRigs,
  cliffPatch,
  ground,
  lights,
  mesh,
  model,
  navigation,
  physics,
  probe,
  saved,
  sky,
  terrain,
  transform,
  water,
];

function isComponent(value: unknown): value is ComponentType {
  return typeof value === 'function' && 'schema' in value;
}

/** Scarp's components and the game's, by the names that saves use. A game's own wins, since Scarp may add names. */
export function knownComponents({ components = [] }: SaveOptions): Map<string, ComponentType> {
  const builtIn = MODULES.flatMap((exported): unknown[] => Object.values(exported)).filter(isComponent);
  return new Map([...builtIn, ...components].map((component) => [component.name, component]));
}
