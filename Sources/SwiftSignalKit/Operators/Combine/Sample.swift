/// Pairs each value with the latest value of `other`, and drops values until that has sent one.
///
/// `other` is subscribed first. Its error ends the result, and its completion does not.
@inlinable
public func withLatestFrom<T, U, E>(_ other: Signal<U, E>) -> (Signal<T, E>) -> Signal<(T, U), E> {
    { signal in
        Signal(nesting: { sink in
            let junction: Junction<(T, U), E> = Junction(sink)
            let latest: Cell<U?> = Cell(nil)
            junction.subscribe(toControl: other.source) { latest.value = $0 }
            junction.subscribe(to: signal.source) {
                if let other = latest.value { sink.send(($0, other)) }
            } end: {
                sink.finish($0)
            }
        })
    }
}

/// Sends the source's latest value whenever `trigger` sends, unless that value has been sent already.
///
/// It ends when the source does, dropping a value that was never sampled. An error of `trigger` ends it too.
public func sample<T, U, E>(_ trigger: Signal<U, E>) -> (Signal<T, E>) -> Signal<T, E> {
    { signal in
        Signal(nesting: { sink in
            let junction: Junction<T, E> = Junction(sink)
            let fresh: Cell<T?> = Cell(nil)
            junction.subscribe(to: signal.source, next: { fresh.value = $0 }, end: sink.finish)
            junction.subscribe(toControl: trigger.source) { _ in fresh.value.take().map(sink.send) }
        })
    }
}
