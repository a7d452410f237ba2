// An editor for each kind of field. It goes by the field's description alone, so a game's components need nothing.
import type { EntityHandle, FieldDescription, FieldKind } from 'scarp';
import { button, make, select } from '../elements.js';
import { display, type FieldActions, type FieldEditor } from './field-editor.js';
import { colorEditor, numbersEditor, rotationEditor } from './number-fields.js';

/** Data with more parts than this is described instead of edited. */
const MOST_JSON_PARTS = 64;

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

function booleanEditor(_: FieldDescription, { write }: FieldActions): FieldEditor {
  const input = make('input', { type: 'checkbox', onchange: () => write(() => input.checked) });
  return {
    controls: [input],
    show: (value) => Object.assign(input, { checked: value, indeterminate: value === null }),
  };
}

function enumEditor({ choices = [], nullable }: FieldDescription, { write }: FieldActions): FieldEditor {
  const values = nullable ? [null, ...choices] : choices;
  const list = select(
    values.map((name) => [name ?? '', name ?? 'none']),
    '',
  );
  list.onchange = () => write(() => values[list.selectedIndex]);
  return { controls: [list], show: (value) => display(list, String(value ?? '')) };
}

function textEditor({ nullable }: FieldDescription, { write }: FieldActions): FieldEditor {
  const input = make('input', { spellcheck: false, placeholder: nullable ? 'none' : '' });
  input.onchange = () => write(() => (nullable && input.value === '' ? null : input.value));
  return { controls: [input], show: (value) => display(input, String(value ?? '')) };
}

/** Plain data is JSON, a reference to an entity is a link, and anything else is described. */
function objectEditor({ asset, kind }: FieldDescription, { write, follow }: FieldActions): FieldEditor {
  const input = make('input', { spellcheck: false, onchange: () => write(() => parse(input.value)) });
  const link = button('', () => {});
  input.placeholder = asset || kind === 'entity' ? `no ${asset ?? kind}` : 'none';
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
      display(input, value === null ? '' : (json ?? summarize(value)));
      input.title = input.value;
    },
  };
}

const EDITORS: Readonly<Record<FieldKind, (field: FieldDescription, actions: FieldActions) => FieldEditor>> = {
  number: numbersEditor,
  integer: (field, actions) => numbersEditor({ ...field, step: '1' }, actions),
  angle: numbersEditor,
  vector: numbersEditor,
  color: colorEditor,
  rotation: rotationEditor,
  boolean: booleanEditor,
  enum: enumEditor,
  text: textEditor,
  entity: objectEditor,
  asset: objectEditor,
  object: objectEditor,
};

export function editorFor(field: FieldDescription, actions: FieldActions): FieldEditor {
  return (EDITORS[field.kind] ?? objectEditor)(field, actions);
}
