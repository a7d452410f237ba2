import { NavPosts, NavPostsChanged } from '../../../components/nav-posts.js';
import type { World } from '../../../engine/ecs/world.js';
import { Posts } from '../surface/posts.js';

/** Gives the world's posts as they now are, if it has any. */
export function livePosts(world: World): () => Posts | undefined {
  let posts: Posts | undefined;
  world.on(NavPostsChanged, ({ region }) => posts?.forget(region));
  return () => {
    const source = world.hasResource(NavPosts) ? world.resource(NavPosts) : undefined;
    if (source !== posts?.source) posts = source && new Posts(source);
    return posts;
  };
}
