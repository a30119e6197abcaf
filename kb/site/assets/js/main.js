import "./anchors.js";
import "./graph.js";
import "./preview.js";
import "./search.js";
import "./table.js";
import "./whatif.js";
