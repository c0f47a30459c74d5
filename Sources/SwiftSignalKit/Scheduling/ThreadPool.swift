import CSignalKitPrimitives
import Foundation

/// A fixed number of threads that run tasks. Tasks that have been added still run after the pool is dropped.
public final class ThreadPool: NSObject {
    let workers: Workers

    /// Creates a pool. Its threads start as they are needed.
    ///
    /// - Parameters:
    ///   - threadCount: The most tasks that run at once. Less than 1 counts as 1.
    ///   - threadPriority: From 0 to 1, to which it is clamped; NaN counts as 0. It has no effect on Linux.
    public init(threadCount: Int, threadPriority: Double) {
        workers = Workers(limit: max(1, threadCount), priority: threadPriority > 0 ? min(threadPriority, 1) : 0)
    }

    deinit {
        workers.retire()
    }

    /// Runs `task` on one of the threads.
    public func addTask(_ task: ThreadPoolTask) {
        workers.submit(task.execute)
    }

    /// Creates a serial lane on this pool.
    public func nextQueue() -> ThreadPoolQueue {
        ThreadPoolQueue(threadPool: self)
    }

    /// Whether the caller runs on one of this pool's threads.
    public func isCurrentThreadInPool() -> Bool {
        signalkit_current_thread().pointee.threadPool == workers.identity
    }
}

// Safe: it is immutable, and the workers have a lock.
extension ThreadPool: @unchecked Sendable {}

/// A pool's threads and the jobs that wait for them. The threads hold this and not the pool.
///
/// Safe to share: `condition` guards every variable.
final class Workers: @unchecked Sendable {
    private let limit: Int
    private let priority: Double
    private let condition: NSCondition = NSCondition()
    private var jobs: Fifo<() -> Void> = Fifo()
    private var threads: Int = 0
    /// The waiting jobs and the running ones.
    private var unfinished: Int = 0
    private var isRetired: Bool = false

    init(limit: Int, priority: Double) {
        self.limit = limit
        self.priority = priority
    }

    /// Only compared, never dereferenced.
    var identity: UnsafeMutableRawPointer { Unmanaged.passUnretained(self).toOpaque() }

    func submit(_ job: @escaping () -> Void) {
        condition.lock()
        jobs.append(job)
        unfinished += 1
        let needsThread: Bool = threads < min(unfinished, limit)
        if needsThread { threads += 1 }
        condition.signal()
        condition.unlock()
        if needsThread { startThread() }
    }

    /// Lets the threads exit whenever they run out of work.
    func retire() {
        condition.lock()
        isRetired = true
        condition.broadcast()
        condition.unlock()
    }

    private func startThread() {
        let thread: Thread = Thread { self.work() }
        #if canImport(Darwin)
        thread.threadPriority = priority
        #endif
        thread.start()
    }

    private func work() {
        signalkit_current_thread().pointee.threadPool = identity
        #if canImport(ObjectiveC)
        while autoreleasepool(invoking: { nextJob()?() != nil }) { finishJob() }
        #else
        while nextJob()?() != nil { finishJob() }
        #endif
        signalkit_current_thread().pointee.threadPool = nil
    }

    /// Waits for a job. `nil` tells the thread to exit.
    private func nextJob() -> (() -> Void)? {
        condition.lock()
        defer { condition.unlock() }
        while jobs.isEmpty && !isRetired { condition.wait() }
        if jobs.isEmpty { threads -= 1 }
        return jobs.popFirst()
    }

    private func finishJob() {
        condition.lock()
        unfinished -= 1
        condition.unlock()
    }
}
