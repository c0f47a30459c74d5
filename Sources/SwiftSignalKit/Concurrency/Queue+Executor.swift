/// A queue can be an actor's executor, so that the actor's code and the queue's blocks never overlap.
///
/// ```swift
/// actor Store {
///     let queue = Queue()
///     nonisolated var unownedExecutor: UnownedSerialExecutor { queue.asUnownedSerialExecutor() }
/// }
/// ```
///
/// On a wrapped or concurrent queue, the actor's jobs are still serial among themselves.
@available(macOS 10.15, iOS 13.0, tvOS 13.0, watchOS 6.0, *)
extension Queue: SerialExecutor {
    /// Runs a job of the actor, after the queue's waiting work.
    public func enqueue(_ job: UnownedJob) {
        let run: () -> Void = { job.runSynchronously(on: self.asUnownedSerialExecutor()) }
        // A take-over is ignored: with two threads standing for one shared queue, the actor would not be isolated.
        if let virtual { virtual.submit(run) } else { real.submitSerially(run) }
    }

    /// The reference for an actor's `unownedExecutor`. The actor must keep the queue alive.
    public func asUnownedSerialExecutor() -> UnownedSerialExecutor {
        UnownedSerialExecutor(ordinary: self)
    }

    /// Lets `assumeIsolated` succeed in the queue's own blocks, and stops the program anywhere else.
    public func checkIsolated() {
        if virtual?.isCurrent() != true { real.preconditionIsolated() }
    }
}
