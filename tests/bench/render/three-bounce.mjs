// A traced scene in three.js, with its voxel cone tracing (VXGI) or its screen-space global illumination (SSGI).
import { materialOf, meshOf } from '../../support/traced-scenes.mjs';
import { openThree, THREE, uniformEnvironment } from './three.mjs';

const TSL = await import('three/tsl');
const { vxgi } = await import('three/addons/lighting/vxgi/VXGINode.js');
const { ssgi } = await import('three/addons/tsl/display/SSGINode.js');
const { reprojectedBeauty } = await import('three/addons/tsl/display/ReprojectedBeautyNode.js');
const { traa } = await import('three/addons/tsl/display/TRAANode.js');

const SHADOW_SIZE = 2048;

function solidMesh(solid) {
  const { position, geometry } = meshOf(solid);
  const { baseColor, metallic, roughness } = materialOf(solid.surface);
  const shape = new THREE.BufferGeometry()
    .setAttribute('position', new THREE.BufferAttribute(geometry.positions, 3))
    .setAttribute('normal', new THREE.BufferAttribute(geometry.normals, 3))
    .setIndex(new THREE.BufferAttribute(geometry.indices, 1));
  const color = new THREE.Color(...baseColor);
  const mesh = new THREE.Mesh(shape, new THREE.MeshStandardMaterial({ color, metalness: metallic, roughness }));
  mesh.position.fromArray(position);
  return Object.assign(mesh, { castShadow: true, receiveShadow: true });
}

/** Adds a sun whose one shadow map is fitted to a box, and drawn only when it turns. Returns what turns it. */
function addSun(scene, intensity, bounds) {
  const { center, radius } = bounds.getBoundingSphere(new THREE.Sphere());
  const sun = Object.assign(new THREE.DirectionalLight(0xffffff, intensity), { castShadow: true });
  Object.assign(sun.shadow.camera, { left: -radius, right: radius, top: radius, bottom: -radius, far: 3 * radius });
  Object.assign(sun.shadow, { autoUpdate: false, normalBias: (3 * radius) / SHADOW_SIZE });
  sun.shadow.mapSize.setScalar(SHADOW_SIZE);
  sun.target.position.copy(center);
  // Drawn from behind, as by default, the boxes would let light in at their joints.
  scene.traverse(({ material }) => material && Object.assign(material, { shadowSide: THREE.FrontSide }));
  scene.add(sun, sun.target);
  return (direction) => {
    sun.position
      .fromArray(direction)
      .setLength(1.5 * radius)
      .add(center);
    sun.shadow.needsUpdate = true;
  };
}

/** Sets a node's options, whether they are uniforms or plain properties. */
function tune(node, options) {
  for (const [name, value] of Object.entries(options)) {
    if (!(name in node)) throw new Error(`three.js has no option "${name}".`);
    if (node[name].isUniformNode) node[name].value = value;
    else node[name] = value;
  }
  return node;
}

/** Each gives its node, and the irradiance that it finds. */
const TECHNIQUES = {
  VXGI({ scene, camera, depth, normal, bounds }, { resolution, ...options }) {
    const node = tune(vxgi(depth, normal, scene, camera, resolution), options);
    node.volume.bounds.copy(bounds);
    return { node, irradiance: node.getGINode().sample(TSL.screenUV).rgb };
  },
  // It reads the last frame's finished picture, which gives it more than one bounce.
  SSGI({ camera, depth, normal, lit, geometry }, options) {
    const node = tune(ssgi(reprojectedBeauty(lit, geometry), depth, normal, camera), options);
    return { node, irradiance: node.getGINode().sample(TSL.screenUV).rgb.mul(Math.PI) };
  },
};

/** A pass for normals and motion, then the technique, then the lit pass that takes its light and occlusion, and TRAA. */
function bouncingPicture(technique, options, parts) {
  const { scene, camera } = parts;
  const geometry = TSL.pass(scene, camera).setMRT(
    TSL.mrt({ output: TSL.packNormalToRGB(TSL.normalView), velocity: TSL.vec3(TSL.velocity, TSL.velocityViewZ) }),
  );
  geometry.getTexture('output').type = THREE.UnsignedByteType;
  const depth = geometry.getTextureNode('depth');
  const normal = TSL.sample((uv) => TSL.unpackRGBToNormal(geometry.getTextureNode('output').sample(uv).rgb));
  const lit = TSL.pass(scene, camera);
  const { node, irradiance } = TECHNIQUES[technique]({ ...parts, depth, normal, lit, geometry }, options);
  const occlusion = node.getAONode().sample(TSL.screenUV).r;
  lit.contextNode = TSL.context({ ao: occlusion, indirectDiffuse: TSL.vec4(irradiance, 0) });
  return traa(lit, depth, geometry.getTextureNode('velocity'), camera);
}

/** `bounds` are the corners of what its shadow map and its voxels cover. */
export async function bouncingInThree(
  { solids, sky, sun, camera: lens },
  { size, bounds: corners, technique, options },
) {
  const [width, height] = size;
  const { renderer, frame, finish } = await openThree(size);
  renderer.shadowMap.enabled = true;
  const scene = new THREE.Scene().add(...solids.map(solidMesh));
  scene.background = new THREE.Color(...sky);
  scene.environment = uniformEnvironment(sky);
  const bounds = new THREE.Box3().setFromArray(corners.flat());
  const turnSun = addSun(scene, sun.intensity, bounds);
  turnSun(sun.direction);
  const camera = new THREE.PerspectiveCamera(lens.fieldOfView, width / height, 0.1, 500);
  camera.position.fromArray(lens.eye);
  camera.lookAt(...lens.target);
  const picture = bouncingPicture(technique, options, { scene, camera, bounds });
  const pipeline = new THREE.RenderPipeline(renderer, picture);

  return {
    turnSun,
    draw() {
      frame(() => pipeline.render());
      return finish();
    },
    /** The latest frame's radiance. */
    async capture() {
      const target = new THREE.RenderTarget(width, height, { type: THREE.FloatType, depthBuffer: false });
      const copy = new THREE.RenderPipeline(renderer, TSL.texture(picture.getTextureNode().value));
      copy.outputColorTransform = false;
      renderer.setRenderTarget(target);
      copy.render();
      renderer.setRenderTarget(null);
      const texels = await renderer.readRenderTargetPixelsAsync(target, 0, 0, width, height);
      return { width, height, data: texels.filter((_, at) => at % 4 < 3) };
    },
    dispose: () => renderer.dispose(),
  };
}
