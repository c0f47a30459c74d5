import CSignalKitPrimitives

/// Makes work serial without blocking and without holding a lock while it runs.
///
/// Whoever finds the gate idle does the work. Whoever finds it busy leaves a job behind and returns, and the thread
/// that is inside runs that job before it leaves. Callers spell out both paths, so that only the slow one allocates:
///
/// ```swift
/// if gate.enter() { work(); gate.leave() } else { gate.enqueue { work() } }
/// ```
@usableFromInline
class Gate: Resource {
    /// Wraps the closure because an array of bare closures would box each one again.
    @usableFromInline
    struct Job {
        let run: () -> Void
        /// `nil` if the sender runs the job itself, because whoever it collided with has left already.
        let sender: Contention.ThreadID?
    }

    @inlinable static var busy: UInt32 { 2 }
    @inlinable static var hasBacklog: UInt32 { 4 }
    @inlinable static var closed: UInt32 { 8 }

    /// Guarded by the lock.
    @usableFromInline @exclusivity(unchecked) final var backlog: [Job]?
    /// The stage whose backlog the waiting jobs count as.
    @usableFromInline final let stage: StageID
    /// Guarded by the lock.
    @usableFromInline @exclusivity(unchecked) final var contention: Contention = Contention()

    @inlinable
    init(stage: StageID = .uninspected, isEntered: Bool = false) {
        self.stage = stage
        super.init(flags: isEntered ? Gate.busy : 0)
    }

    @inlinable
    final var isClosed: Bool { flags & Gate.closed != 0 }

    @inlinable @inline(__always)
    final func enter() -> Bool {
        _fastPath(replaceFlags(0, with: Gate.busy))
    }

    @inlinable @inline(__always)
    final func leave() {
        if _slowPath(!replaceFlags(Gate.busy, with: 0)) { drain() }
    }

    /// Runs `job` now or in its turn. It always allocates, so it is not for a value's path.
    @usableFromInline
    final func perform(_ job: @escaping () -> Void) {
        guard enter() else { return enqueue(job) }
        job()
        leave()
    }

    /// Runs `job` in its turn, unless the gate is closed or `sender` has been muted by now.
    @usableFromInline
    final func enqueue(from sender: Lifetime? = nil, _ job: @escaping () -> Void) {
        lock()
        if sender?.isOpen == false { unlock() } else { enqueueAndUnlock(job) }
    }

    /// Like `enqueue`, for a caller that holds the lock to fix the job's place in the order.
    @usableFromInline
    final func enqueueAndUnlock(_ job: @escaping () -> Void) {
        var previous: UInt32
        repeat {
            previous = flags
            if previous & Gate.closed != 0 { return unlock() }
        } while !replaceFlags(previous, with: previous | Gate.busy | Gate.hasBacklog)
        let isOccupied: Bool = previous & Gate.busy != 0
        // Behind a backlog the trouble is a slow callback, which a pause would not help.
        let seen: Contention? = backlog == nil ? contention : nil
        if backlog == nil { backlog = [] }
        backlog?.append(Job(run: job, sender: isOccupied ? signalkit_current_thread() : nil))
        stage.note(.backlog(1))
        unlock()
        if !isOccupied { drain() }
        seen?.pauseIfSustained()
    }

    /// Refuses further work, and calls `didClose` as soon as nobody is inside.
    @usableFromInline
    final func close() {
        if !isClosed, setFlags(Gate.closed) & (Gate.busy | Gate.closed) == 0 { didClose() }
    }

    /// Called once, when the gate is closed and will never be entered again.
    @usableFromInline
    func didClose() {}

    @usableFromInline
    final func drain() {
        lock()
        while var jobs = backlog.take() {
            contention.noteJob(from: jobs[0].sender)
            unlock()
            // Popping frees each value as soon as it has been delivered.
            jobs.reverse()
            while let job = jobs.popLast() {
                stage.note(.backlog(-1))
                job.run()
            }
            lock()
        }
        let previous: UInt32 = clearFlags(Gate.busy | Gate.hasBacklog)
        unlock()
        if previous & Gate.closed != 0 { didClose() }
    }
}
