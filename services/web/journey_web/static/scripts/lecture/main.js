// A lecture's page.
import "./choices.js";
import "./decisions.js";
import "./editing.js";
import "./mentions.js";
import "./selection.js";
import "./viewer.js";
