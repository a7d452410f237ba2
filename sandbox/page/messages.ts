// What the page tells and asks a person.
import { button, element, make } from './elements.js';
import { withoutAddresses } from './files/locations.js';

const NOTICE_MS = 10_000;

/** Buttons for a message, by their labels. */
export type Offers = Readonly<Record<string, () => void>>;

let hiding: ReturnType<typeof setTimeout> | undefined;

export function hideMessage(): void {
  clearTimeout(hiding);
  element('message').hidden = true;
}

/** A message that stays until it is closed or replaced. */
export function showMessage(what: unknown, offers: Offers = {}): void {
  clearTimeout(hiding);
  const text = withoutAddresses(what instanceof Error ? what.message : String(what));
  const buttons = Object.entries(offers).map(([label, take]) => button(label, take));
  const close = Object.assign(button('×', hideMessage), { className: 'close', ariaLabel: 'Close' });
  element('message').replaceChildren(make('p', {}, text), ...buttons, close);
  element('message').hidden = false;
}

/** A message that goes away by itself. */
export function showNotice(text: string): void {
  showMessage(text);
  hiding = setTimeout(hideMessage, NOTICE_MS);
}

/** Resolves to the answer that was chosen, or to undefined. */
export function ask<Answer extends string>(
  question: string,
  answers: readonly Answer[],
  ...details: HTMLElement[]
): Promise<Answer | undefined> {
  const dialog = make('dialog');
  const buttons = answers.map((value) => make('button', { value, className: 'primary' }, value));
  const footer = make(
    'footer',
    {},
    ...buttons,
    button('Cancel', () => dialog.close()),
  );
  dialog.append(make('form', { method: 'dialog' }, make('h2', {}, question), ...details, footer));
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(answers.find((answer) => answer === dialog.returnValue));
    };
  });
}
