import { defineEvent, defineResource } from '../engine/ecs/keys.js';
import type { Region, Vec3 } from '../engine/math/types.js';

/** Something thin and round that stands on the terrain, such as a trunk. */
export interface NavPost {
  /** In world space. Its y is ignored. */
  readonly position: Vec3;
  /** In metres. One of 0 is left out. */
  readonly radius: number;
}

/** Posts that are too many to be entities. Navigation asks for those near agents, and keeps the answers. */
export interface NavPostSource {
  /** The posts whose centres are in a region, or null if they are not known yet. */
  within(region: Region): readonly NavPost[] | null;
}

/** Posts that agents step round as they walk. Routes ignore them, so they never close a way. */
export const NavPosts = defineResource<NavPostSource>('NavPosts', { providedBy: 'the vegetation() plugin' });

/** `NavPosts` would now give another answer for a region. */
export const NavPostsChanged = defineEvent<{ readonly region: Region }>('NavPostsChanged');
