// Preloaded into an agent. It adds to the time of day the seconds that the file $CHAOS_CLOCK holds as a native int.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

static int (*true_clock)(clockid_t, struct timespec *);
static const volatile int *skew_seconds;

__attribute__((constructor)) static void attach(void) {
  true_clock = dlsym(RTLD_NEXT, "clock_gettime");
  int file = open(getenv("CHAOS_CLOCK"), O_RDONLY);
  skew_seconds = mmap(NULL, sizeof(int), PROT_READ, MAP_SHARED, file, 0);
  close(file);
}

int clock_gettime(clockid_t clock, struct timespec *time) {
  // Another library's constructor may run first.
  if (!true_clock) attach();
  int result = true_clock(clock, time);
  if (result == 0 && clock == CLOCK_REALTIME) time->tv_sec += *skew_seconds;
  return result;
}
