// The one script that every page loads.
import "./search/main.js";
import "./links/main.js";
import "./page/contents.js";
import "./page/diagrams.js";
import "./page/notes.js";
import "./page/print.js";
import "./page/sorting.js";
import "./page/tables.js";
import "./page/reveal.js";
import "./page/tips.js";
