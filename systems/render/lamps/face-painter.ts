import type { Frame } from '../frame.js';
import { lent } from '../lent.js';
import type { ShadowLayers } from '../lighting/shadow-layers.js';
import type { GpuMaterial } from '../scene/materials.js';
import type { View } from '../view.js';
import type { LampMap } from './lamp-map.js';

const { DEPTH, FITTING_OFFSET_METRES, SHADOW, drawLists, fittingScale } = lent;

/** How far a LOD may stray in a face. */
const LOD_TEXELS = 1;
/** A view serves one face in each submission. */
const MOST_VIEWS = 12;

const CLEAR_WGSL = /* wgsl */ `
@vertex fn main(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
  return vec4f(vec2f(f32(corner & 1u), f32(corner >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}
`;

/** It does not see the lamp's own fitting. The culling shader has the same rule, for what is culled there. */
class FaceView extends lent.View {
  /** The radius of the largest fitting, in metres. */
  fitting = 0;

  override sees(boxes: Float64Array, at: number, material?: GpuMaterial): boolean {
    if (!super.sees(boxes, at)) return false;
    const { origin } = this.frustum;
    const radius = Math.sqrt(boxes[at + 3] ** 2 + boxes[at + 4] ** 2 + boxes[at + 5] ** 2);
    const offsetSquared =
      (boxes[at] - origin[0]) ** 2 + (boxes[at + 1] - origin[1]) ** 2 + (boxes[at + 2] - origin[2]) ** 2;
    const scale = material ? fittingScale(material) : 0;
    return radius >= scale * this.fitting || offsetSquared >= Math.min(radius, scale * FITTING_OFFSET_METRES) ** 2;
  }
}

/** Draws casters into the tiles of lamps. */
export class FacePainter {
  /** The faces drawn in this frame. Its owner resets it. */
  drawn = 0;
  readonly #frame: Frame;
  readonly #layers: ShadowLayers;
  readonly #views: FaceView[] = [];

  constructor(frame: Frame, layers: ShadowLayers) {
    this.#frame = frame;
    this.#layers = layers;
  }

  /** Draws the faces that are stale, without any fitting of a radius under `fitting`. */
  draw(map: LampMap, fitting: number): void {
    const { gpu, scene, time } = this.#frame;
    for (const [face, { layer, x, y, side }] of map.tiles.entries()) {
      if (!(map.stale & (1 << face))) continue;
      const view = this.#nextView(fitting);
      view.update(map.frustum(face), { time });
      const { lists } = scene.cull(view, 'any', LOD_TEXELS);
      const pass = gpu.renderPass('lamp shadows', {
        colorAttachments: [],
        depthStencilAttachment: { view: this.#layers.layer(layer), depthLoadOp: 'load', depthStoreOp: 'store' },
      });
      pass.setViewport(x, y, side, side, 0, 1);
      pass.setScissorRect(x, y, side, side);
      // A pass can itself clear only a whole layer.
      pass.setPipeline(this.#clearing());
      pass.draw(3);
      gpu.drawCalls++;
      drawLists(gpu, pass, SHADOW, lists);
    }
    map.stale = 0;
  }

  free(): void {
    for (const view of this.#views) this.#frame.scene.free(view);
  }

  #nextView(fitting: number): View {
    const index = this.drawn++ % MOST_VIEWS;
    this.#views[index] ??= new FaceView(this.#frame.gpu, 'lamp shadows');
    const view = this.#views[index];
    view.fitting = fitting;
    view.uniforms.set({ fitting });
    return view;
  }

  #clearing(): GPURenderPipeline {
    const { gpu } = this.#frame;
    const label = 'clear a tile';
    return gpu.cached(FacePainter, () =>
      gpu.device.createRenderPipeline({
        label,
        layout: 'auto',
        vertex: { module: gpu.shader(label, CLEAR_WGSL) },
        depthStencil: { format: DEPTH.format, depthWriteEnabled: true, depthCompare: 'always' },
      }),
    );
  }
}
