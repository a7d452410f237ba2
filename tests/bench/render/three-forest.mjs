// A forest in three.js: instanced meshes in a static bundle, drawn by its meshlet pipeline with its own impostors.
import { openThree, THREE, uniformEnvironment } from './three.mjs';

const TSL = await import('three/tsl');
const { MeshletDrawingPipeline } = await import('three/addons/pipelines/MeshletDrawingPipeline.js');
const { ImpostorAtlas } = await import('three/addons/utils/ImpostorAtlas.js');
const { traa } = await import('three/addons/tsl/display/TRAANode.js');

const INSTANCE_FLOATS = 14;

function geometryOf({ positions, normals, uvs, indices }) {
  const geometry = new THREE.BufferGeometry()
    .setAttribute('position', new THREE.BufferAttribute(positions, 3))
    .setAttribute('normal', new THREE.BufferAttribute(normals, 3))
    .setIndex(new THREE.BufferAttribute(indices, 1));
  return uvs ? geometry.setAttribute('uv', new THREE.BufferAttribute(uvs, 2)) : geometry;
}

/** One material for bark and one for leaves. */
function materialsOf({ width, data }) {
  return [0, 1].map((tile) => {
    const map = new THREE.DataTexture(
      data.slice(4 * width * width * tile, 4 * width * width * (tile + 1)),
      width,
      width,
    );
    const filters = { magFilter: THREE.LinearFilter, minFilter: THREE.LinearMipmapLinearFilter, generateMipmaps: true };
    Object.assign(map, filters, { wrapT: THREE.RepeatWrapping, colorSpace: THREE.SRGBColorSpace, needsUpdate: true });
    const leaves = tile === 1 && { alphaTest: 0.3, side: THREE.DoubleSide };
    return new THREE.MeshStandardNodeMaterial({ map, roughness: 0.9, ...leaves });
  });
}

function treeGeometry(mesh) {
  const [bark, leaves] = [0, 1].map((tile) => mesh.indices.filter((vertex) => mesh.uvs2[2 * vertex] === tile));
  const geometry = geometryOf({ ...mesh, indices: Uint32Array.from([...bark, ...leaves]) });
  geometry.addGroup(0, bark.length, 0);
  geometry.addGroup(bark.length, leaves.length, 1);
  return geometry;
}

function matricesOf(batches, variant) {
  const matrices = [];
  for (const { instances, position: origin } of batches) {
    for (let at = 0; at < instances.length; at += INSTANCE_FLOATS) {
      if (instances[at + INSTANCE_FLOATS - 1] !== variant) continue;
      const position = new THREE.Vector3().fromArray(instances, at).add(new THREE.Vector3(...origin));
      const rotation = new THREE.Quaternion().fromArray(instances, at + 3);
      matrices.push(new THREE.Matrix4().compose(position, rotation, new THREE.Vector3().fromArray(instances, at + 7)));
    }
  }
  return matrices;
}

/** `batches` and `grounds` are what Scarp draws. A tree becomes an impostor at `impostorPixels` of radius. */
export async function forestInThree(
  { art, batches, grounds, towardsSun, sky },
  { size, lodPixels, impostorPixels, fieldOfView },
) {
  const { renderer, frame, finish } = await openThree(size);
  const drawing = new MeshletDrawingPipeline({
    lodThreshold: lodPixels,
    minScreenRadius: 0.5,
    impostorTransition: 0.15,
  });
  renderer.drawingPipeline = drawing;
  const scene = new THREE.Scene();
  scene.background = new THREE.Color(...sky);
  scene.environment = uniformEnvironment(sky);
  const sun = new THREE.DirectionalLight(0xffffff, 3);
  sun.position.fromArray(towardsSun);
  const still = new THREE.BundleGroup();
  scene.add(sun, still);

  const soil = new THREE.MeshStandardNodeMaterial({ color: new THREE.Color(0.06, 0.08, 0.03), roughness: 1 });
  for (const { geometry, position } of grounds)
    still.add(
      new THREE.Mesh(geometryOf(geometry), soil)
        .translateX(position[0])
        .translateY(position[1])
        .translateZ(position[2]),
    );
  const materials = materialsOf(art.atlas);
  for (const [variant, [finest]] of art.variants.entries()) {
    const matrices = matricesOf(batches, variant);
    const geometry = treeGeometry(finest);
    const trees = new THREE.InstancedMesh(geometry, materials, matrices.length);
    for (const [index, matrix] of matrices.entries()) trees.setMatrixAt(index, matrix);
    still.add(trees);
    drawing.setImpostor(
      trees,
      Object.assign(new ImpostorAtlas(new THREE.Mesh(geometry, materials)), { screenRadius: impostorPixels }),
    );
  }

  const camera = new THREE.PerspectiveCamera(fieldOfView, size[0] / size[1], 0.5, 20_000);
  const lit = TSL.pass(scene, camera).setMRT(
    TSL.mrt({ output: TSL.output, velocity: TSL.vec3(TSL.velocity, TSL.velocityViewZ) }),
  );
  const picture = traa(
    lit.getTextureNode('output'),
    lit.getTextureNode('depth'),
    lit.getTextureNode('velocity'),
    camera,
  );
  const pipeline = new THREE.RenderPipeline(renderer, picture);
  await renderer.compileAsync(scene, camera);
  return {
    draw(eye, target) {
      camera.position.fromArray(eye);
      camera.lookAt(...target);
      frame(() => pipeline.render());
      return finish();
    },
  };
}
