// An editor for each kind of field. The kind is told from the field and its value, so a game's components need nothing.
import type { EntityHandle, Field } from 'scarp';
import { button, make, select } from '../elements.js';

const SHOWN_DECIMALS = 4;
/** Data with more parts than this is described instead of edited. */
const MOST_JSON_PARTS = 64;

export interface FieldEditor {
  readonly controls: readonly HTMLElement[];
  show(value: unknown): void;
}

export interface FieldActions {
  /** Writes what `make` returns, given the value held now. Either may throw. */
  write(make: (held: unknown) => unknown): void;
  follow(entity: EntityHandle): void;
}

/** Small values keep their digits, and large ones their decimals. */
const rounded = (value: number): string =>
  String(Number(Math.abs(value) < 1 ? value.toPrecision(SHOWN_DECIMALS) : value.toFixed(SHOWN_DECIMALS)));

/** What is being typed is not overwritten. */
function display(control: HTMLInputElement | HTMLSelectElement, text: string): void {
  if (control !== document.activeElement && control.value !== text) control.value = text;
}

/** The value as JSON, if that is short and loses nothing. */
function asJson(value: unknown): string | undefined {
  let parts = 0;
  const isPlain = (part: unknown): boolean => {
    if (++parts > MOST_JSON_PARTS) return false;
    if (typeof part === 'number') return Number.isFinite(part);
    if (typeof part !== 'object' || part === null) return part == null || /^(string|boolean)$/.test(typeof part);
    if (Array.isArray(part)) return part.every(isPlain);
    return Object.getPrototypeOf(part) === Object.prototype && Object.values(part).every(isPlain);
  };
  return isPlain(value) ? JSON.stringify(value ?? null) : undefined;
}

function summarize(value: unknown): string {
  if (typeof value !== 'object' || value === null) return typeof value === 'function' ? 'a function' : String(value);
  if ('length' in value) return `${value.length} values`;
  return `{ ${Object.keys(value).slice(0, MOST_JSON_PARTS).join(', ')} }`;
}

/** A word that is not JSON is taken as text, so that a name needs no quotes. */
function parse(text: string): unknown {
  return /^\s*([[{"\d-]|(null|true|false)\s*$)/.test(text) ? JSON.parse(text) : text || null;
}

function numbersEditor(count: number, { write }: FieldActions): FieldEditor {
  const controls = Array.from({ length: count }, (_, index) => {
    const input = make('input', { type: 'number', step: 'any' });
    input.onchange = () =>
      write((held) => (Array.isArray(held) ? held.with(index, input.valueAsNumber) : input.valueAsNumber));
    return input;
  });
  return {
    controls,
    show(value) {
      for (const [index, part] of ([value].flat() as number[]).entries()) {
        controls[index].placeholder = Number.isFinite(part) ? '' : String(part);
        display(controls[index], Number.isFinite(part) ? rounded(part) : '');
      }
    },
  };
}

function booleanEditor({ write }: FieldActions): FieldEditor {
  const input = make('input', { type: 'checkbox', onchange: () => write(() => input.checked) });
  return { controls: [input], show: (value) => Object.assign(input, { checked: value }) };
}

function choiceEditor(choices: readonly string[], { write }: FieldActions): FieldEditor {
  const list = select(
    choices.map((name) => [name, name]),
    choices[0],
  );
  list.onchange = () => write(() => list.value);
  return { controls: [list], show: (value) => display(list, String(value)) };
}

/** A reference to an entity is a link, plain data is JSON, and anything else is described. */
function objectEditor({ write, follow }: FieldActions): FieldEditor {
  const input = make('input', { spellcheck: false, onchange: () => write(() => parse(input.value)) });
  const link = button('', () => {});
  return {
    controls: [input, link],
    show(value) {
      const handle = value instanceof Object && 'alive' in value && 'entity' in value && (value as EntityHandle);
      input.hidden = handle !== false;
      link.hidden = !handle;
      if (handle) {
        Object.assign(link, {
          textContent: `#${handle.entity}`,
          disabled: !handle.alive,
          onclick: () => follow(handle),
        });
        return;
      }
      const json = asJson(value);
      input.disabled = json === undefined;
      display(input, json ?? summarize(value));
      input.title = input.value;
    },
  };
}

export function editorFor(field: Field, actions: FieldActions): FieldEditor {
  const { choices, initial } = field;
  if (choices) return choiceEditor(choices, actions);
  // Only the fields that hold objects take null.
  if (field.accepts(null)) return objectEditor(actions);
  if (typeof initial === 'boolean') return booleanEditor(actions);
  return numbersEditor(Array.isArray(initial) ? initial.length : 1, actions);
}
