/// Replaces each value with the result of `f`.
///
/// ```swift
/// messages |> map { $0.text }
/// ```
@inlinable
public func map<T, E, R>(_ f: @escaping (T) -> R) -> (Signal<T, E>) -> Signal<R, E> {
    { signal in
        let source: Source<T, E> = signal.source
        return Signal(after: source, keeping: .immediate) { sink in
            source.subscribe(sink.onNext { [values = sink.values] in values.send(f($0)) })
        }
    }
}

/// Maps inside optional values; `nil` passes through. To flatten signals, see ``mapToSignal(_:)``.
@inlinable
public func flatMap<T, E, R>(_ f: @escaping (T) -> R) -> (Signal<T?, E>) -> Signal<R?, E> {
    map { $0.map(f) }
}
