import { Field } from '../../model/read/field';
import { quote } from '../../model/text';

/** More than any machine has of anything, and small enough to count in bytes. */
const LARGEST = 2 ** 40;
const NAME = /^[A-Za-z0-9]([\w.-]{0,61}[A-Za-z0-9])?$/;

/** A type's name, which has to be a label value. */
export function readTypeName(field: Field): string {
  const name = required(field).string();
  if (name !== undefined && !NAME.test(name)) {
    field.report({
      message: `${quote(name)} is not the name of a machine type`,
      fix: 'use at most 63 letters, digits, "-", "_" or "."',
    });
  }
  return name ?? '';
}

/** A number that is not negative. Azure writes its numbers as strings. */
export function readFigure(field: Field): number | undefined {
  if (!field.isSet) return undefined;
  const { value } = field;
  const figure = typeof value === 'string' && /^[\d.]+$/.test(value) ? Number(value) : value;
  if (typeof figure === 'number' && figure >= 0 && figure < LARGEST) return figure;
  field.report({
    message: `must be a number of 0 or more, but is ${quote(value)}`,
    fix: 'give a number',
  });
  return undefined;
}

export function readCount(field: Field): number | undefined {
  const figure = readFigure(field);
  if (figure === undefined || Number.isInteger(figure)) return figure;
  field.report({ message: `must be a whole number, but is ${figure}`, fix: 'give a whole number' });
  return undefined;
}

/** The vCPUs or the memory, which every machine has. */
export function readSize(field: Field, read = readCount): number {
  const figure = read(required(field));
  if (figure === 0) {
    field.report({ message: 'must be more than 0', fix: "give the machine's size" });
  }
  return figure ?? 0;
}

export function required(field: Field): Field {
  if (!field.isSet) {
    field.report({
      message: 'is missing',
      fix: "give the command's whole JSON output, with no field filtered out",
    });
  }
  return field;
}

/** `Radeon Pro V520` as `radeon-pro-v520`, which is how Karpenter makes a label of it. */
export function readWord(field: Field): string | undefined {
  return field.string()?.toLowerCase().replace(/ /g, '-') || undefined;
}
