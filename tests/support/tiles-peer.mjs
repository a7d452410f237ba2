// 3d-tiles-renderer with three.js, in Node and without a GPU, as a second reader of baked worlds.
import { TilesRenderer } from '3d-tiles-renderer/three';
import { Cache, LoadingManager, PerspectiveCamera } from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

function imitateBrowser(url) {
  // A browser would cache the file of rocks that all chunks share.
  Cache.enabled = true;
  globalThis.self ??= globalThis;
  globalThis.window ??= { location: { href: url } };
  globalThis.ProgressEvent ??= class {};
  globalThis.requestAnimationFrame ??= (callback) => setImmediate(callback);
  globalThis.cancelAnimationFrame ??= (handle) => typeof handle === 'object' && clearImmediate(handle);
}

/** The camera is placed in Scarp's coordinates: the tileset is turned from z up to y up, as any three.js scene does. */
export function openInPeer(url, { errorPixels, width = 1280, height = 720, fieldOfView = 55 }) {
  imitateBrowser(url);
  const tiles = new TilesRenderer(`${url}tileset.json`);
  const camera = new PerspectiveCamera(fieldOfView, width / height, 0.1, 1e6);
  const errors = [];
  tiles.manager.addHandler(/\.glb$/, new GLTFLoader(new LoadingManager()).setMeshoptDecoder(MeshoptDecoder));
  tiles.addEventListener('load-error', ({ error }) => errors.push(error));
  tiles.errorTarget = errorPixels;
  tiles.group.rotation.x = -Math.PI / 2;
  tiles.group.updateMatrixWorld(true);
  tiles.setCamera(camera);
  tiles.setResolution(camera, width, height);
  return {
    tiles,
    errors,
    place(position, target) {
      camera.position.set(...position);
      camera.lookAt(...target);
      camera.updateMatrixWorld();
    },
    step: () => tiles.update(),
    busy: () => errors.length === 0 && (tiles.visibleTiles.size === 0 || tiles.isLoading),
  };
}
