/// Runs sources one after another, each chosen when the one before ends: the machinery of loops and queues.
///
/// A round that ends while it is still being subscribed leaves its successor to the subscribing thread's loop, so the
/// stack does not grow.
@usableFromInline
final class Rounds<T, E> {
    /// When a finished round is cleaned up.
    @usableFromInline
    enum Cleanup {
        /// After its successor has been subscribed, so that a resource that both use stays open.
        case afterSuccessor
        case beforeSuccessor
    }

    /// Takes the values of every round. Its lifetime is the parent of theirs, and its `end` is not used.
    @usableFromInline let output: Sink<T, E>
    @usableFromInline let cleanup: Cleanup
    /// Decides what follows an ending. If nothing does, it has dealt with the ending itself.
    @usableFromInline let successor: (Ending<E>) -> Source<T, E>?

    @inlinable
    init(
        output: Sink<T, E>, cleanup: Cleanup = .afterSuccessor, successor: @escaping (Ending<E>) -> Source<T, E>?
    ) {
        self.output = output
        self.cleanup = cleanup
        self.successor = successor
    }

    @inlinable
    func run(_ first: Source<T, E>, replacing finished: Lifetime? = nil) {
        var next: Source<T, E>? = first
        var previous: Lifetime? = finished
        while let source = next {
            let round: Round<T, E> = Round(region: output.lifetime.region)
            output.lifetime.add(round)
            source.subscribe(output.forwardingValues(in: round) { self.roundDidEnd(round, with: $0) })
            previous?.dispose()
            previous = round
            next = round.finishSubscribing()
        }
    }

    @inlinable
    func roundDidEnd(_ round: Round<T, E>, with ending: Ending<E>) {
        round.mute()
        guard let next = successor(ending) else { return round.dispose() }
        if cleanup == .beforeSuccessor { round.dispose() }
        if !round.leaveToSubscribingThread(next) { run(next, replacing: round) }
    }
}

/// The lifetime of one round, and the place where its ending meets the thread that is subscribing to it.
@usableFromInline
final class Round<T, E>: Lifetime {
    // Guarded by the lock.
    @usableFromInline @exclusivity(unchecked) var isSubscribing: Bool = true
    @usableFromInline @exclusivity(unchecked) var successor: Source<T, E>?

    @inlinable
    override init(region: UInt) {
        super.init(region: region)
    }

    @inlinable
    func leaveToSubscribingThread(_ next: Source<T, E>) -> Bool {
        withLock {
            if isSubscribing { successor = next }
            return isSubscribing
        }
    }

    @inlinable
    func finishSubscribing() -> Source<T, E>? {
        withLock {
            isSubscribing = false
            return successor.take()
        }
    }
}

extension Sink {
    /// Sends this sink the values of `first` and of each source that `successor` returns.
    @inlinable
    func runRounds<F>(
        from first: Source<T, F>, cleanup: Rounds<T, F>.Cleanup = .afterSuccessor,
        successor: @escaping (Ending<F>) -> Source<T, F>?
    ) {
        let output: Sink<T, F> = forwardingValues(in: lifetime.child()) { _ in }
        Rounds(output: output, cleanup: cleanup, successor: successor).run(first)
    }
}
