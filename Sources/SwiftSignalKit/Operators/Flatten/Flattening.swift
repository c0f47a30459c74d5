/// What the flattening operators share: any error ends the result, and completion waits for outer and inner signals.
@usableFromInline
class Flattening<T, E>: Junction<T, E> {
    /// The parent of the inner lifetimes. It is made before the outer one, so that disposal reaches it first.
    @usableFromInline final let inners: Lifetime
    /// Whether there is at most one inner signal and no outer error to race it, so that its values need no gate.
    @usableFromInline final let hasOneInner: Bool

    // Guarded by the lock.
    @usableFromInline @exclusivity(unchecked) final var runningInners: Int = 0
    @usableFromInline @exclusivity(unchecked) final var isOuterRunning: Bool = true

    @inlinable
    init(_ sink: Sink<T, E>, outer: Traits) {
        inners = sink.lifetime.child()
        hasOneInner = outer.contains(.singleValue)
        super.init(sink)
    }

    /// Subscribes to the outer signal. Its values bypass the gate, so that `next` always runs on their thread.
    @inlinable @inline(__always)
    final func subscribe<U>(toOuter source: Source<U, E>, next: ((U) -> Void)?) {
        let outer: Lifetime = sink.lifetime.child()
        source.subscribe(
            sink.input(in: outer, next: next) { ending in
                self.inputDidEnd(ending) { self.isOuterRunning = false }
                outer.dispose()
            })
    }

    @inlinable @inline(__always)
    final func sinkForInner(in inner: Lifetime, end: @escaping (Ending<E>) -> Void) -> Sink<T, E> {
        if hasOneInner { return sink.forwardingValues(in: inner, end: end) }
        return sink.input(in: inner, next: { self.send($0, from: inner) }, end: end)
    }

    /// Passes on an error. On a completion it runs `account` under the lock, and completes if nothing is left running.
    /// Both are ignored if `sender` has been muted.
    @inlinable @inline(__always)
    final func inputDidEnd(_ ending: Ending<E>, from sender: Lifetime? = nil, account: () -> Void) {
        guard case .completed = ending else { return finish(ending, from: sender) }
        let isLast: Bool = withLock {
            if sender?.isOpen == false { return false }
            account()
            return runningInners == 0 && !isOuterRunning
        }
        if isLast { finish(ending) }
    }
}
