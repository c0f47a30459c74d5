/// A lane of a ``ThreadPool`` whose tasks run one at a time, in order. Lanes take turns, a task each.
public final class ThreadPoolQueue: Equatable {
    private let workers: Workers
    /// The jobs behind the one that is running or waiting for a thread; `nil` if there is no such job.
    private let backlog: Guarded<Fifo<() -> Void>?> = Guarded(nil)

    /// Creates a lane on `threadPool`.
    public init(threadPool: ThreadPool) {
        workers = threadPool.workers
    }

    /// Runs `task` after the lane's earlier tasks.
    public func addTask(_ task: ThreadPoolTask) {
        submit(task.execute)
    }

    /// Whether the two are the same lane.
    public static func == (lhs: ThreadPoolQueue, rhs: ThreadPoolQueue) -> Bool {
        lhs === rhs
    }

    func submit(_ job: @escaping () -> Void) {
        let wasIdle: Bool = backlog.update { backlog in
            guard backlog?.append(job) == nil else { return false }
            backlog = Fifo()
            return true
        }
        if wasIdle { takeTurn(job) }
    }

    private func takeTurn(_ job: @escaping () -> Void) {
        workers.submit {
            job()
            let next: (() -> Void)? = self.backlog.update { backlog in
                if backlog?.isEmpty == true { backlog = nil }
                return backlog?.popFirst()
            }
            if let next { self.takeTurn(next) }
        }
    }
}

// Safe: a lock guards the backlog.
extension ThreadPoolQueue: @unchecked Sendable {}
