/// Holds events until an executor gets to them, and keeps their order even if the executor is concurrent.
///
/// The sender posts an event and then has the executor call `deliver` for it. A call does not name its event: it only
/// makes the oldest ones due.
@usableFromInline
final class Mailbox<Event>: Synchronized {
    // Guarded by the lock.
    @usableFromInline @exclusivity(unchecked) var incoming: [Event] = []
    @usableFromInline @exclusivity(unchecked) var waiting: Int = 0
    @usableFromInline @exclusivity(unchecked) var due: Int = 0
    /// The oldest events, in reverse; `nil` while a thread is delivering and has taken them.
    @usableFromInline @exclusivity(unchecked) var outgoing: [Event]? = []

    /// Larger buffers are freed when the mailbox runs empty, so that a burst does not hold memory for good.
    @inlinable static var retainedCapacity: Int { 4096 }

    @inlinable
    init() {
        super.init()
    }

    /// Whether every posted event has been delivered, or is being delivered right now.
    @inlinable
    var isEmpty: Bool { withLock { waiting == 0 } }

    @inlinable
    func post(_ event: Event) {
        lock()
        incoming.append(event)
        waiting += 1
        unlock()
    }

    /// Passes the oldest `count` events to `receive`, or leaves that to the thread that is already delivering.
    @inlinable
    func deliver(_ count: Int, to receive: (Event) -> Void) {
        lock()
        due += count
        guard var events = outgoing.take() else { return unlock() }
        while due > 0 {
            let isRefilled: Bool = events.isEmpty
            if isRefilled { swap(&events, &incoming) }
            // The last due event goes alone, which keeps `isEmpty` false until its delivery begins.
            let run: Int = min(max(1, due - 1), events.count)
            due -= run
            waiting -= run
            unlock()
            if isRefilled { events.reverse() }
            for _ in 0..<run { receive(events.removeLast()) }
            lock()
        }
        if waiting == 0, max(events.capacity, incoming.capacity) > Mailbox.retainedCapacity {
            (events, incoming) = ([], [])
        }
        outgoing = events
        unlock()
    }
}
