extension Signal {
    /// A signal that sends the elements while it is being subscribed, then completes.
    ///
    /// It stops iterating when the subscription ends, so the sequence may be endless.
    @inlinable @_disfavoredOverload
    public static func sequence(_ elements: some Sequence<T>) -> Signal<T, E> {
        Signal(leaf: { $0.sendAll(Cell(elements.makeIterator())) })
    }

    /// The same, for a context that names no error type.
    @inlinable
    public static func sequence(_ elements: some Sequence<T>) -> Signal<T, E> where E == NoError {
        Signal(leaf: { $0.sendAll(Cell(elements.makeIterator())) })
    }
}

extension Sink {
    @inlinable
    func sendAll<Iterator: IteratorProtocol<T>>(_ iterator: Cell<Iterator>) {
        while lifetime.isOpen {
            guard let value = iterator.value.next() else { return finish(.completed) }
            send(value)
            // A deep stage's value is delivered only after it returns, and may end the subscription then.
            if isDeep { return afterPendingCalls { sendAll(iterator) } }
        }
    }
}
