export { type PhysicsOptions, physics } from './plugin.js';
