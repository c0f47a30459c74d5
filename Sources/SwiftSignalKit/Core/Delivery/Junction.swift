/// The gate where an operator's inputs meet. Only those inputs hold it, so it is freed with the last of them.
@usableFromInline
class Junction<T, E>: Gate {
    @usableFromInline final let sink: Sink<T, E>

    @inlinable
    init(_ sink: Sink<T, E>) {
        self.sink = sink
        super.init()
    }

    /// Sends a value unless `sender` is muted. Checking inside the gate is what keeps a replaced input's value from
    /// arriving after one of its successor's.
    @inlinable @inline(__always)
    final func send(_ value: T, from sender: Lifetime) {
        if enter() {
            if sender.isOpen { sink.send(value) }
            leave()
        } else {
            enqueue(from: sender) { self.sink.send(value) }
        }
    }

    @inlinable
    final func finish(_ ending: Ending<E>, from sender: Lifetime? = nil) {
        if enter() {
            if sender?.isOpen != false { sink.finish(ending) }
            leave()
        } else {
            enqueue(from: sender) { self.sink.finish(ending) }
        }
    }
}
