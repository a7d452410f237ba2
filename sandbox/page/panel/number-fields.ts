// The editors that are made of number boxes: scalars, vectors, colours and rotations.
import type { FieldDescription, Vec3, Vec4 } from 'scarp';
import { quat } from 'scarp/math';
import { make } from '../elements.js';
import { display, type FieldActions, type FieldEditor } from './field-editor.js';

const SHOWN_DECIMALS = 4;
/** Two rotations whose numbers are this close are shown as one. */
const SAME_ROTATION = 1e-9;

/** Small values keep their digits, and large ones their decimals. */
const rounded = (value: number): string =>
  String(Number(Math.abs(value) < 1 ? value.toPrecision(SHOWN_DECIMALS) : value.toFixed(SHOWN_DECIMALS)));

type Shape = Pick<FieldDescription, 'size' | 'min' | 'max' | 'nullable' | 'unit'> & { readonly step?: string };

/** A box for each number. In a nullable field, null is shown as empty boxes, and emptying one sets it. */
export function numbersEditor(shape: Shape, { write }: FieldActions): FieldEditor {
  const { size, min, max, nullable, unit, step = 'any' } = shape;
  const bounds = { min: String(min ?? ''), max: String(max ?? '') };
  const inputs = Array.from({ length: size ?? 1 }, () => make('input', { type: 'number', step, ...bounds }));
  let shown: unknown;
  for (const [index, input] of inputs.entries()) {
    input.onchange = () => {
      const typed = inputs.map(({ valueAsNumber }) => valueAsNumber);
      if (nullable && input.value === '' && !input.validity.badInput) write(() => null);
      else if (!size) write(() => typed[0]);
      else if (shown !== null) write((held) => ((held ?? typed) as number[]).with(index, typed[index]));
      else if (!typed.some(Number.isNaN)) write(() => typed);
    };
  }
  return {
    controls: unit ? [...inputs, make('small', {}, unit)] : inputs,
    show(value) {
      // A vector that is null is set once all of its numbers have been typed, so those typed so far must stay.
      const isBeingTyped = size && value === null && shown === null;
      shown = value;
      if (isBeingTyped) return;
      for (const [index, input] of inputs.entries()) {
        const part = size ? (value as number[] | null)?.[index] : (value as number | null);
        input.placeholder = Number.isFinite(part) ? '' : String(part ?? 'none');
        display(input, Number.isFinite(part) ? rounded(part as number) : '');
      }
    },
  };
}

/** Degrees about x, y and z. Many angles give one rotation, so those that were typed stay until it changes. */
export function rotationEditor({ nullable }: FieldDescription, actions: FieldActions): FieldEditor {
  let typed: Vec3 = [0, 0, 0];
  const anglesOf = (held: unknown): Vec3 | null => {
    if (held === null) return null;
    const isTyped = quat.fromEuler(typed).every((part, at) => Math.abs(part - (held as Vec4)[at]) < SAME_ROTATION);
    const [x, y, z] = quat.toEuler(held as Vec4).map((angle) => Number(angle.toFixed(SHOWN_DECIMALS)));
    return isTyped ? typed : [x, y, z];
  };
  const write: FieldActions['write'] = (change) =>
    actions.write((held) => {
      const angles = change(anglesOf(held)) as Vec3 | null;
      typed = angles ?? typed;
      return angles && quat.fromEuler(angles);
    });
  const editor = numbersEditor({ size: 3, nullable, unit: '°' }, { ...actions, write });
  return { controls: editor.controls, show: (value) => editor.show(anglesOf(value)) };
}

const toSrgb = (linear: number): number => (linear <= 0.0031308 ? 12.92 * linear : 1.055 * linear ** (1 / 2.4) - 0.055);
const toLinear = (srgb: number): number => (srgb <= 0.04045 ? srgb / 12.92 : ((srgb + 0.055) / 1.055) ** 2.4);

/** The linear numbers, which may pass 1, and a picker, which works in sRGB. */
export function colorEditor(field: FieldDescription, actions: FieldActions): FieldEditor {
  const numbers = numbersEditor(field, actions);
  const picker = make('input', { type: 'color', ariaLabel: 'Pick a colour' });
  picker.onchange = () =>
    actions.write(() => [1, 3, 5].map((at) => toLinear(Number.parseInt(picker.value.slice(at, at + 2), 16) / 255)));
  const hexOf = (part: number): string =>
    Math.round(255 * toSrgb(Math.min(Math.max(part || 0, 0), 1)))
      .toString(16)
      .padStart(2, '0');
  return {
    controls: [...numbers.controls, picker],
    show(value) {
      numbers.show(value);
      display(picker, `#${Array.from((value as Vec3 | null) ?? [0, 0, 0], hexOf).join('')}`);
    },
  };
}
