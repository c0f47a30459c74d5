/// Drops each value that equals the last one passed on.
@inlinable
public func distinctUntilChanged<T: Equatable, E>(_ signal: Signal<T, E>) -> Signal<T, E> {
    distinctUntilChanged(isEqual: { $0 == $1 })(signal)
}

/// Drops each value for which `isEqual(last value passed on, value)` is true. The first value always passes.
@inlinable
public func distinctUntilChanged<T, E>(isEqual: @escaping (T, T) -> Bool) -> (Signal<T, E>) -> Signal<T, E> {
    { signal in
        let source: Source<T, E> = signal.source
        return Signal(after: source, keeping: .immediate) { sink in
            let last: Cell<T?> = Cell(nil)
            source.subscribe(
                sink.onNext { [values = sink.values] value in
                    if let previous = last.value, isEqual(previous, value) { return }
                    last.value = value
                    values.send(value)
                })
        }
    }
}
