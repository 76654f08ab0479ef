/**
 * Makes a function that runs `work` at once, and then at most once after each rest. Calls that arrive in the
 * meantime are merged into one later run, so the last of them is never lost.
 */
export function coalesce(work: () => Promise<unknown>, restMs: number): () => void {
  let wanted = false;
  let busy = false;
  async function drain(): Promise<void> {
    busy = true;
    try {
      while (wanted) {
        wanted = false;
        await work();
        await new Promise((resolve) => setTimeout(resolve, restMs));
      }
    } finally {
      busy = false;
    }
  }
  return () => {
    wanted = true;
    if (!busy) void drain();
  };
}
