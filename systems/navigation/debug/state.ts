import { defineResource } from '../../../engine/ecs/keys.js';
import type { FlowField } from '../flow/flow-field.js';
import type { Surface } from '../surface/surface.js';

export interface NavigationState {
  surface(): Surface | undefined;
  fields(): readonly FlowField[];
  readonly kinds: readonly string[];
}

/** What `drawNavigation` reads. */
export const NavigationState = defineResource<NavigationState>('NavigationState', {
  providedBy: 'the navigation() plugin',
});
