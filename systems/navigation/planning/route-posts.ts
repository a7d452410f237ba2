import type { Vec3 } from '../../../engine/math/types.js';
import { NO_LINK } from '../surface/link.js';
import { offPosts } from '../surface/off-posts.js';
import type { Surface } from '../surface/surface.js';
import { CORNER, type RouteAnswers } from './route-batch.js';

/** A goal at a post's centre is taken to be this far towards the agent, which then stops on its own side. */
const NEAR_SIDE_METRES = 0.05;

/** Searches know no posts, so a route's corners are moved out of them before an agent tries to reach one. */
export function moveOffPosts(surface: Surface, answers: RouteAnswers, index: number, radius: number): void {
  const { corners, ends, shortfalls } = answers;
  const last = ends[index] - CORNER.size;
  for (let at = (ends[index - 1] ?? 0) + CORNER.size; at <= last; at += CORNER.size) {
    if (corners[at + CORNER.link] !== NO_LINK) continue;
    const [x, y, z] = corners.subarray(at, at + CORNER.link);
    const [backX, backZ] = [corners[at - CORNER.size + CORNER.x] - x, corners[at - CORNER.size + CORNER.z] - z];
    const share = NEAR_SIDE_METRES / Math.max(NEAR_SIDE_METRES, Math.sqrt(backX * backX + backZ * backZ));
    const corner: Vec3 = [x + share * backX, y, z + share * backZ];
    const moved = offPosts(surface, corner, radius);
    if (moved === corner) continue;
    corners.set(moved, at);
    if (at === last) shortfalls[index] += Math.sqrt((moved[0] - x) * (moved[0] - x) + (moved[2] - z) * (moved[2] - z));
  }
}
