/** These hold prose or advice, so only their types are kept. */
const WORDING = new Set([
  'message',
  'fix',
  'fixes',
  'summary',
  'reason',
  'reasons',
  'notes',
  'comesBackReason',
  'notUndone',
  'setBy',
  'meaning',
  'advice',
]);
/** A new rule may add to these. */
const MAY_GROW = new Set(['findings']);

function typeOf(value) {
  if (Array.isArray(value)) return 'array';
  return value === null ? 'null' : typeof value;
}

/** How today's JSON fails someone who relies on the stored one. New fields do not. */
export function breaks(stored, today, at = '$', field = '', wording = false): string[] {
  if (today === undefined) return [`${at} is gone`];
  if (typeOf(stored) !== typeOf(today)) {
    return [`${at} was ${typeOf(stored)}, and is ${typeOf(today)}`];
  }
  if (typeOf(stored) === 'object') {
    return Object.keys(stored).flatMap((key) =>
      breaks(stored[key], today[key], `${at}.${key}`, key, wording || WORDING.has(key)),
    );
  }
  if (!Array.isArray(stored)) {
    return wording || stored === today
      ? []
      : [`${at} was ${JSON.stringify(stored)}, and is ${JSON.stringify(today)}`];
  }

  const against = (index, item) => breaks(stored[index], item, `${at}[${index}]`, '', wording);
  if (wording || MAY_GROW.has(field)) {
    return stored.flatMap((item, index) => {
      // A list of sentences may lose any of them.
      if (typeof item === 'string') return today.flatMap((other) => against(index, other));
      return today.some((other) => against(index, other).length === 0)
        ? []
        : against(index, today[index]);
    });
  }
  if (stored.length !== today.length) {
    return [`${at} had ${stored.length} items, and has ${today.length}`];
  }
  return stored.flatMap((_, index) => against(index, today[index]));
}
