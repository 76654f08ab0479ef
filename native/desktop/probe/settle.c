/* Decides when a step is over.
 *
 * A desktop has settled when no thread wants the processor, no process has run since the last look, and
 * none is asleep on a short timer. Pixels alone mislead: a starved application draws nothing for a long
 * time, and GTK closes a dialog a quarter of a second after Return. Where the clock library acts, the wait
 * for a timer is skipped. */
#include "probe.h"

/* Looks cost processor time, so they grow rarer while a desktop is busy, and are rarest in a wait for a timer. */
enum { QUICK_LOOK_MS = 1, LOOK_MS = 8, TIMER_LOOK_MS = 32, BUSY_MS_PER_GAP_MS = 16 };
enum { BUSY_LIMIT_MS = 20000, GRACE_MS = 50 };
/* LibreOffice brings its toolbars up to date after a chain of timers that draw nothing. Skipping them costs little. */
enum { QUIET_HORIZONS_SKIPPED = 3 };

/* As of the last time that the desktop had settled. */
static uint64_t strangers_run_ns;

/* Timers longer than the horizon are not waited for. One that repeats is given up on when it has drawn
 * nothing for a horizon, or, as an animation, after `patience_ms` of waiting on timers alone. Returns false
 * where the desktop was still at work at the limit. */
bool settle(long horizon_ms, long patience_ms) {
  XSync(display, False);
  Activity last = {.running = true};
  long quiet_ms = 0, waited_ms = 0, gap_ms = 0, start = now_ms(), idle_at = start;
  for (; now_ms() - start < BUSY_LIMIT_MS; pause_ms(gap_ms)) {
    reap();
    bool drew = screen_changed();
    Activity now = look(horizon_ms);
    bool still = !drew && !now.running && !last.running && now.run_ns == last.run_ns;
    if (drew) quiet_ms = 0;
    bool timer = now.must_wait || now.skip_ms > 0;
    long quiet_limit_ms = now.must_wait ? horizon_ms + GRACE_MS : QUIET_HORIZONS_SKIPPED * horizon_ms;
    if (still && (!timer || quiet_ms > quiet_limit_ms || waited_ms > patience_ms))
      return strangers_run_ns = now.strangers_run_ns, true;
    /* Time counts only while nothing waits for the processor, so load cannot end a step early. */
    if (!now.running) quiet_ms += gap_ms, waited_ms += gap_ms, idle_at = now_ms();
    /* A program whose threads' timers we do not see is given time to show that it is still at work. */
    bool careful = horizon_ms == 0 || (!now.running && now.strangers_run_ns != strangers_run_ns);
    long busy_gap_ms = QUICK_LOOK_MS + (now_ms() - idle_at) / BUSY_MS_PER_GAP_MS;
    gap_ms = careful || busy_gap_ms > LOOK_MS ? LOOK_MS : busy_gap_ms;
    if (still && !now.must_wait && skip_time(&now)) quiet_ms += now.skip_ms, waited_ms += now.skip_ms;
    else if (still) gap_ms = TIMER_LOOK_MS;
    last = now;
  }
  return false;
}

void op_settle(Call *call) {
  bool settled = settle(number_field(call, "horizonMs"), number_field(call, "patienceMs"));
  cJSON_AddBoolToObject(call->reply, "settled", settled);
  add_health(call->reply);
}
