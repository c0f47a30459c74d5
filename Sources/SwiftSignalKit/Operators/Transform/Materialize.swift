/// Turns each event into a value: the ending too, after which the result completes.
///
/// - Note: Rx and ReactiveSwift call this `materialize`.
@inlinable
public func dematerialize<T, E>(signal: Signal<T, E>) -> Signal<SignalEvent<T, E>, NoError> {
    let source: Source<T, E> = signal.source
    return Signal(after: source) { sink in
        source.subscribe(
            sink.input { value in
                sink.send(.Next(value))
            } end: { ending in
                sink.send(ending.event())
                sink.finish(.completed)
            })
    }
}

/// Turns each value into the event that it describes. The result also completes when its source does.
///
/// - Note: Rx and ReactiveSwift call this `dematerialize`.
@inlinable
public func materialize<T, E>(signal: Signal<SignalEvent<T, E>, NoError>) -> Signal<T, E> {
    let source: Source<SignalEvent<T, E>, NoError> = signal.source
    return Signal(after: source) { sink in
        source.subscribe(sink.input(next: { sink.put($0) }, end: { _ in sink.finish(.completed) }))
    }
}
