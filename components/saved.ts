import { defineComponent } from '../engine/ecs/component.js';

/** Puts an entity and its descendants into saves. Loading a save replaces all such entities, and leaves the rest. */
export const Saved = defineComponent('Saved', {});
