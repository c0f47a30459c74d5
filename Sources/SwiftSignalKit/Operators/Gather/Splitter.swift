/// The outer side of `groupBy` or `window`, whose source runs for as long as it or any group has a subscriber.
struct Splitter<Outer, E> {
    /// Stands in for the outer sink, in a lifetime that can outlast that sink's.
    let sink: Sink<Outer, E>
    private let outer: Lifetime
    private let users: SourceUsers

    init(_ outer: Sink<Outer, E>) {
        let lifetime: Lifetime = Lifetime(region: outer.lifetime.region)
        self.outer = outer.lifetime
        users = SourceUsers(source: lifetime)
        users.add(outer.lifetime)
        // Through a subscriber, so that the outer callbacks are released while groups go on.
        let output: Subscriber<Outer, E> = Subscriber(sink: outer)
        outer.lifetime.add(output.outlet)
        sink = outer.input(in: lifetime, next: output.putNext) { ending in
            output.put(ending.event())
            lifetime.dispose()
        }
    }

    /// `nil` if nobody could receive the group.
    func openGroup<T>(first: T) -> Group<T, E>? {
        outer.isOpen ? Group(first: first, users: users) : nil
    }
}

/// One inner signal. Only the source's callbacks hold it, so its subscribers are released if the source lets go.
final class Group<T, E> {
    private let hub: SubjectHub<T, E> = SubjectHub(capacity: .max, replaysOnce: true)
    private let users: SourceUsers
    private let lifetime: Lifetime

    fileprivate init(first: T, users: SourceUsers) {
        self.users = users
        lifetime = users.source.child()
        hub.send(first)
        lifetime.add(CleanupAction { [hub] in hub.finish(.completed) })
    }

    deinit {
        hub.close()
    }

    var signal: Signal<T, E> {
        Signal(
            name: "group",
            leaf: { [hub, users] sink in
                users.add(sink.lifetime)
                hub.subscribe(sink)
            })
    }

    func send(_ value: T) {
        hub.send(value)
    }

    func finish(_ ending: Ending<E>) {
        hub.finish(ending)
        lifetime.dispose()
    }
}

/// Disposes a source when the last of its users' lifetimes has ended.
private struct SourceUsers {
    let source: Lifetime
    private let count: Atomic<Int> = Atomic(value: 0)

    init(source: Lifetime) {
        self.source = source
    }

    func add(_ user: Lifetime) {
        count.modify { $0 + 1 }
        user.add(CleanupAction { if count.modify({ $0 - 1 }) == 0 { source.dispose() } })
    }
}
