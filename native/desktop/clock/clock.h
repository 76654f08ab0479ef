/* What the probe and the clock library agree on. */
#pragma once
#include <signal.h>

/* Holds one int64_t: the nanoseconds that have been skipped. The session makes it. */
#define CLOCK_FILE "/tmp/runtime/clock"
/* Tells a sleeping thread to look at the clock again. A program that does not catch it ignores it. */
#define CLOCK_SIGNAL SIGURG
