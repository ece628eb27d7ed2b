import * as path from 'node:path';
import { readPrices } from '../../src/input/read-prices';
import { folderWith } from '../support/cli';

const read = (content) =>
  readPrices(path.join(folderWith({ 'prices.csv': content }), 'prices.csv'));

test.each([
  ['no heading', 'm6i.large,0.096\n'],
  ['a byte order mark and CRLF', '\ufefftype,price\r\nm6i.large,0.096\r\n'],
  ['UTF-16 and tabs', Buffer.from('\ufefftype\tprice\r\nm6i.large\t0.096\r\n', 'utf16le')],
  ['semicolons and a decimal comma', 'Type;Price\nm6i.large;0,096 €\n'],
  ['a title, empty rows and quotes', 'Our prices,,\n,,\n"type","price"\n\n"M6I.large","$0.096"\n'],
  [
    'other columns, in another order',
    'vCPU,Hourly price,Capacity type,Instance type\n2,0.096,On Demand,m6i.large\n',
  ],
  ['a type that is not on offer', 'type,price\np5.48xlarge,N/A\nm6i.large,9.6E-02\n'],
])('reads a list with %s', (_, content) => {
  expect(read(content).of('m6i.large', ['on-demand'])).toBe(0.096);
});

test.each([
  ['an exponent', 'p4d.24xlarge,3.2773E+01\n'],
  ['a comma that another row shows to be decimal', 'p4d.24xlarge;32,773\nm6i.large;0,096\n'],
])('reads a large price with %s', (_, content) => {
  expect(read(content).of('p4d.24xlarge', ['on-demand'])).toBe(32.773);
});

test('a capacity type has its own price, and a row without one is for the others', () => {
  const prices = read('m6i.large,0.096\nm6i.large,0.03,spot\n');
  const choices = [['spot'], ['on-demand'], ['on-demand', 'spot']];
  expect(choices.map((types) => prices.of('m6i.large', types))).toEqual([0.03, 0.096, 0.03]);
});

test.each([
  ['', /holds no price/],
  ['type,price\nm6i.large,cheap\n', /:2: "cheap" is not an hourly price/],
  ['type,price\nm6i.large,-1\n', /:2: "-1" is not an hourly price/],
  ['type,price\nm6i.large,0,096\n', /:2: has more cells than there are columns/],
  ['m6i.large,¥15\np4d.24xlarge,"¥4,900"\n', /:2: the comma in "¥4,900" may mark decimals or/],
  ['m6i.large,0.096,sport\n', /:1: "sport" is not a capacity type/],
  ['m6i.large,0.096\nm6i.large,0.1\n', /:2: "m6i.large" costs 0.1 here, and 0.096 above/],
  ['type,monthly price\nm6i.large,70\n', /:1: has "monthly price" where one column of hourly/],
  ['type,price\n"m6i.large,0.096\n', /is not valid CSV/],
])('refuses %j', (content, message) => {
  expect(() => read(content)).toThrow(message);
});
