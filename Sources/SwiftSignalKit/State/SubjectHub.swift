/// A hub that can end, remembers that it has, and replays its newest values to newcomers.
@usableFromInline
final class SubjectHub<T, E>: Hub<T, E> {
    /// Whether the history is for the first subscriber alone, and is not kept from then on.
    @usableFromInline let replaysOnce: Bool

    // Guarded by the lock.
    @usableFromInline @exclusivity(unchecked) var capacity: Int
    @usableFromInline @exclusivity(unchecked) var history: Fifo<T> = Fifo()
    @usableFromInline @exclusivity(unchecked) var ending: Ending<E>?

    @inlinable
    init(capacity: Int, replaysOnce: Bool = false) {
        self.capacity = capacity
        self.replaysOnce = replaysOnce
        super.init()
    }

    @inlinable
    var signal: Signal<T, E> { Signal(name: "Subject.signal", leaf: { self.subscribe($0) }) }

    @inlinable
    func subscribe(_ sink: Sink<T, E>) {
        let member: Member<T, E> = Member(sink, roster: self, owner: nil)
        lock()
        let (replay, ending): (Fifo<T>, Ending<E>?) = (history, ending)
        let isLive: Bool = ending == nil && !isClosed
        if isLive { members.append(member) }
        if replaysOnce { (history, capacity) = (Fifo(), 0) }
        unlock()
        replay.forEach(while: { value in
            sink.send(value)
            return sink.lifetime.isOpen
        })
        if let ending { sink.finish(ending) }
        member.leave()
        if isLive { sink.lifetime.add(member) }
    }

    @inlinable
    func send(_ value: T) {
        lock()
        sendAndUnlock(value)
    }

    @inlinable @inline(__always)
    func sendAndUnlock(_ value: T) {
        guard ending == nil else { return unlock() }
        guard capacity > 0 else { return broadcastAndUnlock(value) }
        let evicted: T? = history.count == capacity ? history.popFirst() : nil
        history.append(value)
        broadcastAndUnlock(value)
        releaseHere(evicted)
    }

    @inlinable
    func finish(_ ending: Ending<E>) {
        lock()
        guard self.ending == nil else { return unlock() }
        self.ending = ending
        let audience: ContiguousArray<Gate> = members
        enqueueAndUnlock {
            for case let member as Member<T, E> in audience { member.finish(ending) }
        }
    }
}
