// The least that reading a dump can cost: it keeps nothing, checks nothing, and trusts kubectl's
// indentation. It prints how many items it parsed.
const fs = require('node:fs');

const ITEM_START = '\n        {';
const ITEM_END = '\n        }';

function parseYaml(file) {
  return require('js-yaml').load(fs.readFileSync(file, 'utf8')).items.length;
}

function parseJson(file) {
  const descriptor = fs.openSync(file, 'r');
  const chunk = Buffer.allocUnsafe(1024 * 1024);
  let unparsed = Buffer.alloc(0);
  let items = 0;
  while (true) {
    const end = unparsed.indexOf(ITEM_END);
    if (end >= 0) {
      JSON.parse(unparsed.toString('utf8', unparsed.indexOf(ITEM_START), end + ITEM_END.length));
      unparsed = unparsed.subarray(end + ITEM_END.length);
      items += 1;
      continue;
    }
    const length = fs.readSync(descriptor, chunk);
    if (length === 0) return items;
    unparsed = Buffer.concat([unparsed, chunk.subarray(0, length)]);
  }
}

const dump = process.argv[2];
console.log(dump.endsWith('.yaml') ? parseYaml(dump) : parseJson(dump));
