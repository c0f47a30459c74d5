#include <stdbool.h>

/// Starts counting the allocations of every thread from zero. Returns false where that is not possible.
bool allocations_start(void);

/// Stops counting, and returns the count.
long allocations_stop(void);
