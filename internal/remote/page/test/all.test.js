// Runs the tests in one process, so that they share a browser.

import "./collection.js";
import "./search.js";
import "./editor.js";
import "./jobs.js";
import "./states.js";
import "./markup.js";
