// The least that reading a dump can cost: it keeps nothing, checks nothing, and trusts kubectl's
// indentation.
const fs = require('node:fs');

const file = process.argv[2];
let items = 0;
if (file.endsWith('.yaml')) {
  items = require('js-yaml').load(fs.readFileSync(file, 'utf8')).items.length;
} else {
  const [open, close] = ['\n        {', '\n        }'];
  const descriptor = fs.openSync(file, 'r');
  const chunk = Buffer.allocUnsafe(1024 * 1024);
  let bytes = Buffer.alloc(0);
  for (let read; (read = fs.readSync(descriptor, chunk)) > 0;) {
    bytes = Buffer.concat([bytes, chunk.subarray(0, read)]);
    for (let end; (end = bytes.indexOf(close)) >= 0; bytes = bytes.subarray(end + close.length)) {
      JSON.parse(bytes.toString('utf8', bytes.indexOf(open), end + close.length));
      items++;
    }
  }
}
console.log(items);
