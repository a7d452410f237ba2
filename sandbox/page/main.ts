import { SCENE_NAMES } from 'scarp/scenes';
import { acceptDrops } from './files/drop.js';
import { showNotice } from './messages.js';
import type { Request } from './sandbox.js';
import { Viewer } from './viewer.js';

/** The URL's scene, or else what `scarp sandbox` was asked to show. A static site asks for nothing. */
async function requested(): Promise<Request> {
  const name = new URLSearchParams(location.search).get('scene');
  if (name && SCENE_NAMES.includes(name)) return { source: name };
  if (name) showNotice(`There is no scene "${name}". The scenes are: ${SCENE_NAMES.join(', ')}.`);
  const request: Request = await (await fetch('source.json')).json();
  return { source: SCENE_NAMES[0], ...request };
}

const viewer = new Viewer();
viewer.open(requested());
acceptDrops(viewer);
addEventListener('beforeunload', (event) => viewer.project.unsaved.size > 0 && event.preventDefault());
