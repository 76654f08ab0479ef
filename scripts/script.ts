import { messageOf, UserError } from '../app/model/errors.ts';
import { defaultSetupContext, type SetupContext } from '../app/setup/context.ts';
import { exitStatusOf, watchForStop } from './launcher/child.js';

/** Runs a script's body, whose result is the exit status. `yes` is read from the script's own arguments. */
export async function runScript(options: { yes?: boolean }, body: (setup: SetupContext) => Promise<number>) {
  const stop = watchForStop();
  // npm keeps the flag of `npm start --yes` for itself, and passes it on in the environment.
  const yes = options.yes || process.env.npm_config_yes === 'true';
  try {
    process.exitCode = await body(defaultSetupContext({ yes, signal: stop.signal }));
  } catch (error) {
    if (!stop.signal.aborted) console.error(error instanceof UserError ? messageOf(error) : error);
    process.exitCode = stop.signal.aborted ? exitStatusOf(stop.received()) : 2;
  }
}
