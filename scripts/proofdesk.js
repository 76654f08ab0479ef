#!/usr/bin/env node
import { IS_CHECKOUT, launch } from './launcher/launch.js';

process.exitCode = await launch(IS_CHECKOUT ? 'app/cli/main.ts' : 'lib/cli/main.js', process.argv.slice(2));
