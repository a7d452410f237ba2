import { defineComponent } from './component.js';

/**
 * Declares that the entity's components change only through `world.set`, `add` and `remove`. It then costs no time in a
 * frame in which it is not set, since writes through `world.store` to it are not looked for. It still follows its parent.
 */
export const Still = defineComponent('Still', {});
