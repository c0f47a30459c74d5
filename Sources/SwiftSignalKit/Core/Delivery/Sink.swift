/// The part of a sink that takes values. A per-value stage captures only this, which keeps subscriptions small.
@usableFromInline
struct ValueSink<T> {
    /// Optional, as the callback of `start` is, because converting between the two forms allocates a thunk.
    @usableFromInline let next: ((T) -> Void)?
    @usableFromInline let lifetime: Lifetime

    @inlinable @inline(__always)
    init(lifetime: Lifetime, next: ((T) -> Void)?) {
        self.next = next
        self.lifetime = lifetime
    }

    @inlinable @inline(__always)
    func send(_ value: T) {
        if lifetime.isOpen { next?(value) }
    }
}

/// How deep a stage is. A subscription that it starts for several subscribers counts on from there.
@usableFromInline
typealias StackPosition = (depth: UInt8, region: UInt)

/// Where a stage sends its events. Two rules let stages do without locks and flags of their own:
///
/// - The sender never overlaps or nests its calls.
/// - Whoever made the sink's lifetime has muted or ended it by the time `end` returns, so nothing follows an ending.
@usableFromInline
struct Sink<T, E> {
    @usableFromInline let values: ValueSink<T>
    @usableFromInline let end: (Ending<E>) -> Void
    /// The number of stages between here and the subscriber.
    @usableFromInline var depth: UInt8
    /// Whether values go straight into a deep stage's mailbox, so that the next deep stage needs none of its own.
    @usableFromInline let isRelayed: Bool
    /// The stage that sends to this sink, if the subscription is inspected. Sinks for its inputs inherit it as their parent.
    @usableFromInline var stage: StageID

    @inlinable @inline(__always)
    init(
        values: ValueSink<T>, depth: UInt8 = 0, isRelayed: Bool = false, stage: StageID = .uninspected,
        end: @escaping (Ending<E>) -> Void
    ) {
        self.values = values
        self.end = end
        self.depth = depth
        self.isRelayed = isRelayed
        self.stage = stage
    }

    /// Creates the last sink of a subscription, with a new lifetime that ends after the final callback.
    @inlinable @inline(__always)
    init(
        at position: StackPosition = (0, 0), next: ((T) -> Void)?, error: ((E) -> Void)?, completed: (() -> Void)?
    ) {
        let lifetime: Lifetime = Lifetime(region: position.region)
        self.init(values: ValueSink(lifetime: lifetime, next: next), depth: position.depth) { ending in
            switch ending {
            case .completed: completed?()
            case .failed(let failure): error?(failure)
            }
            lifetime.dispose()
        }
    }

    @inlinable @inline(__always)
    var lifetime: Lifetime { values.lifetime }

    @inlinable
    var position: StackPosition { (depth, lifetime.region) }

    @inlinable @inline(__always)
    func send(_ value: T) {
        values.send(value)
    }

    @inlinable @inline(__always)
    func finish(_ ending: Ending<E>) {
        if lifetime.isOpen { end(ending) }
    }

    /// Sends `value`, if there is one and the ending is a completion, and then the ending.
    @inlinable
    func finish(_ ending: Ending<E>, flushing value: T?) {
        if case .completed = ending, let value { send(value) }
        finish(ending)
    }

    @inlinable
    func put(_ event: SignalEvent<T, E>) {
        switch event {
        case .Next(let value): send(value)
        case .Error(let error): finish(.failed(error))
        case .Completion: finish(.completed)
        }
    }
}

// MARK: - Sinks for the stage upstream

extension Sink {
    /// Handles values with `next` and passes the ending through.
    @inlinable @inline(__always)
    func onNext<U>(_ next: ((U) -> Void)?) -> Sink<U, E> {
        Sink<U, E>(values: ValueSink(lifetime: lifetime, next: next), depth: depth, stage: stage, end: end)
    }

    /// Passes values through and handles the ending with `end`, which must finish this sink.
    @inlinable @inline(__always)
    func onEnd<F>(_ end: @escaping (Ending<F>) -> Void) -> Sink<T, F> {
        Sink<T, F>(values: values, depth: depth, isRelayed: isRelayed, stage: stage, end: end)
    }

    /// Handles both. Without a lifetime of its own `end` must finish this sink; with one, it must mute or end that.
    @inlinable @inline(__always)
    func input<U, F>(
        in child: Lifetime? = nil, next: ((U) -> Void)?, end: @escaping (Ending<F>) -> Void
    ) -> Sink<U, F> {
        Sink<U, F>(values: ValueSink(lifetime: child ?? lifetime, next: next), depth: depth, stage: stage, end: end)
    }

    /// Passes on the values of an input that lives in `child`, and handles its ending with `end`.
    @inlinable @inline(__always)
    func forwardingValues<F>(in child: Lifetime, end: @escaping (Ending<F>) -> Void) -> Sink<T, F> {
        // A child closes slightly after its parent, so the parent is checked as well. A mailbox does that on delivery.
        let next: ((T) -> Void)? = isRelayed ? values.next : { [values] in values.send($0) }
        return Sink<T, F>(
            values: ValueSink(lifetime: child, next: next), depth: depth, isRelayed: isRelayed, stage: stage, end: end)
    }

    /// Passes on every event of an input that lives in `child`.
    @inlinable
    func forwarding(in child: Lifetime) -> Sink<T, E> {
        forwardingValues(in: child) { ending in
            finish(ending)
            child.mute()
        }
    }
}
