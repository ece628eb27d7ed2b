/** A price list, as a spreadsheet saves it: a type, an hourly price, and perhaps a capacity type. */
import { CsvError, parse } from 'csv-parse/sync';
import { readText } from './read-files';
import { CAPACITY_TYPES, Prices } from '../model/prices';
import { Fault, UserError } from '../model/problem';
import { list, quote } from '../model/text';

const MOST_BYTES = 20 * 1024 * 1024;
const DELIMITERS = [';', '\t', '|', ','];
const EXAMPLE = 'write rows such as "m6i.large,0.096", under the heading "type,price"';

/** With any currency around it, and a point or a comma as its decimal mark. */
const PRICE =
  /^(?:[A-Z]{0,3}\p{Sc}|[A-Z]{3})?\s*(\d*[.,]?\d+(?:e[-+]\d\d?)?)\s*(?:\p{Sc}|[A-Z]{3})?$/iu;
/** A few euros, or some thousands of yen. */
const MAY_BE_THOUSANDS = /(?<![\d.,])[1-9]\d{0,2},\d{3}(?![\de])/i;
/** What a list has in place of the price of a type that is not on offer. */
const NO_PRICE = /^(|-|n\/?a|#n\/a|unavailable)$/i;

const HEADINGS = {
  capacityType: /capacity|purchase|lifecycle|market/i,
  price: /price|cost|hour|rate/i,
  type: /type|instance|machine|name|sku|size/i,
};

interface Row {
  readonly cells: readonly string[];
  readonly line: number;
}

interface Columns {
  readonly type: number;
  readonly price: number;
  readonly capacityType: number;
}

export function readPrices(file: string): Prices {
  const text = readText(file, MOST_BYTES);
  if (text === undefined) {
    throw UserError.at(file, {
      message: 'is too long for a price list',
      fix: 'keep the types that you use',
    });
  }
  const rows = rowsOf(text, file);
  const start = rows.findIndex(({ cells }) => headingIn(cells) || PRICE.test(cells[1] ?? ''));
  const heading = start >= 0 ? headingIn(rows[start].cells) : undefined;
  if (heading) refuseOtherPrices(rows[start], file);
  const columns = heading ?? { type: 0, price: 1, capacityType: 2 };

  const prices = new Prices();
  const listed = rows
    .slice(heading ? start + 1 : Math.max(start, 0))
    .filter(({ cells }) => !NO_PRICE.test(cells[columns.price] ?? ''));
  for (const { cells, line } of listed) {
    const fault = addPrice(cells, columns, heading ? rows[start].cells.length : 3, prices);
    if (fault) throw UserError.at(`${file}:${line}`, fault);
  }
  refuseThousands(listed, columns, file);
  if (listed.length === 0) throw UserError.at(file, { message: 'holds no price', fix: EXAMPLE });
  return prices;
}

function rowsOf(text: string, file: string): Row[] {
  const read = (delimiter: string, lines?: number): Row[] => {
    const rows: Row[] = [];
    parse(text, {
      delimiter,
      record_delimiter: ['\r\n', '\n', '\r'],
      to_line: lines,
      relax_column_count: true,
      relax_quotes: true,
      skip_records_with_empty_values: true,
      skip_records_with_error: lines !== undefined,
      comment: '#',
      comment_no_infix: true,
      trim: true,
      on_record: (cells: string[], info) => void rows.push({ cells, line: info.lines }),
    });
    return rows;
  };
  // The comma comes last, since it may be the decimal mark.
  const delimiter = DELIMITERS.find((each) =>
    read(each, 50).some(({ cells }) => cells.slice(1).some((cell) => PRICE.test(cell))),
  );
  try {
    return read(delimiter ?? ',');
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw UserError.at(`${file}:${error.lines}`, {
      message: 'is not valid CSV',
      fix: 'check its quotes',
    });
  }
}

function headingIn(cells: readonly string[]): Columns | undefined {
  if (cells.some((cell) => PRICE.test(cell))) return undefined;
  const capacityType = cells.findIndex((cell) => HEADINGS.capacityType.test(cell));
  const price = cells.findIndex((cell) => HEADINGS.price.test(cell));
  const type = cells.findIndex(
    (cell, index) => HEADINGS.type.test(cell) && ![capacityType, price].includes(index),
  );
  return price >= 0 && type >= 0 ? { type, price, capacityType } : undefined;
}

function refuseOtherPrices({ cells, line }: Row, file: string): void {
  const named = cells.filter((cell) => HEADINGS.price.test(cell));
  if (named.length === 1 && !/month|year|annual|day|daily/i.test(named[0])) return;
  throw UserError.at(`${file}:${line}`, {
    message: `has ${list(named.map(quote))} where one column of hourly prices is needed`,
    fix: 'keep one such column, and give spot prices rows of their own, with a "capacity type" column',
  });
}

/** A comma before three digits is a decimal mark only if another price shows that it is. */
function refuseThousands(rows: readonly Row[], { price }: Columns, file: string): void {
  const withComma = rows.filter(({ cells }) => cells[price].includes(','));
  const isUnclear = ({ cells }: Row): boolean => MAY_BE_THOUSANDS.test(cells[price]);
  if (withComma.length === 0 || !withComma.every(isUnclear)) return;
  const [{ cells, line }] = withComma;
  throw UserError.at(`${file}:${line}`, {
    message: `the comma in ${quote(cells[price])} may mark decimals or thousands`,
    fix: 'write decimals with a point, and thousands with no mark',
  });
}

function addPrice(
  cells: readonly string[],
  columns: Columns,
  width: number,
  prices: Prices,
): Fault | undefined {
  const {
    [columns.type]: type,
    [columns.price]: price,
    [columns.capacityType]: capacity = '',
  } = cells;
  const digits = PRICE.exec(price)?.[1];
  if (!type) return { message: `the price ${quote(price)} has no machine type`, fix: EXAMPLE };
  if (digits === undefined) {
    return {
      message: `${quote(price)} is not an hourly price`,
      fix: 'write a number such as 0.096',
    };
  }
  if (cells.slice(width).some(Boolean)) {
    return {
      message: 'has more cells than there are columns',
      fix: 'write a price with a decimal point, or quote it',
    };
  }
  const letters = (name: string): string => name.toLowerCase().replace(/[^a-z\d]/g, '');
  const capacityType = CAPACITY_TYPES.find((each) => letters(each) === letters(capacity));
  if (capacity !== '' && !capacityType) {
    return {
      message: `${quote(capacity)} is not a capacity type`,
      fix: `use ${list(CAPACITY_TYPES, 'or')}, or leave it empty`,
    };
  }
  const hourly = Number(digits.replace(',', '.'));
  const earlier = prices.listed(type, capacityType) ?? hourly;
  if (earlier !== hourly) {
    return {
      message: `${quote(type)} costs ${hourly} here, and ${earlier} above`,
      fix: 'keep the prices of one region and one system, and give a spot price its capacity type',
    };
  }
  prices.set(type, capacityType, hourly);
  return undefined;
}
