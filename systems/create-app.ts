import { App, type Plugin } from '../engine/app/app.js';
import type { ClockOptions } from '../engine/app/clock.js';
import { transforms } from './transform/plugin.js';

/** What `createApp` takes. */
export interface AppOptions extends ClockOptions {
  /** Set up in this order. */
  readonly plugins?: readonly Plugin[];
}

/** Makes an app with transforms and the plugins given. If a plugin fails, what the others took is freed. */
export async function createApp({ plugins = [], ...clock }: AppOptions = {}): Promise<App> {
  const app = new App(clock);
  try {
    for (const plugin of [transforms(), ...plugins]) await app.use(plugin);
  } catch (error) {
    await app.dispose();
    throw error;
  }
  return app;
}
