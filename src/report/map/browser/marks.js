/** How a standing and a finding look, wherever they appear. */

/**
 * @param {Cell} cell
 * @param {string} [note] in small print, in place of any other
 */
function standingMark({ standing, share, sizeNotJudged }, note) {
  const word = element('span', { class: share ? 'some' : '' }, standing);
  const smallPrint = note ?? (sizeNotJudged && 'size not judged');
  const caveat = smallPrint && element('small', {}, ` ${smallPrint}`);
  return element('span', { class: `mark ${standing}` }, word, caveat);
}

/** @param {Finding} finding */
function severityLabel({ severity }) {
  return element('span', { class: `severity ${severity}` }, severity);
}

/**
 * The lines after the first give one pool each, as the cells do.
 * @param {Finding} finding
 */
function headline({ message }) {
  return message.split('\n')[0];
}
