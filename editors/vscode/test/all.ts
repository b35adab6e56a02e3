// The tests run in one process and in order, since most share one VS Code.

import "./grammar.test";
import "./units.test";
import "./runs.test";
import "./vscode.test";
