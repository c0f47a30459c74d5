/// The gate at the head of a chain. It holds the only reference to the chain's sink, so closing it frees the callbacks.
@usableFromInline
class Outlet<T, E>: Gate {
    /// Noncopyable, so that sending borrows the closures where a plain property would retain and release them.
    /// It keeps the sink's halves apart, because a debug build copies whatever it reads.
    @usableFromInline
    struct Chain: ~Copyable {
        @usableFromInline let values: ValueSink<T>?
        @usableFromInline let end: ((Ending<E>) -> Void)?

        @inlinable
        init(_ sink: Sink<T, E>?) {
            values = sink?.values
            end = sink?.end
        }

        @inlinable @inline(__always)
        borrowing func send(_ value: T) {
            values?.send(value)
        }

        @inlinable @inline(__always)
        borrowing func finish(_ ending: Ending<E>) {
            if values?.lifetime.isOpen == true { end?(ending) }
        }
    }

    /// Read only inside the gate, and cleared only when nobody can enter any more.
    @usableFromInline @exclusivity(unchecked) final var chain: Chain

    @inlinable
    init(_ sink: Sink<T, E>, isEntered: Bool = false) {
        chain = Chain(sink)
        super.init(stage: sink.stage, isEntered: isEntered)
    }

    @inlinable @inline(__always)
    final func send(_ value: T) {
        if enter() {
            chain.send(value)
            leave()
        } else if !isClosed {
            enqueue { self.chain.send(value) }
        }
    }

    @inlinable
    final func finish(_ ending: Ending<E>) {
        if enter() {
            chain.finish(ending)
            leave()
        } else if !isClosed {
            enqueue { self.chain.finish(ending) }
        }
    }

    @usableFromInline
    override func release() {
        close()
    }

    @usableFromInline
    override func didClose() {
        chain = Chain(nil)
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
        setFlags(Resource.spent)
        disposable.take()?.dispose()
    }

    /// Frees the callbacks because nobody can send any more, unless a cleanup is under way, which they must outlive.
    @usableFromInline
    func abandon() {
        if !isSpent { close() }
    }

    @usableFromInline
    override func didClose() {
        super.didClose()
        releaseHere(withLock { keptAlive.take() })
    }
}
