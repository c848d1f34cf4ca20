// Prints the errors that Khronos's validator finds in a glTF file, as JSON: validate.cjs FILE
const { readFileSync } = require('node:fs');
const { validateBytes } = require('gltf-validator');

const ERROR = 0;

validateBytes(new Uint8Array(readFileSync(process.argv[2]))).then(({ issues }) => {
  console.log(JSON.stringify(issues.messages.filter((message) => message.severity === ERROR)));
});
