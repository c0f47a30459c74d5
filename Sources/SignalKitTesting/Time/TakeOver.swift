import SwiftSignalKit

/// One call of `takeOverSharedQueues`. It is task-local, so tests that run in parallel each see their own.
@available(macOS 10.15, iOS 13.0, tvOS 13.0, watchOS 6.0, *)
final class TakeOver: Sendable {
    /// A clock's stand-ins for the three shared queues.
    struct Queues {
        let main: VirtualQueue
        let concurrentDefault: VirtualQueue
        let concurrentBackground: VirtualQueue

        init(on timeline: Timeline) {
            main = VirtualQueue(on: timeline, role: .main)
            concurrentDefault = VirtualQueue(on: timeline, role: .concurrent)
            concurrentBackground = VirtualQueue(on: timeline, role: .concurrent)
        }
    }

    @TaskLocal static var inherited: TakeOver?

    /// The take-over that covers the caller. A task that outlives the call is back on the real queues.
    static var current: TakeOver? {
        inherited.flatMap { takeOver in takeOver.isActive.with { $0 } ? takeOver : nil }
    }

    let timeline: Timeline
    private let queues: Queues
    private let isActive: Atomic<Bool> = Atomic(value: true)

    init(timeline: Timeline, queues: Queues) {
        self.timeline = timeline
        self.queues = queues
        Queue.mainQueue().override?.begin { TakeOver.current?.queues.main }
        Queue.concurrentDefaultQueue().override?.begin { TakeOver.current?.queues.concurrentDefault }
        Queue.concurrentBackgroundQueue().override?.begin { TakeOver.current?.queues.concurrentBackground }
    }

    func end() {
        isActive.swap(false)
        for queue: Queue in [.mainQueue(), .concurrentDefaultQueue(), .concurrentBackgroundQueue()] {
            queue.override?.end()
        }
    }
}
