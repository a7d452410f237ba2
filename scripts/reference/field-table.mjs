const code = (text) => `\`${text}\``;

function initialOf({ initial }) {
  if (ArrayBuffer.isView(initial)) return 'empty';
  return code(typeof initial === 'number' ? initial : JSON.stringify(initial).replaceAll(',', ', '));
}

/** A component's fields as Markdown, from what they say of themselves. */
export function fieldTable({ schema, requires = [], plugin }, meaningOf) {
  const rows = Object.entries(schema).map(([name, field]) => {
    const kind = `${field.asset ?? field.kind}${field.unit ? ` (${field.unit})` : ''}`;
    return [code(name), kind, field.expects, initialOf(field), meaningOf(name)];
  });
  const lines = [['Field', 'Kind', 'Takes', 'Default', 'Meaning'], Array(5).fill('---'), ...rows].map(
    (cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|').replaceAll('\n', ' ')).join(' | ')} |`,
  );
  const notes = [
    requires.length > 0 && `Its entity must also have ${requires.map(({ name }) => code(name)).join(' and ')}.`,
    plugin && `It needs the plugin ${code(`${plugin}()`)}.`,
  ];
  return [notes.filter(Boolean).join(' '), '', ...(rows.length > 0 ? lines : [])].join('\n');
}
