// Text over the picture, for a scene's `overlay`.
import { type App, Camera, type Vec3 } from 'scarp';
import { worldToScreen } from 'scarp/camera';

/** An empty box in the page's style, at the top left unless `style` places it. */
export function addCard(root: HTMLElement, style: Partial<CSSStyleDeclaration> = {}): HTMLElement {
  const card = root.appendChild(document.createElement('div'));
  card.className = 'card';
  Object.assign(card.style, { position: 'absolute', left: '10px', top: '56px', whiteSpace: 'pre' }, style);
  return card;
}

export interface Label {
  /** In the world. The label hangs below it. */
  readonly at: Vec3;
  text(): string;
}

/** Keeps each label under its point, wherever the camera goes. */
export function pinLabels(app: App, root: HTMLElement, labels: readonly Label[]): void {
  const cards = labels.map(() => addCard(root, { translate: '-50%', textAlign: 'center' }));
  app.addSystem('render', 'labels', ({ world }) => {
    const [camera] = world.query(Camera);
    for (const [index, { at, text }] of labels.entries()) {
      const card = cards[index];
      const place = worldToScreen(world, camera, at);
      card.hidden = place === null;
      if (place) Object.assign(card.style, { left: `${100 * place.x}%`, top: `${100 * place.y}%` });
      if (card.textContent !== text()) card.textContent = text();
    }
  });
}
