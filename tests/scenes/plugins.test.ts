import { createApp } from 'scarp';
import { openScene, SCENE_NAMES } from 'scarp/scenes';
import { expect, onTestFinished, test } from 'vitest';

test.each(SCENE_NAMES)('the scene %s runs with only the plugins that it names', { timeout: 120_000 }, async (name) => {
  const scene = await openScene(name, { agents: 2 });
  const app = await createApp({ plugins: scene.plugins() });
  onTestFinished(() => app.dispose());
  await scene.setup(app);
  expect(() => app.step()).not.toThrow();
});
