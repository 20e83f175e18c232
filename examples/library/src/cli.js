import { text } from "node:stream/consumers";
import { parseLog } from "./commits.js";
import { renderNotes } from "./notes.js";

process.stdout.write(renderNotes(parseLog(await text(process.stdin))));
