/// Runs one subscription to the source for all current subscribers.
///
/// The first subscriber starts it, and a newcomer gets the newest `replay` values. It stops when the last subscriber
/// leaves or the source ends; the next subscriber then starts afresh, with nothing replayed.
///
/// ```swift
/// let profile = fetchProfile() |> share(replay: 1)
/// ```
@inlinable
public func share<T, E>(replay: Int = 0) -> (Signal<T, E>) -> Signal<T, E> {
    { ShareTable().signal(for: "", replay: replay, source: $0) }
}

/// Reference-counted subscriptions, one for each key.
@usableFromInline
final class ShareTable<T, E>: Synchronized {
    @usableFromInline
    final class Share {
        @usableFromInline let subject: ReplaySubject<T, E>
        @usableFromInline let connection: MetaDisposable = MetaDisposable()
        /// Guarded by the table's lock.
        var subscribers: Int = 0

        init(replay: Int) {
            subject = ReplaySubject(capacity: replay)
        }
    }

    /// Guarded by the lock.
    private var shares: [String: Share] = [:]

    @usableFromInline
    init() {
        super.init()
    }

    @inlinable
    func signal(for key: String, replay: Int, source: Signal<T, E>) -> Signal<T, E> {
        Signal(nesting: { sink in
            let (share, isFirst): (Share, Bool) = self.join(key, replay: replay)
            let subject: ReplaySubject<T, E> = share.subject
            subject.hub.subscribe(sink)
            sink.lifetime.add(CleanupAction { self.leave(share, key: key) })
            guard isFirst else { return }
            source.start(holdingHandleIn: share.connection, next: { subject.putNext($0) }) { error in
                // Forgotten first, so that subscribing again from the final callback starts afresh.
                self.withLock { self.forget(share, key: key) }
                subject.hub.finish(error.map { .failed($0) } ?? .completed)
            }
        })
    }

    /// The subject of the subscription for `key`, if anybody is subscribed.
    func subject(for key: String) -> ReplaySubject<T, E>? {
        withLock { shares[key]?.subject }
    }

    @usableFromInline
    func join(_ key: String, replay: Int) -> (share: Share, isFirst: Bool) {
        withLock {
            let share: Share = shares[key] ?? Share(replay: replay)
            shares[key] = share
            share.subscribers += 1
            return (share, share.subscribers == 1)
        }
    }

    @usableFromInline
    func leave(_ share: Share, key: String) {
        let isLast: Bool = withLock {
            share.subscribers -= 1
            if share.subscribers == 0 { forget(share, key: key) }
            return share.subscribers == 0
        }
        if isLast { share.connection.dispose() }
    }

    /// Called under the lock, by a caller that still holds `share`.
    @usableFromInline
    func forget(_ share: Share, key: String) {
        if shares[key] === share { shares[key] = nil }
    }
}
