// One process and one browser run every test, one after another.

import "./verdict.js";
import "./playing.js";
import "./files.js";
import "./looks.js";
import "./module.js";
import "./same-bytes.js";
