import Dispatch

/// The queue's view of a `deliverOn` subscription.
@usableFromInline
final class Recipient {
    /// Delivers that many of the subscription's waiting events.
    @usableFromInline let deliver: (Int) -> Void

    @inlinable
    init(deliver: @escaping (Int) -> Void) {
        self.deliver = deliver
    }
}

/// Lets consecutive deliveries to a serial queue share one dispatch block.
///
/// A batch takes deliveries until another block is submitted or it has run dry, so the queue's order is kept.
final class DeliveryBatcher: Synchronized {
    private typealias Run = (recipient: Recipient, count: Int)

    private final class Batch {
        /// Guarded by the batcher's lock.
        @exclusivity(unchecked) var runs: [Run] = []
    }

    /// Timers join the queue without the batcher's knowledge. This bounds the later events that can precede one.
    private static let batchLimit: Int = 1024
    /// The number of events that marks a batch as a stream.
    private static let streamLength: Int = 4
    /// How long a stream's events are left to gather, in nanoseconds. Fetching each one as it comes has sender and
    /// receiver fight over the same cache lines, which was measured to double the cost of an event.
    private static let gatheringTime: UInt64 = 2000

    // Guarded by the lock.
    @exclusivity(unchecked) private var open: Batch?
    @exclusivity(unchecked) private var openCount: Int = 0
    @exclusivity(unchecked) private var isStopped: Bool = false

    /// Adds one delivery. Returns false if batching has been stopped.
    func add(_ recipient: Recipient, on queue: DispatchQueue) -> Bool {
        lock()
        defer { unlock() }
        if isStopped { return false }
        let batch: Batch = open ?? openBatch(on: queue)
        if batch.runs.last?.recipient === recipient {
            batch.runs[batch.runs.count - 1].count += 1
        } else {
            batch.runs.append((recipient, 1))
        }
        openCount += 1
        if openCount == DeliveryBatcher.batchLimit { open = nil }
        return true
    }

    /// Makes later deliveries wait behind the block that the caller has just submitted.
    func closeBatch() {
        // The batch's block still holds it, so nothing is freed under the lock.
        withLock { open = nil }
    }

    /// Ends batching for good, because blocks can now be submitted without the batcher's knowledge.
    func stop() {
        withLock { isStopped = true }
    }

    /// Called under the lock: otherwise another thread could join the batch, then get a block in ahead of it.
    private func openBatch(on queue: DispatchQueue) -> Batch {
        let batch: Batch = Batch()
        (open, openCount) = (batch, 0)
        let work: UncheckedSendable<(batcher: DeliveryBatcher, batch: Batch)> = UncheckedSendable((self, batch))
        queue.async { work.value.batcher.run(work.value.batch) }
        return batch
    }

    private func run(_ batch: Batch) {
        var runs: [Run] = []
        var delivered: Int = 0
        while true {
            let isOpen: Bool = withLock {
                swap(&runs, &batch.runs)
                if open === batch, runs.isEmpty { open = nil }
                return open === batch
            }
            // Popping lets go of each subscription as soon as it has been served.
            runs.reverse()
            while let run = runs.popLast() {
                run.recipient.deliver(run.count)
                delivered += run.count
            }
            guard isOpen else { return }
            if delivered >= DeliveryBatcher.streamLength { spin(nanoseconds: DeliveryBatcher.gatheringTime) }
        }
    }
}
