import type { World } from 'scarp';
import { RenderSettings, type RenderSettingsState } from 'scarp/render';

/** Sets a scene's fog and grading, if it is being drawn. */
export function setAtmosphere(world: World, settings: Partial<RenderSettingsState>): void {
  if (world.hasResource(RenderSettings)) Object.assign(world.resource(RenderSettings), settings);
}
