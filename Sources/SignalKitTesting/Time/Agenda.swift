/// The work that a virtual clock has yet to run, ordered by time and then by submission.
@available(macOS 10.15, iOS 13.0, tvOS 13.0, watchOS 6.0, *)
struct Agenda {
    final class Job {
        let queue: VirtualQueue
        /// The nanoseconds between runs, if it repeats.
        let period: UInt64?
        /// Whether it was submitted during a take-over of the shared queues, which then also covers its run.
        let takesOverSharedQueues: Bool
        /// `nil` once cancelled. Guarded by the clock's lock.
        var action: (() -> Void)?

        init(queue: VirtualQueue, period: UInt64?, takesOverSharedQueues: Bool, action: @escaping () -> Void) {
            self.queue = queue
            self.period = period
            self.takesOverSharedQueues = takesOverSharedQueues
            self.action = action
        }
    }

    struct Entry {
        let time: UInt64
        let order: Int
        let job: Job

        func precedes(_ other: Entry) -> Bool {
            time == other.time ? order < other.order : time < other.time
        }
    }

    /// A binary heap with the earliest entry first.
    private var heap: [Entry] = []
    /// The number of entries ever added.
    private(set) var submissions: Int = 0

    mutating func add(_ job: Job, at time: UInt64) {
        insert(Entry(time: time, order: submissions, job: job))
        submissions += 1
    }

    /// Removes the earliest live entry that is due by `deadline`, skipping those that `isWanted` refuses.
    mutating func popFirst(dueBy deadline: UInt64, where isWanted: (Entry) -> Bool) -> Entry? {
        var skipped: [Entry] = []
        defer { for entry in skipped { insert(entry) } }
        while let first = heap.first, first.time <= deadline {
            removeFirst()
            if first.job.action == nil { continue }
            if isWanted(first) { return first }
            skipped.append(first)
        }
        return nil
    }

    private mutating func insert(_ entry: Entry) {
        var index: Int = heap.count
        heap.append(entry)
        while index > 0, heap[index].precedes(heap[(index - 1) / 2]) {
            heap.swapAt(index, (index - 1) / 2)
            index = (index - 1) / 2
        }
    }

    private mutating func removeFirst() {
        heap.swapAt(0, heap.count - 1)
        heap.removeLast()
        var index: Int = 0
        while 2 * index + 1 < heap.count {
            var child: Int = 2 * index + 1
            if child + 1 < heap.count, heap[child + 1].precedes(heap[child]) { child += 1 }
            guard heap[child].precedes(heap[index]) else { return }
            heap.swapAt(index, child)
            index = child
        }
    }
}
