/// Subscribes on `queue`: at once if it is current, and not at all if disposed first. Events and cleanup are not moved.
public func runOn<T, E>(_ queue: Queue) -> (Signal<T, E>) -> Signal<T, E> {
    { $0.postponed { queue.async($0.runOnce) } }
}

/// Subscribes on a thread of the pool, never at once, and not at all if disposed first.
public func runOn<T, E>(_ threadPool: ThreadPool) -> (Signal<T, E>) -> Signal<T, E> {
    { $0.postponed { threadPool.workers.submit($0.runOnce) } }
}

extension Signal {
    /// The same signal, subscribed when `schedule` runs the work that it is given.
    func postponed(name: StaticString = #function, _ schedule: @escaping (ScheduledWork) -> Void) -> Signal<T, E> {
        let source: Source<T, E> = source
        return Signal(after: source, keeping: .singleValue, name: name) { sink in
            let input: Lifetime = sink.lifetime.child()
            schedule(input.work { source.subscribe(sink.forwarding(in: input)) })
        }
    }
}
