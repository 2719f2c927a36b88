// The one script that every page loads.
import "./search/main.js";
import "./links/main.js";
import "./tables.js";
