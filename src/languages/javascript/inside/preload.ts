// Loads first in every Node process of a test run, and in each of its threads.

import { readFileSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { GLOBAL, type JavaScriptPlan } from "../protocol.js";
import { api, readEntry } from "./api.js";
import { watchCommands } from "./effects/commands.js";
import { watchFiles } from "./effects/files.js";
import { watchOutput } from "./effects/output.js";
import { watchResponses } from "./effects/responses.js";
import { watchSql } from "./effects/sql.js";
import { continueParent, startAfresh } from "./lifecycle.js";
import { pinClock, pinDate } from "./pins/clock.js";
import { aliasTemporaryNames } from "./pins/names.js";
import { pinCrypto, pinMathRandom } from "./pins/random.js";
import { pinTimers } from "./pins/timers.js";
import { plan } from "./plan.js";
import { read } from "./reach.js";
import { onNewRealm, type Realm } from "./realms.js";
import { adjustTool } from "./tools.js";
import { offer, watchParsing, watchReads } from "./witnesses.js";

export function start(planFile: string): void {
  if (GLOBAL in globalThis) return;
  Object.assign(plan, JSON.parse(readFileSync(planFile, "utf8")) as JavaScriptPlan);
  adjustTool();
  watchCommands();
  equip(globalThis);
  if (plan.isObserved) {
    onNewRealm((realm) => {
      startAfresh(realm);
      equip(realm);
    });
    for (const install of [pinClock, pinTimers, pinCrypto, aliasTemporaryNames]) install();
    for (const install of [watchResponses, watchSql, watchFiles, watchOutput]) install();
    watchReads(plan.top, plan.watched, read);
    continueParent();
  }
  syncBuiltinESMExports();
}

function equip(realm: Realm): void {
  offer(realm, api);
  if (!plan.isObserved) return;
  watchParsing(realm, plan.top, plan.watched, readEntry);
  pinDate(realm);
  pinMathRandom(realm);
}
