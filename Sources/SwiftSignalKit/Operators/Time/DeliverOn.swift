/// Delivers the events on `queue`, in order, even if the queue is concurrent.
///
/// An event is delivered at once if it is sent on the queue and none of this subscription's events is waiting. Others
/// keep their place among the queue's blocks, wait without limit, and are dropped on disposal. A source that ends is
/// cleaned up at once, not on the queue.
@inlinable
public func deliverOn<T, E>(_ queue: Queue) -> (Signal<T, E>) -> Signal<T, E> {
    { signal in
        let source: Source<T, E> = signal.source
        return Signal(after: source, keeping: .singleValue) { source.subscribe($0, deliveringOn: queue.pinned) }
    }
}

/// Delivers the events on the main queue, as `deliverOn(.mainQueue())` does.
@inlinable
public func deliverOnMainQueue<T, E>(_ signal: Signal<T, E>) -> Signal<T, E> {
    signal.via(deliverOn(Queue.mainQueue())).named()
}

/// Delivers the events on a thread of the pool, in order, and never at once.
public func deliverOn<T, E>(_ threadPool: ThreadPool) -> (Signal<T, E>) -> Signal<T, E> {
    { signal in
        let source: Source<T, E> = signal.source
        return Signal(after: source, keeping: .singleValue) {
            source.subscribe($0, deliveringOn: threadPool.nextQueue())
        }
    }
}

/// Somewhere that `deliverOn` can send events.
@usableFromInline
protocol DeliveryTarget {
    func isCurrent() -> Bool
    /// Arranges one call of `recipient` for one event, in its place among the target's other work.
    func requestDelivery(to recipient: Recipient)
}

extension Queue: DeliveryTarget {}

extension ThreadPoolQueue: DeliveryTarget {
    @usableFromInline
    func isCurrent() -> Bool { false }

    @usableFromInline
    func requestDelivery(to recipient: Recipient) {
        submit { recipient.deliver(1) }
    }
}

extension Source {
    @inlinable
    func subscribe(_ sink: Sink<T, E>, deliveringOn target: some DeliveryTarget) {
        let input: Lifetime = sink.lifetime.child()
        // Waiting events reach the callbacks only through this subscriber, so disposal frees them without the queue.
        let output: Subscriber<T, E> = Subscriber(sink: sink)
        sink.lifetime.add(output.outlet)
        let mailbox: Mailbox<SignalEvent<T, E>> = Mailbox()
        let stage: StageID = sink.stage
        let recipient: Recipient = Recipient { count in
            mailbox.deliver(count) { event in
                stage.note(.backlog(-1))
                output.put(event)
            }
        }
        @inline(__always) func post(_ event: SignalEvent<T, E>) {
            if target.isCurrent(), mailbox.isEmpty { return output.put(event) }
            stage.note(.backlog(1))
            mailbox.post(event)
            target.requestDelivery(to: recipient)
        }
        subscribe(
            sink.input(in: input) { value in
                post(.Next(value))
            } end: { ending in
                post(ending.event())
                input.dispose()
            })
    }
}
