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
/// A batch takes deliveries until it starts to run or another block is submitted, so the queue's order is kept.
final class DeliveryBatcher: Synchronized {
    private final class Batch {
        /// Guarded by the batcher's lock until the batch is closed.
        @exclusivity(unchecked) var runs: [(recipient: Recipient, count: Int)]

        init(_ recipient: Recipient) {
            runs = [(recipient, 1)]
        }
    }

    // Guarded by the lock.
    @exclusivity(unchecked) private var open: Batch?
    @exclusivity(unchecked) private var isStopped: Bool = false

    /// Adds one delivery. Returns false if batching has been stopped.
    func add(_ recipient: Recipient, on queue: DispatchQueue) -> Bool {
        lock()
        defer { unlock() }
        if let open {
            let last: Int = open.runs.count - 1
            if open.runs[last].recipient === recipient {
                open.runs[last].count += 1
            } else {
                open.runs.append((recipient, 1))
            }
        } else if !isStopped {
            let batch: Batch = Batch(recipient)
            open = batch
            // Submitted under the lock: otherwise another thread could join the batch, then get a block in ahead of it.
            let work: UncheckedSendable<(DeliveryBatcher, Batch)> = UncheckedSendable((self, batch))
            queue.async { work.value.0.run(work.value.1) }
        }
        return !isStopped
    }

    /// Makes later deliveries wait behind the block that the caller has just submitted.
    func closeBatch() {
        releaseHere(withLock { open.take() })
    }

    /// Ends batching for good, because blocks can now be submitted without the batcher's knowledge.
    func stop() {
        withLock { isStopped = true }
        closeBatch()
    }

    private func run(_ batch: Batch) {
        withLock { if open === batch { open = nil } }
        // Popping lets go of each subscription as soon as it has been served.
        var runs: [(recipient: Recipient, count: Int)] = replace(&batch.runs, with: [])
        runs.reverse()
        while let run = runs.popLast() { run.recipient.deliver(run.count) }
    }
}
