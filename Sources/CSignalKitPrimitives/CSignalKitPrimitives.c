#define _GNU_SOURCE

#include "CSignalKitPrimitives.h"

uint32_t signalkit_inspecting;

static _Thread_local signalkit_thread_state thread_state;

signalkit_thread_state *signalkit_current_thread(void) { return &thread_state; }

#if defined(__APPLE__)

#include <pthread.h>

bool signalkit_is_main_thread(void) { return pthread_main_np() != 0; }

#else

#include <linux/futex.h>
#include <stddef.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

bool signalkit_is_main_thread(void) {
    // Cached, because deliverOnMainQueue asks on every event and the answer takes two system calls.
    static _Thread_local enum { unknown, main_thread, other_thread } answer;
    if (answer == unknown) answer = syscall(SYS_gettid) == getpid() ? main_thread : other_thread;
    return answer == main_thread;
}

void signalkit_wait_for_lock(uint32_t *word) {
    // The library holds its locks for a few instructions, so a short spin usually saves the system call.
    for (int spins = 0; spins < 100; spins++) {
        if (__atomic_load_n(word, __ATOMIC_RELAXED) == signalkit_unlocked && signalkit_try_lock(word)) return;
#if defined(__x86_64__)
        __builtin_ia32_pause();
#elif defined(__aarch64__)
        __builtin_arm_yield();
#endif
    }
    while (__atomic_exchange_n(word, signalkit_contended, __ATOMIC_ACQUIRE) != signalkit_unlocked) {
        syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, signalkit_contended, NULL, NULL, 0);
    }
}

void signalkit_wake_waiter(uint32_t *word) { syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, 1, NULL, NULL, 0); }

int signalkit_accept(int listener, void *address, uint32_t *length) {
    return accept4(listener, (struct sockaddr *)address, length, SOCK_CLOEXEC | SOCK_NONBLOCK);
}

#endif
