/// Lets tests put a virtual clock behind a shared queue. While none does, it costs the queue one load.
package final class QueueOverride {
    package typealias Lookup = @Sendable () -> QueueBackend?

    /// The flags are 1 while there are users.
    private let state: Guarded<(users: Int, lookup: Lookup?)> = Guarded((0, nil))

    /// The backend that the calling task or thread has put in place, if any.
    @inline(__always)
    var current: QueueBackend? {
        _fastPath(state.flags == 0) ? nil : state.update { $0.lookup }?()
    }

    /// Makes the queue ask `lookup` until the matching `end`. All users pass the same lookup.
    package func begin(_ lookup: @escaping Lookup) {
        state.update {
            $0 = ($0.users + 1, lookup)
            state.setFlags(1)
        }
    }

    package func end() {
        state.update {
            $0.users -= 1
            if $0.users == 0 { state.clearFlags(1) }
        }
    }
}
