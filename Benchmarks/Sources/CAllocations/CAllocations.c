#include "CAllocations.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>

static atomic_bool is_counting;
static atomic_long count;

long allocations_stop(void) {
    is_counting = false;
    return count;
}

#ifdef __GLIBC__

bool allocations_start(void) {
    count = 0;
    return is_counting = true;
}

// A program's own definitions take the place of glibc's in every library that it loads.
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t number, size_t size);
void *__libc_realloc(void *old, size_t size);
void *__libc_memalign(size_t alignment, size_t size);

static inline void note(void) {
    if (atomic_load_explicit(&is_counting, memory_order_relaxed)) count++;
}

void *malloc(size_t size) { return note(), __libc_malloc(size); }
void *calloc(size_t number, size_t size) { return note(), __libc_calloc(number, size); }
void *realloc(void *old, size_t size) { return note(), __libc_realloc(old, size); }
void *aligned_alloc(size_t alignment, size_t size) { return note(), __libc_memalign(alignment, size); }

int posix_memalign(void **result, size_t alignment, size_t size) {
    return (*result = aligned_alloc(alignment, size)) ? 0 : ENOMEM;
}

#else

bool allocations_start(void) { return false; }

#endif
