import { type App, DebugLines } from 'scarp';
import { drawNavigation } from 'scarp/navigation';

const switches = new WeakMap<App, { navigation: boolean }>();

/** The switch for an app's view of where agents can walk. It keeps its state while the panel is closed. */
export function navigationViewOf(app: App): { navigation: boolean } {
  const known = switches.get(app);
  if (known) return known;
  const view = { navigation: false };
  switches.set(app, view);
  app.addSystem('late', 'sandbox.navigation', ({ world }) => {
    if (view.navigation) drawNavigation(world, world.resource(DebugLines), { within: 60 });
  });
  return view;
}
