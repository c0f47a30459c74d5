/// Continues with `nextSignal` when the source completes, but not after an error.
///
/// `nextSignal` is subscribed before the source is cleaned up. A chain may be of any length.
///
/// ```swift
/// cachedProfile() |> then(fetchProfile())
/// ```
@inlinable
public func then<T, E>(_ nextSignal: Signal<T, E>) -> (Signal<T, E>) -> Signal<T, E> {
    { signal in
        let (first, second): (Source<T, E>, Source<T, E>) = (signal.source, nextSignal.source)
        return Signal(nesting: { sink in
            sink.subscribe(to: first) { ending in
                guard case .failed = ending else { return second }
                sink.finish(ending)
                return nil
            }
        })
    }
}

extension Sink {
    /// Sends this sink the values of `first`, then the events of the source that `successor` picks for its ending.
    /// If there is none, `successor` has finished this sink.
    @inlinable @inline(__always)
    func subscribe<F>(to first: Source<T, F>, successor: @escaping (Ending<F>) -> Source<T, E>?) {
        let both: Lifetime = lifetime.child()
        let head: Lifetime = both.child()
        first.subscribe(
            forwardingValues(in: head) { ending in
                head.mute()
                successor(ending)?.subscribe(forwarding(in: both))
                head.dispose()
            })
    }
}
