/// Shares one subscription for each key among everyone who asks for that key.
public final class Multicast<T> {
    private final class Share {
        let pipe: ValuePipe<T> = ValuePipe()
        let connection: MetaDisposable = MetaDisposable()
        /// Guarded by the lock of `shares`.
        var subscribers: Int = 0
    }

    private let shares: Guarded<[String: Share]> = Guarded([:])

    /// Creates a multicast without subscriptions.
    public init() {}

    /// A signal of the values of the subscription for `key`. It replays nothing and never completes.
    ///
    /// The first subscriber starts `signal`. It runs until the last one leaves or it completes; after that, the next
    /// subscriber starts its own.
    public func get(key: String, signal: Signal<T, NoError>) -> Signal<T, NoError> {
        Signal(nesting: { sink in
            let (share, isFirst): (Share, Bool) = self.join(key)
            share.pipe.hub.join(sink)
            sink.lifetime.add(CleanupAction { self.leave(share, key: key) })
            if isFirst { self.connect(share, key: key, to: signal) }
        })
    }

    private func join(_ key: String) -> (share: Share, isFirst: Bool) {
        shares.update { shares in
            let share: Share = shares[key] ?? Share()
            shares[key] = share
            share.subscribers += 1
            return (share, share.subscribers == 1)
        }
    }

    private func connect(_ share: Share, key: String, to signal: Signal<T, NoError>) {
        signal.start(holdingHandleIn: share.connection, next: share.pipe.putNext) { _ in
            self.shares.update { if $0[key] === share { $0[key] = nil } }
        }
    }

    private func leave(_ share: Share, key: String) {
        let isLast: Bool = shares.update { shares in
            share.subscribers -= 1
            if share.subscribers == 0, shares[key] === share { shares[key] = nil }
            return share.subscribers == 0
        }
        if isLast { share.connection.dispose() }
    }
}

// Safe: a lock guards the table.
extension Multicast: @unchecked Sendable where T: Sendable {}

/// Storage for a hand-written shared value. It has no behaviour of its own.
public final class MulticastPromise<T> {
    /// The callbacks to notify.
    public let subscribers: Bag<(T) -> Void> = Bag()
    /// The lock with which to guard the other two properties.
    public let lock: Lock = Lock()
    /// The latest value.
    public var value: T?

    /// Creates empty storage.
    public init() {}
}
