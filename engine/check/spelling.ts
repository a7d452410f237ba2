/** The fewest insertions, deletions, replacements and swaps of neighbours between two words, ignoring case. */
export function editDistance(first: string, second: string): number {
  const [a, b] = [first.toLowerCase(), second.toLowerCase()];
  const rows: number[][] = [];
  for (let i = 0; i <= a.length; i++) {
    const row = [i];
    rows.push(row);
    for (let j = 1; j <= b.length; j++) {
      const above = rows[i - 1];
      row[j] = above ? Math.min(above[j] + 1, row[j - 1] + 1, above[j - 1] + Number(a[i - 1] !== b[j - 1])) : j;
      if (i > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1]) row[j] = Math.min(row[j], rows[i - 2][j - 2] + 1);
    }
  }
  return rows[a.length][b.length];
}

/** "Did you mean ...?" if one of `known` is spelt nearly as `name` is, or holds it. Otherwise it lists them all. */
export function suggest(name: string, known: readonly string[]): string {
  const [nearest] = known
    .filter((other) => editDistance(name, other) <= name.length / 2 || other.toLowerCase().includes(name))
    .sort((one, other) => editDistance(name, one) - editDistance(name, other));
  return nearest ? `Did you mean "${nearest}"?` : `The choices are: ${known.join(', ') || 'none'}.`;
}

/** The sentence for a key that `owner` lacks. A call has options, and anything else has fields. */
export function unknownKey(owner: string, key: string, known: readonly string[]): string {
  return `${owner} has no ${owner.endsWith(')') ? 'option' : 'field'} "${key}". ${suggest(key, known)}`;
}
