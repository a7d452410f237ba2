// three.js's WebGPU renderer in Node, drawing to a texture in place of a canvas.
import { create, globals } from 'webgpu';
import { awaitGpu } from '../../../dist/engine/gpu/api.node.js';

const never = () => {};
Object.assign(globalThis, globals, { self: globalThis, requestAnimationFrame: never, cancelAnimationFrame: never });
const navigator = { userAgent: '' };
Object.defineProperty(globalThis, 'navigator', { value: navigator, configurable: true });
const instances = [];

export const THREE = await import('three/webgpu');
const TSL = await import('three/tsl');
const addon = (name) => import(`three/addons/tsl/display/${name}Node.js`);

/** `frame(draw)` runs one frame's commands, and `finish` waits for the GPU. */
export async function openThree([width, height], dawnFlags = []) {
  navigator.gpu = create(dawnFlags);
  instances.push(navigator.gpu);
  const surface = {
    configure({ device, format, usage }) {
      const texture = device.createTexture({ size: { width, height }, format, usage });
      surface.getCurrentTexture = () => texture;
    },
    unconfigure: never,
  };
  const renderer = new THREE.WebGPURenderer({ canvas: { width, height, style: {}, getContext: () => surface } });
  await renderer.init();
  renderer.setSize(width, height, false);
  function frame(draw) {
    // Its animation loop would do this, and temporal passes stand still without it.
    renderer._nodes.nodeFrame.update();
    draw();
  }
  // It waits as Scarp does, or it alone would lose a core to Dawn's polling.
  return { renderer, frame, finish: () => awaitGpu(renderer.backend.device.queue.onSubmittedWorkDone()) };
}

export function uniformEnvironment(color) {
  const [width, height] = [256, 128];
  const texel = [...color, 1].map(THREE.DataUtils.toHalfFloat);
  const data = new Uint16Array(4 * width * height).map((_, at) => texel[at % 4]);
  const texture = new THREE.DataTexture(data, width, height, THREE.RGBAFormat, THREE.HalfFloatType);
  texture.mapping = THREE.EquirectangularReflectionMapping;
  texture.minFilter = THREE.LinearFilter;
  texture.magFilter = THREE.LinearFilter;
  texture.needsUpdate = true;
  return texture;
}

/** Half-resolution stochastic screen-space reflections, with the temporal denoiser that they are meant to have. */
export async function reflectingPipeline(renderer, scene, camera) {
  const modules = await Promise.all(['SSR', 'ReprojectedBeauty', 'TemporalReproject', 'RecurrentDenoise'].map(addon));
  const { ssr, reprojectedBeauty, temporalReproject, recurrentDenoise } = Object.assign({}, ...modules);
  const geometry = TSL.pass(scene, camera).setMRT(
    TSL.mrt({
      output: TSL.vec4(TSL.packNormalToRGB(TSL.normalView), 1),
      finish: TSL.vec4(TSL.metalness, TSL.roughness, 0, 1),
      velocity: TSL.vec3(TSL.velocity, TSL.velocityViewZ),
    }),
  );
  geometry.getTexture('finish').type = THREE.UnsignedByteType;
  const depth = geometry.getTextureNode('depth');
  const finish = geometry.getTextureNode('finish');
  const packedNormal = geometry.getTextureNode('output');
  const normal = TSL.sample((uv) => TSL.unpackRGBToNormal(packedNormal.sample(uv).rgb).normalize());

  const lit = TSL.pass(scene, camera);
  const options = { camera, stochastic: true, binaryRefine: true, metalnessNode: finish.r, roughnessNode: finish.g };
  const rays = ssr(reprojectedBeauty(lit, geometry), depth, normal, options);
  rays.resolutionScale = 0.5;
  rays.maxDistance.value = 20;
  rays.thickness.value = 0.1;

  const raw = rays.getTextureNode();
  const specular = { mode: 'specular', hitDistance: rays.getHitDistanceNode() };
  const past = temporalReproject(raw, depth, packedNormal, geometry.getTextureNode('velocity'), camera, specular);
  const clean = recurrentDenoise(past, camera, { ...specular, raw, depth, normal, metalRoughness: finish });
  past.setHistoryTexture(clean);
  lit.contextNode = TSL.builtinIndirectSpecularContext(clean.getTextureNode().sample(TSL.screenUV));
  return new THREE.RenderPipeline(renderer, lit);
}
