// Runs scripts in QuickJS, compiled to WebAssembly. It has no modules and no host functions, so no way to do I/O.
import { type MessagePort, workerData } from 'node:worker_threads';
import variant from '@jitl/quickjs-singlefile-mjs-release-sync';
import { newQuickJSWASMModuleFromVariant, newVariant, Scope } from 'quickjs-emscripten-core';
import { messageOf } from '../../model/errors.ts';
import { type Reply, type Request, SCRIPT_LIMITS } from './sandbox.ts';

/** Node has it, but only the DOM's types declare it. */
declare const WebAssembly: { Memory: new (pages: { initial: number; maximum: number }) => object };

const PAGE_BYTES = 65_536;
const FIRST_PAGES = 256;
/** QuickJS polls for an interrupt once in this many jumps and calls. */
const OPERATIONS_PER_POLL = 10_000;
const STACK_BYTES = 256 * 1024;

/** A verdict must follow from the evidence alone, so chance and the clock are taken away. */
const PURE = `{
  const refuse = (what) => () => { throw new Error('A verifier cannot use ' + what + '.'); };
  const clock = refuse('the clock');
  Math.random = refuse('Math.random');
  Date.now = clock;
  Date = Date.prototype.constructor = new Proxy(Date, {
    apply: clock,
    construct: (target, values) => (values.length === 0 ? clock() : new target(...values)),
  });
}`;

const { port, done } = workerData as { port: MessagePort; done: Int32Array };
const wasmMemory = new WebAssembly.Memory({
  initial: FIRST_PAGES,
  maximum: SCRIPT_LIMITS.bytes / PAGE_BYTES,
});
const quickJs = await newQuickJSWASMModuleFromVariant(newVariant(variant, { wasmMemory }));

function run({ source, input }: Request): Reply {
  return Scope.withScope((scope): Reply => {
    let polls = 0;
    const isSpent = () => polls * OPERATIONS_PER_POLL > SCRIPT_LIMITS.operations;
    const runtime = scope.manage(quickJs.newRuntime());
    runtime.setMaxStackSize(STACK_BYTES);
    runtime.setInterruptHandler(() => ++polls > 0 && isSpent());
    const context = scope.manage(runtime.newContext());
    context.setProp(context.global, 'source', scope.manage(context.newString(source)));
    context.setProp(context.global, 'input', scope.manage(context.newString(input ?? '')));
    const call = input === undefined ? `''` : 'JSON.stringify(check(...JSON.parse(input))) ?? "null"';
    const result = scope.manage(
      context.evalCode(`${PURE}
        try { const check = new Function('end', 'start', '"use strict";' + source); '=' + (${call}); }
        catch (error) { '!' + (error === null ? 'out of memory' : error); }`),
    );
    if (isSpent()) return { limit: `${SCRIPT_LIMITS.operations.toLocaleString('en')} operations` };
    const text = result.error ? '!out of memory' : context.getString(result.value);
    if (/^!(?:InternalError: )?(?:out of memory|string too long)/.test(text))
      return { limit: `${SCRIPT_LIMITS.bytes / 2 ** 20} MB of memory` };
    return text.startsWith('=') ? { json: text.slice(1) } : { error: text.slice(1, 500) };
  });
}

port.on('message', (request: Request) => {
  let reply: Reply;
  try {
    reply = run(request);
  } catch (error) {
    reply = { limit: `memory or stack (${messageOf(error).slice(0, 100)})` };
  }
  port.postMessage(reply);
  Atomics.store(done, 0, 1);
  Atomics.notify(done, 0);
});
