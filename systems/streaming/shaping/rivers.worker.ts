import { rivers } from './river-layer.js';

// Defining the layer serves it. A bundler must not leave that out for want of a use.
Object.assign(globalThis, { rivers });
