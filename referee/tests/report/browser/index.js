// Runs every test in each browser. One process does it all, so that each tournament is played once.

import "./replays.js";
import "./analysis.js";
import "./figures.js";
import "./layout.js";
import "./live.js";
import "./knockouts.js";
import "./game-files.js";
import "./arena.js";
import { runInBrowsers } from "./browser.js";

runInBrowsers();
