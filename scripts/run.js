// Runs one of the project's scripts on a current Node, with the packages installed: run.js FILE [ARGUMENT...]
import { launch } from './launcher/launch.js';

const [script = '', ...args] = process.argv.slice(2);
process.exitCode = await launch(script, args);
