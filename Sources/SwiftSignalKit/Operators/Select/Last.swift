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
                sink.finish(ending, flushing: .some(latest.value))
            })
    }
}

/// Sends the final value on completion, or nothing if there was none.
@inlinable
public func takeLast<T, E>(_ signal: Signal<T, E>) -> Signal<T, E> {
    let source: Source<T?, E> = signal.via(last).source
    return Signal(after: source, adding: .singleValue) { sink in
        source.subscribe(sink.onNext { if let value = $0 { sink.send(value) } })
    }
}

/// Sends the last `count` values on completion. With 0 or less it sends none.
@_disfavoredOverload
public func takeLast<T, E>(_ count: Int) -> (Signal<T, E>) -> Signal<T, E> {
    { signal in
        signal.lift { sink in
            let kept: Cell<Fifo<T>> = Cell(Fifo())
            return sink.input { value in
                kept.value.append(value)
                if kept.value.count > count { releaseHere(kept.value.popFirst()) }
            } end: { ending in
                while case .completed = ending, let value = kept.value.popFirst() { sink.send(value) }
                sink.finish(ending)
            }
        }
    }
}
