import { defineComponent } from '../engine/ecs/component.js';
import { field } from '../engine/ecs/field.js';
import type { EntityRef } from '../engine/ecs/handle.js';
import { defineEvent } from '../engine/ecs/keys.js';
import type { Region } from '../engine/math/types.js';
import { Transform } from './transform.js';

/**
 * A box, centred on its entity and turning with it, in which reflections and diffuse light come from a cube map of the
 * scene. The entity's scale is ignored.
 */
export const ReflectionProbeVolume = defineComponent(
  'ReflectionProbeVolume',
  {
    /** In metres. Reflections are projected onto the box, so they are best where it follows walls. */
    size: field.vec3([10, 10, 10], { min: 0, unit: 'm' }),
    /** The metres beyond the box over which it fades out. */
    blend: field.number(1, { min: 0, unit: 'm' }),
    /** Where volumes overlap, the higher wins; among equals, a much smaller box wins, and similar ones mix. */
    priority: field.number(0),
    /** Where the cube map is seen from, relative to the centre. Keep it above ground. */
    captureOffset: field.vec3([0, 0, 0], { unit: 'm' }),
    /**
     * `once`: at first, and again when it moves, the sky changes or scenery inside arrives.
     * `request`: only on `CaptureProbe`. `continuous`: over and over, a face in each frame.
     */
    capture: field.choice(['once', 'request', 'continuous']),
  },
  { requires: [Transform] },
);

/** Asks for a volume to be captured again. With no entity, all are. */
export const CaptureProbe = defineEvent<{ readonly entity?: EntityRef }>('CaptureProbe');

/** What is drawn within a box has changed, as when a chunk arrives. Probes there capture again. */
export const SceneryChanged = defineEvent<{ readonly region: Region }>('SceneryChanged');
