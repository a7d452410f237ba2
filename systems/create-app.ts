import { App, type Plugin } from '../engine/app/app.js';
import type { ClockOptions } from '../engine/app/clock.js';
import { check } from '../engine/check/check.js';
import { is } from '../engine/check/is.js';
import { transforms } from './transform/plugin.js';

/** What `createApp` takes. */
export interface AppOptions extends ClockOptions {
  /** Set up in this order. */
  readonly plugins?: readonly Plugin[];
}

const OPTIONS = is.object<AppOptions>({
  fixedStep: is.number({ above: 0 }),
  maxFixedSteps: is.integer({ min: 1 }),
  plugins: is.list(is.anything),
});

/** Makes an app with transforms and the plugins given. If a plugin fails, what the others took is freed. */
export async function createApp(options: AppOptions = {}): Promise<App> {
  check('createApp()', options, OPTIONS);
  const { plugins = [], ...clock } = options;
  const app = new App(clock);
  try {
    for (const plugin of [transforms(), ...plugins]) await app.use(plugin);
  } catch (error) {
    await app.dispose();
    throw error;
  }
  return app;
}
