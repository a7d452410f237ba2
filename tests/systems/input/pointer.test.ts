import { expect, test } from 'vitest';
import { Actions } from '../../../systems/input/actions.js';
import { listenToPointer } from '../../../systems/input/pointer.js';

const DRAGS = ['DragX', 'PrimaryDragX', 'SecondaryDragX', 'MiddleDragX', 'MiddleDragY'];
const CLICKS = ['Click', 'SecondaryClick', 'MiddleClick'];
const LEFT = { button: 0, buttons: 1 };
const MIDDLE = { button: 1, buttons: 4 };
const RIGHT = { button: 2, buttons: 2 };

/** The frame after a whole stroke from 20, 10 on an element of 200 by 100 pixels. */
function afterStroke({ button, buttons }, clientX, clientY) {
  const actions = new Actions();
  actions.bind(Object.fromEntries([...DRAGS, ...CLICKS].map((control) => [control, [control]])));
  const element = Object.assign(new EventTarget(), {
    style: {},
    setPointerCapture() {},
    getBoundingClientRect: () => ({ left: 0, top: 0, width: 200, height: 100 }),
  });
  listenToPointer(actions, element, new AbortController().signal);
  const send = (type, fields) =>
    element.dispatchEvent(Object.assign(new Event(type), { isPrimary: true, pointerId: 1, clientX, clientY }, fields));
  send('pointerdown', { button, buttons, clientX: 20, clientY: 10 });
  send('pointermove', { button: -1, buttons });
  send('pointerup', { button, buttons: 0 });
  actions.beginFrame();
  return actions;
}

test('each button has its own drag, and all share one', () => {
  const drags = [LEFT, RIGHT, MIDDLE].map((button) => {
    const actions = afterStroke(button, 50, 17);
    return DRAGS.map((drag) => actions.value(drag));
  });
  expect(drags).toEqual([
    [30, 30, 0, 0, 0],
    [30, 0, 30, 0, 0],
    [30, 0, 0, 30, 7],
  ]);
});

test('each button has its own click, and a drag is none', () => {
  const clicksOf = (actions) => CLICKS.filter((click) => actions.pressed(click));
  expect([LEFT, RIGHT, MIDDLE].map((button) => clicksOf(afterStroke(button, 21, 10)))).toEqual([
    ['Click'],
    ['SecondaryClick'],
    ['MiddleClick'],
  ]);
  expect(clicksOf(afterStroke(RIGHT, 50, 10))).toEqual([]);
});

test('a drag that fits between two frames keeps both its corners', () => {
  const { dragStart, pointer } = afterStroke(LEFT, 150, 50);
  expect([dragStart, pointer]).toEqual([
    { x: 0.1, y: 0.1 },
    { x: 0.75, y: 0.5 },
  ]);
});
