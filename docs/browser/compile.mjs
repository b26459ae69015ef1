// node compile.mjs PROJECT OUT.zip: Pyodide's standard library, with bytecode for the modules in use.
//
// npm has it as source, and compiling that at each visit is over half of the wait for a picture.
// Only Pyodide's own Python can write its bytecode, so this runs it in Node.js.

import { writeFileSync } from "node:fs";
import { loadPyodide } from "pyodide";

const [project, output] = process.argv.slice(2);
const pyodide = await loadPyodide();
pyodide.mountNodeFS("/project", project);
pyodide.runPython(`
import os, sys
sys.dont_write_bytecode = True
sys.path.append("/project")
import importlib.metadata, minipnn.cli.commands.evaluate, minipnn.playground

library = os.path.dirname(os.__file__)
paths = {getattr(module, "__file__", None) or "" for module in sys.modules.values()}

from py_compile import PycInvalidationMode, compile
from shutil import copy
from zipfile import ZIP_DEFLATED, ZipFile

with ZipFile(copy(library, "/tmp/compiled.zip"), "a", ZIP_DEFLATED) as archive:
    for name in archive.namelist():
        if (path := f"{library}/{name}") in paths:
            source = archive.extract(name, "/tmp/source")
            bytecode = compile(source, dfile=path, invalidation_mode=PycInvalidationMode.UNCHECKED_HASH)
            archive.write(bytecode, name + "c")
`);
writeFileSync(output, pyodide.FS.readFile("/tmp/compiled.zip"));
