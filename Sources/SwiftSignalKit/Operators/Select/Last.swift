/// Sends the final value on completion, or `nil` if there was none.
@inlinable
public func last<T, E>(signal: Signal<T, E>) -> Signal<T?, E> {
    let source: Source<T, E> = signal.source
    return Signal(after: source, adding: .singleValue) { sink in
        let latest: Cell<T?> = Cell(nil)
        source.subscribe(
            sink.input { value in
                latest.value = value
            } end: { ending in
                if case .completed = ending { sink.send(latest.value) }
                sink.finish(ending)
            })
    }
}

/// Sends the final value on completion, or nothing if there was none.
@inlinable
public func takeLast<T, E>(_ signal: Signal<T, E>) -> Signal<T, E> {
    let source: Source<T?, E> = last(signal: signal).source
    return Signal(after: source, adding: .singleValue) { sink in
        source.subscribe(sink.onNext { if let value = $0 { sink.send(value) } })
    }
}
