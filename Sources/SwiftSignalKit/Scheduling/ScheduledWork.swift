/// A closure that waits for a queue or a timer. Cancelling frees it at once, however long the wait still is.
final class ScheduledWork: Resource {
    // Guarded by the lock.
    @exclusivity(unchecked) private var action: (() -> Void)?
    @exclusivity(unchecked) private var stopTimer: (() -> Void)?

    init(_ action: @escaping () -> Void) {
        self.action = action
        super.init()
    }

    /// Calls `stop` when the work has run for the last time or is cancelled.
    func whenOver(_ stop: @escaping () -> Void) {
        let isOver: Bool = withLock {
            if !isSpent { stopTimer = stop }
            return isSpent
        }
        if isOver { stop() }
    }

    func run() {
        withLock { isSpent ? nil : action }?()
    }

    func runOnce() {
        if markOver() { withLock { action.take() }?() }
    }

    /// Cancels and releases in one step, for an owner that is not a lifetime.
    func invalidate() {
        cancel()
        release()
    }

    override func cancel() {
        markOver()
    }

    override func release() {
        releaseHere(withLock { action.take() })
    }

    /// Tells whether the caller was the first to end the wait.
    @discardableResult
    private func markOver() -> Bool {
        let (isFirst, stop): (Bool, (() -> Void)?) = withLock {
            (setFlags(Resource.spent) == 0, stopTimer.take())
        }
        stop?()
        return isFirst
    }
}

extension Lifetime {
    /// Wraps `action` so that it is skipped and freed once this lifetime has ended.
    func work(_ action: @escaping () -> Void) -> ScheduledWork {
        let work: ScheduledWork = ScheduledWork(action)
        add(work)
        return work
    }
}
