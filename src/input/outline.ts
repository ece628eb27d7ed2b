import { FieldPath } from '../model/json';

/** Where a value and those inside it start, in lines from the start of the text that was parsed. */
export interface Outline {
  readonly line: number;
  readonly children: Map<string | number, Outline>;
}

/** A `Found.lineOf` that outlines the text only when it is first asked. */
export function lineFinder(
  firstLine: number,
  outline: () => Outline | undefined,
): (field: FieldPath) => number {
  let root: Outline | undefined;
  return (field) => {
    let nearest = (root ??= outline());
    for (const step of field) {
      if (!nearest?.children.has(step)) break;
      nearest = nearest.children.get(step);
    }
    return firstLine + (nearest?.line ?? 0);
  };
}

export function countLines(text: string, from: number = 0, to: number = text.length): number {
  let lines = 0;
  for (let at = text.indexOf('\n', from); at >= 0 && at < to; at = text.indexOf('\n', at + 1)) {
    lines++;
  }
  return lines;
}
