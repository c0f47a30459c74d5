/// The gate at the head of a chain. It holds the only reference to the chain's sink, so closing it frees the callbacks.
@usableFromInline
class Outlet<T, E>: Gate {
    /// Read only inside the gate, and cleared only when nobody can enter, so whoever is inside finds it set.
    @usableFromInline @exclusivity(unchecked) final var sink: Sink<T, E>?

    @inlinable
    init(_ sink: Sink<T, E>, isEntered: Bool = false) {
        self.sink = sink
        super.init(isEntered: isEntered)
    }

    @inlinable @inline(__always)
    final func send(_ value: T) {
        if enter() {
            sink?.values.send(value)
            leave()
        } else if !isClosed {
            enqueue { self.sink?.send(value) }
        }
    }

    @inlinable
    final func finish(_ ending: Ending<E>) {
        if enter() {
            sink?.finish(ending)
            leave()
        } else if !isClosed {
            enqueue { self.sink?.finish(ending) }
        }
    }

    @usableFromInline
    override func release() {
        close()
    }

    @usableFromInline
    override func didClose() {
        releaseHere(sink.take())
    }
}

/// The outlet behind a `Subscriber`.
@usableFromInline
final class ProducerOutlet<T, E>: Outlet<T, E> {
    /// Set before the outlet is added to its lifetime, which is the only one to read it.
    @usableFromInline @exclusivity(unchecked) var disposable: Disposable?
    /// Guarded by the lock.
    @usableFromInline @exclusivity(unchecked) var keptAlive: [AnyObject]?

    @inlinable
    init(_ sink: Sink<T, E>) {
        super.init(sink)
    }

    func keepAlive(_ object: AnyObject) {
        withLock {
            guard !isClosed else { return }
            if keptAlive == nil { keptAlive = [] }
            keptAlive?.append(object)
        }
    }

    @usableFromInline
    override func cancel() {
        disposable.take()?.dispose()
    }

    @usableFromInline
    override func didClose() {
        super.didClose()
        releaseHere(withLock { keptAlive.take() })
    }
}
