/// Passes on values while `f` is true, and completes at the first for which it is not.
@inlinable
public func take<T, E>(while f: @escaping (T) -> Bool) -> (Signal<T, E>) -> Signal<T, E> {
    { $0.lift { sink in sink.onNext { if f($0) { sink.send($0) } else { sink.finish(.completed) } } } }
}

/// Passes on values for `duration` seconds after subscribing, then completes on `queue`.
public func take<T, E>(for duration: Double, queue: Queue) -> (Signal<T, E>) -> Signal<T, E> {
    take(untilSignal: Signal<Void, E>.timer(duration, queue: queue))
}

/// Completes when `trigger` sends a value. Its completion changes nothing, and its error ends the result.
///
/// `trigger` is subscribed first, so one that sends at once keeps the source from starting.
public func take<T, U, E>(untilSignal trigger: Signal<U, E>) -> (Signal<T, E>) -> Signal<T, E> {
    { signal in
        Signal(nesting: { sink in
            let junction: Junction<T, E> = Junction(sink)
            junction.subscribe(toControl: trigger.source) { _ in sink.finish(.completed) }
            junction.subscribe(to: signal.source, next: sink.send, end: sink.finish)
        })
    }
}

/// Passes on the source's events until `replacement` sends a signal, and that signal's events from then on.
///
/// The source is muted, the new signal is subscribed, and then the source is disposed. An error of `replacement` ends
/// the result, and its completion changes nothing.
public func take<T, E>(untilReplacement replacement: Signal<Signal<T, E>, E>) -> (Signal<T, E>) -> Signal<T, E> {
    { signal in
        let successor: Signal<Signal<T, E>, NoError> = replacement |> take(1) |> `catch` { .single(.fail($0)) }
        // As values, the endings end the result even while a replacement could still come.
        return materialize(signal: successor |> startWith(signal) |> mapToSignal(dematerialize))
    }
}
