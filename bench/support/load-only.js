// Loads a dump as every command does, and answers nothing.
const { inventory } = require('../../lib/input/load-view').loadFileView({
  files: [process.argv[2]],
});
console.log(inventory.pods.size);
