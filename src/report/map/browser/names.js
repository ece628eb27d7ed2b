/** Shortens a name to its room, without making it read like another. */

/** @typedef {{ width: number, font: string }} Room */

/** A part that tells names apart keeps at least so many letters. */
const FEWEST_TELLING_LETTERS = 3;

const ruler = /** @type {CanvasRenderingContext2D} */ (
  document.createElement('canvas').getContext('2d')
);

/**
 * It first loses what other names have too, and only then some of what tells it from them.
 * @param {Row['name']} parts
 * @param {Room} room
 */
function fittedName(parts, { width, font }) {
  ruler.font = font;
  const kept = parts.map((part, index) => ({ part, length: part.length, tells: index % 2 === 1 }));
  const text = () =>
    kept
      .map(({ part, length }) => (length < part.length ? `${part.slice(0, length)}…` : part))
      .join('')
      .replace(/…+/g, '…');

  while (ruler.measureText(text()).width > width) {
    const shared = kept.filter(({ tells, length }) => !tells && length > 0);
    const telling = kept.filter(({ length }) => length > FEWEST_TELLING_LETTERS);
    const [longest] = (shared.length > 0 ? shared : telling).sort((a, b) => b.length - a.length);
    if (!longest) break;
    longest.length--;
  }
  return element('span', { class: 'name' }, text());
}
