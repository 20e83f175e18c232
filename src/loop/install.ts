import type { DisposableCheckout } from "../git/checkouts/disposable.js";
import { installSteps } from "../languages/javascript/packages/install.js";
import { withOutsidePackages } from "../languages/javascript/packages/outside-packages.js";
import { type Finished, howItEnded, succeeded } from "./shell/runner.js";
import type { WiringParts } from "./wiring-parts.js";

const INSTALL_TIMEOUT = 1800;

export interface FailedInstall extends Finished {
  summary: string;
}

/** Installs submodules and dependencies, unless the operator said not to. Gives the step that failed, if one did. */
export async function install(checkout: DisposableCheckout, wiring: WiringParts): Promise<FailedInstall | undefined> {
  const { runner, options, resources } = wiring;
  const env = wiring.environmentOf(checkout).keyless;
  for (const step of options.install ? installSteps(checkout) : []) {
    options.say("step", step.run);
    const finished = await withOutsidePackages(checkout, resources.checkout, () =>
      runner.run({ ...step, env, timeout: INSTALL_TIMEOUT }),
    );
    if (!succeeded(finished)) return { ...finished, summary: `\`${step.run}\` ${howItEnded(finished)}` };
  }
  return undefined;
}
