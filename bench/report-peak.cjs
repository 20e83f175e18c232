// Preloaded into the measured process: leaves its peak resident memory, in KiB, in the file PEAK_REPORT.
const { writeFileSync } = require("node:fs");

process.on("exit", () => writeFileSync(process.env.PEAK_REPORT, String(process.resourceUsage().maxRSS)));
