// Runs MicroPython's WebAssembly build: `node micropython.mjs PACKAGE_FOLDER`.
// Each line of input is JSON with files to write and code to run. Each line of output answers one.
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { dirname } from "node:path/posix";

const { loadMicroPython } = await import(pathToFileURL(`${process.argv[2]}/micropython.mjs`));
let printed = [];
const python = await loadMicroPython({ stdout: (line) => printed.push(line) });

for await (const line of createInterface({ input: process.stdin })) {
  const { files, code } = JSON.parse(line);
  for (const [path, text] of Object.entries(files)) {
    python.FS.mkdirTree(dirname(path));
    python.FS.writeFile(path, text);
  }
  printed = [];
  try {
    python.runPython(code);
    console.log(JSON.stringify({ printed }));
  } catch (error) {
    console.log(JSON.stringify({ error: error.message }));
  }
}
